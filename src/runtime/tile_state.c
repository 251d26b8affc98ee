#include "runtime/tile_state.h"

#include "runtime/context.h"
#include "support/numbers.h"

/* The layout of cl/device/engine/tile_state.cl. */
enum { TICKET_BYTES = 128, SLOT_ALIGNMENT = 32, LAST_EPOCH = INT32_MAX };

bool awi_is_single_pass(const awi_call *call, size_t value_bytes)
{
    return awi_facts_of(call)->info.path == AW_PATH_SINGLE_PASS &&
           value_bytes <= AWI_MAX_PUBLISHED_BYTES;
}

bool awi_posts_order_memory(const awi_call *call, size_t value_bytes)
{
    return awi_is_single_pass(call, value_bytes) && awi_facts_of(call)->terms.has_acquire_release;
}

awi_tile_slots awi_take_tile_slots(awi_call *call, uint64_t tiles, size_t value_bytes)
{
    /* Every four bytes of a value travel with four bytes of tag. */
    const uint64_t bytes = TICKET_BYTES + tiles * awi_round_up(2 * value_bytes, SLOT_ALIGNMENT);
    if (!awi_ok(call) || !awi_check(call, awi_pool_keep(&call->context->pool, bytes)))
        return (awi_tile_slots){awi_arg_buffer(NULL), awi_arg_u32(0)};
    awi_pool *const pool = &call->context->pool;
    if (!pool->epoch || pool->epoch == LAST_EPOCH) {
        awi_plan_clear(call, pool->kept->buffer, 0, pool->kept->bytes);
        pool->epoch = 0;
    }
    return (awi_tile_slots){awi_arg_buffer(pool->kept->buffer), awi_arg_u32(++pool->epoch)};
}
