/* Writes each value as many times as it was counted. Slots: sorted_keys.
 *
 * Each warp writes one stretch of the output, so a lane's next value is seldom far from its last.
 */
#pragma once

#include "plan.cl"

typedef struct expand_cursor {
    global const bucket_plan *plan;
    global const uint *starts;
    uint value_count;
    uint value, end; /* The value's keys end here. */
    keys_t key;
} expand_cursor;

/* Moves on to the value at `index`, by steps that double and then halve. */
AW_INLINE void expand_seek(expand_cursor *c, uint index)
{
    uint step = 1;
    for (; c->starts[min(c->value + step, c->value_count)] <= index; step *= 2)
        c->value += step;
    while (step /= 2)
        c->value += c->starts[min(c->value + step, c->value_count)] <= index ? step : 0;
    c->end = c->starts[c->value + 1];
    c->key = radix_key_of(
        c->plan->is_listed ? c->plan->listed[c->value] : c->plan->map.lowest + c->value, 0);
}

AW_INLINE keys_t expand_key_at(expand_cursor *c, uint index)
{
    if (index >= c->end)
        expand_seek(c, index);
    return c->key;
}

AW_INLINE void expand_counts(const aw_env *env, global const bucket_plan *plan,
                             global const uint *starts, uint length)
{
    const uint warps = get_num_groups(0) * AW_WARPS;
    const uint share = AW_DIVIDE_UP(AW_DIVIDE_UP(length, AW_ROW_ITEMS), warps) * AW_ROW_ITEMS;
    const uint first = (get_group_id(0) * AW_WARPS + aw_warp()) * share;
    const uint end = min(first + share, length);
    expand_cursor cursor = {plan, starts, plan->bucket_count};
    for (uint index = first + aw_place(0, 0); index < end; index += AW_ROW_ITEMS) {
        const keys_t key = expand_key_at(&cursor, index);
        if (AW_PACKET == 1 || index + AW_PACKET <= cursor.end) {
            keys_t packet[AW_PACKET];
            AW_EACH(k, AW_PACKET)
                packet[k] = key;
            sorted_keys_store_packet(env, index, packet);
        } else {
            AW_ROLLED
            for (uint i = index; i < min(index + AW_PACKET, end); i++)
                sorted_keys_store(env, i, expand_key_at(&cursor, i));
        }
    }
}
