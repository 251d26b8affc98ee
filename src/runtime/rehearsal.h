/* Planning without running: dry runs, warm-ups, and trying a plan against the scratch limit. */
#ifndef AWI_RUNTIME_REHEARSAL_H
#define AWI_RUNTIME_REHEARSAL_H

#include "runtime/tile_state.h"

/* A context's scratch memory, while a pool that allocates nothing stands in for it. */
typedef struct awi_real_scratch {
    awi_pool pool;
    awi_tile_state tile_state;
} awi_real_scratch;

awi_real_scratch awi_imagine_scratch(aw_context *context, uint64_t limit);
void awi_restore_scratch(aw_context *context, awi_real_scratch real);

/* Whether what `plan` would plan for `job` fits awi_scratch_room(). It leaves no step, error or
 * device memory behind, and no range that `plan` made may be used afterwards. */
bool awi_fits(awi_call *call, void (*plan)(awi_call *call, const void *job), const void *job);

#endif
