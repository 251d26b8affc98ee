/* Writes each value as many times as it was counted. Slots: sorted_keys.
 *
 * A warp writes stretches of the output, in which a lane's next value is seldom far from its last.
 * They are short, since one whose values have few keys each is slow. */
#pragma once

#include "plan.cl"

typedef struct expand_cursor {
    global const uint *starts;
    global const radix_bits *listed; /* If there was a dictionary. */
    radix_bits lowest;               /* If not. */
    uint value_count;
    uint value, end; /* The value's keys end here. */
    keys_t key;
} expand_cursor;

/* Moves on to the value at `index`, by steps that double and then halve. The first are long. */
AW_INLINE void expand_seek(expand_cursor *c, uint index)
{
    uint step = c->end ? 1 : 1U << (31 - clz(c->value_count));
    for (; c->starts[min(c->value + step, c->value_count)] <= index; step *= 2)
        c->value += step;
    while (step /= 2)
        c->value += c->starts[min(c->value + step, c->value_count)] <= index ? step : 0;
    c->end = c->starts[c->value + 1];
    c->key = bucket_key_of(c->listed ? c->listed[c->value] : c->lowest + c->value);
}

AW_INLINE keys_t expand_key_at(expand_cursor *c, uint index)
{
    if (index >= c->end)
        expand_seek(c, index);
    return c->key;
}

AW_INLINE void expand_stretch(const aw_env *env, expand_cursor *cursor, uint first, uint end)
{
    for (uint index = first + aw_place(0, 0); index < end;) {
        const keys_t key = expand_key_at(cursor, index);
        keys_t packet[AW_PACKET];
        AW_EACH(k, AW_PACKET)
            packet[k] = key;
        if (AW_PACKET > 1 && index + AW_PACKET > cursor->end) {
            AW_ROLLED
            for (uint i = index; i < min(index + AW_PACKET, end); i++)
                sorted_keys_store(env, i, expand_key_at(cursor, i));
            index += AW_ROW_ITEMS;
            continue;
        }
#pragma unroll 4
        for (; index + AW_PACKET <= min(cursor->end, end); index += AW_ROW_ITEMS)
            sorted_keys_store_packet(env, index, packet);
    }
}

AW_INLINE void expand_counts(const aw_env *env, global const bucket_plan *plan, global uint *starts,
                             uint length)
{
    enum { MOST_ROWS = AW_DIVIDE_UP(8192, AW_ROW_ITEMS) };
    const uint warps = get_num_groups(0) * AW_WARPS;
    const uint rows = AW_DIVIDE_UP(AW_DIVIDE_UP(length, AW_ROW_ITEMS), warps);
    const uint stretch = AW_DIVIDE_UP(rows, AW_DIVIDE_UP(rows, MOST_ROWS)) * AW_ROW_ITEMS;
    const bool is_listed = BUCKET_MAY_LIST && plan->is_listed;
    const uint values = is_listed ? plan->value_count : plan->map.bucket_count;
    expand_cursor cursor = {starts, is_listed ? bucket_listed_values(starts, values) : 0,
                            plan->map.lowest, values};
    for (uint first = (get_group_id(0) * AW_WARPS + aw_warp()) * stretch; first < length;
         first += warps * stretch)
        expand_stretch(env, &cursor, first, min(first + stretch, length));
}
