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

/* Moves near the value at `index`, however far on that is. A round's loads overlap. */
AW_INLINE void expand_leap(expand_cursor *c, uint index)
{
    enum { BITS = 3, PROBES = (1 << BITS) - 1 };
    AW_ROLLED
    for (uint step = 1U << (31 - clz(c->value_count)) / BITS * BITS; step > 1; step >>= BITS) {
        uint passed = 0;
        AW_EACH(k, PROBES)
            passed += c->starts[min(c->value + (k + 1) * step, c->value_count)] <= index;
        c->value += passed * step;
    }
}

/* Moves on to the value at `index`, by steps that double and then halve. */
AW_INLINE void expand_seek(expand_cursor *c, uint index)
{
    uint step = 1;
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

/* Writes a packet in which a value ends. Usually just one other follows, and one store will do. */
AW_INLINE void expand_mixed_packet(const aw_env *env, expand_cursor *cursor, uint index, uint end)
{
    expand_cursor next = *cursor;
    expand_key_at(&next, min(cursor->end, end - 1));
    if (index + AW_PACKET <= min(next.end, end)) {
        keys_t packet[AW_PACKET];
        AW_EACH(k, AW_PACKET)
            packet[k] = k < cursor->end - index ? cursor->key : next.key;
        sorted_keys_store_packet(env, index, packet);
        *cursor = next;
        return;
    }
    AW_ROLLED
    for (uint i = index; i < min(index + AW_PACKET, end); i++)
        sorted_keys_store(env, i, expand_key_at(cursor, i));
}

AW_INLINE void expand_stretch(const aw_env *env, expand_cursor *cursor, uint first, uint end)
{
    expand_leap(cursor, first);
    for (uint index = first + aw_place(0, 0); index < end;) {
        const keys_t key = expand_key_at(cursor, index);
        if (AW_PACKET > 1 && index + AW_PACKET > cursor->end) {
            expand_mixed_packet(env, cursor, index, end);
            index += AW_ROW_ITEMS;
            continue;
        }
        keys_t packet[AW_PACKET];
        AW_EACH(k, AW_PACKET)
            packet[k] = key;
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
