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

void awi_forget_tile_state(awi_tile_state *state)
{
    if (state->block)
        state->block->kept = false;
    state->block = NULL;
}

/* Under a limit, a buffer left by a larger call would take room that this one was promised. */
static bool suits(const awi_block *block, uint64_t bytes, const awi_pool *pool)
{
    return block && block->bytes >= bytes && (block->needed || awi_pool_allows(pool, block, bytes));
}

awi_tile_slots awi_take_tile_slots(awi_call *call, uint64_t tiles, size_t value_bytes)
{
    awi_tile_slots slots = {awi_arg_buffer(NULL), awi_arg_u32(0)};
    if (!awi_ok(call))
        return slots;
    awi_tile_state *const state = &call->context->tile_state;
    /* Every four bytes of a value travel with four bytes of tag. */
    const uint64_t bytes = TICKET_BYTES + tiles * awi_round_up(2 * value_bytes, SLOT_ALIGNMENT);
    if (!suits(state->block, bytes, &call->context->pool)) {
        awi_forget_tile_state(state);
        awi_block *grown;
        if (!awi_check(call, awi_pool_take(call->context, bytes, &grown)))
            return slots;
        grown->kept = true;
        grown->lease = 0;
        *state = (awi_tile_state){.block = grown, .stale = true};
    }
    state->block->needed = awi_max(state->block->needed, bytes);
    if (state->stale || state->epoch == LAST_EPOCH) {
        awi_plan_clear(call, state->block->buffer, 0, state->block->bytes);
        state->epoch = 0;
        state->stale = false;
    }
    return (awi_tile_slots){awi_arg_buffer(state->block->buffer), awi_arg_u32(++state->epoch)};
}
