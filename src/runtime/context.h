/* What a context holds. Everything but the fields set at opening is guarded by `lock`.
 *
 * The modules included here each take their own part of it, and know nothing of contexts or calls.
 */
#ifndef AWI_RUNTIME_CONTEXT_H
#define AWI_RUNTIME_CONTEXT_H

#include "runtime/allocations.h"
#include "runtime/fault_words.h"
#include "runtime/handle.h"
#include "runtime/pinned.h"
#include "runtime/pool.h"
#include "runtime/programs.h"
#include "runtime/shapes.h"
#include "runtime/span.h"
#include "runtime/spoiled.h"
#include "runtime/tally.h"
#include "support/arena.h"
#include "support/os.h"

struct awi_context {
    /* Set at opening. */
    aw_context handles[AWI_MODE_COUNT]; /* What aw_open(), aw_dry_run() and aw_warm_up() give. */
    cl_context cl;
    cl_command_queue queue;
    bool out_of_order, is_timed;
    awi_facts facts;
    awi_logger log;
    awi_lock *lock;
    cl_mem stand_in; /* For a kernel's parameter that has no buffer. */

    awi_arena arena;
    awi_programs programs;
    awi_shapes shapes;
    awi_buffers buffers;
    awi_allocations allocations;
    awi_pinned *pinned; /* What aw_alloc_host() gave. */
    awi_pool pool;
    awi_pool real_pool;    /* During a dry run, when `pool` is imaginary. */
    struct awi_pipe *pipe; /* NULL until a call needs it. */
    awi_fault_words faults;
    awi_pending pending;
    awi_spoiled spoiled;
    aw_statistics statistics;
    awi_span latest_span;

    uint64_t calls; /* So far, so also the number of the current one. */
    awi_tally tally;
    bool lost;
    bool is_overdue; /* The latest wait timed out. */
};

/* The handle on the same context whose calls are not rehearsals; NULL for NULL. */
static inline aw_context *awi_real(aw_context *context)
{
    return context ? &context->shared->handles[AWI_FOR_REAL] : NULL;
}

#endif
