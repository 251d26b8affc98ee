/* What a context holds. Everything but the fields set at opening is guarded by `lock`. */
#ifndef AWI_CONTEXT_H
#define AWI_CONTEXT_H

#include "runtime/allocations.h"
#include "runtime/faults.h"
#include "runtime/programs.h"
#include "runtime/shapes.h"
#include "runtime/tile_state.h"
#include "support/arena.h"
#include "support/os.h"

#include <anywarp/context.h>

struct aw_context {
    /* Set at opening. */
    cl_context cl;
    cl_command_queue queue;
    bool out_of_order;
    awi_facts facts;
    char *kernel_dir, *cache_dir;
    awi_lock *lock;

    awi_arena arena;
    awi_programs programs;
    awi_pool pool;
    awi_allocations allocations;
    awi_tile_state tile_state;
    awi_faults faults;
    awi_shapes shapes;
    aw_statistics statistics;

    bool lost;
    aw_status first_error; /* Since the last aw_wait(). */
    char first_message[AWI_MESSAGE_SIZE];
};

#endif
