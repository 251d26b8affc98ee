/* The buffer through which single-pass kernels publish results; see cl/device/engine/tile_state.cl.
 * Each launch tags its words with a new epoch, so the buffer is rarely cleared. */
#ifndef AWI_RUNTIME_TILE_STATE_H
#define AWI_RUNTIME_TILE_STATE_H

#include "runtime/steps.h"

/* The largest value that a tile publishes. Larger ones take the multi-pass path. */
enum { AWI_MAX_PUBLISHED_BYTES = 32 };

/* The two kernel arguments that give one launch its tile state. */
typedef struct awi_tile_slots {
    awi_argument words, epoch;
} awi_tile_slots;

/* Room for `tiles` work-groups to publish a value of `value_bytes` each. */
awi_tile_slots awi_take_tile_slots(awi_call *call, uint64_t tiles, size_t value_bytes);

/* Whether work-groups may wait for each other's values of `value_bytes`. */
bool awi_is_single_pass(const awi_call *call, size_t value_bytes);

/* Whether their posts can also order other memory, by acquire and release. */
bool awi_posts_order_memory(const awi_call *call, size_t value_bytes);

#endif
