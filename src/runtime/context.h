/* What a context holds. Everything but the fields set at opening is guarded by `lock`.
 *
 * aw_open() makes an array of these, one for each awi_mode. The stand-ins that aw_dry_run() and
 * aw_warm_up() return have only the fields set at opening; a call's `context` is the real one. */
#ifndef AWI_RUNTIME_CONTEXT_H
#define AWI_RUNTIME_CONTEXT_H

#include "runtime/allocations.h"
#include "runtime/faults.h"
#include "runtime/programs.h"
#include "runtime/rehearsal.h"
#include "runtime/retired.h"
#include "runtime/shapes.h"
#include "runtime/spoiled.h"
#include "support/arena.h"
#include "support/os.h"

#include <anywarp/context.h>

struct aw_context {
    /* Set at opening. */
    aw_context *real;
    cl_context cl;
    cl_command_queue queue;
    bool out_of_order, is_timed;
    awi_facts facts;
    char *kernel_dir, *cache_dir, *dump_dir;
    uint64_t cache_limit;
    aw_log_function *log;
    void *log_data;
    awi_lock *lock;

    awi_arena arena;
    awi_programs programs;
    awi_pool pool;
    awi_allocations allocations;
    awi_tile_state tile_state;
    awi_real_scratch set_aside; /* During a dry run. */
    struct awi_pipe *pipe;      /* NULL until a call streams. */
    awi_retired retired;
    awi_faults faults;
    awi_pending pending;
    awi_spoiled spoiled;
    awi_shapes shapes;
    aw_statistics statistics;
    awi_span latest_span;

    uint64_t calls; /* So far, so also the number of the current one. */
    bool lost;
    bool is_overdue; /* The latest wait timed out. */
};

/* The context that a stand-in stands for; otherwise `context`, which may be NULL. */
static inline aw_context *awi_real(aw_context *context)
{
    return context ? context->real : NULL;
}

#endif
