/* How a task of a group-by reads its items. Slots: keys, values, and if GROUP_HAS_WHERE, where. */
#pragma once

#include "partials.cl"

/* A lane's items of a strip, and a bit for each that counts. */
typedef struct group_items {
    keys_t keys[AW_ROWS][AW_PACKET];
    carry_t values[AW_ROWS][AW_PACKET];
    uint held;
} group_items;

#define GROUP_BIT(row, k) (1U << ((row)*AW_PACKET + (k)))
#define GROUP_EACH(row, k) \
    AW_EACH(row, AW_ROWS)  \
        AW_EACH(k, AW_PACKET)

/* A work-group's tiles start at `begin`, `begin` + `step`, and so on, and are cut off at `end`. */
typedef struct group_span {
    ulong begin, end, step;
} group_span;

/* Its share of all the items. Work-groups take tiles by turns, but a CPU's read a chunk each. So
 * do those that have keys to learn, which are then fewer if they come in order. */
AW_INLINE group_span group_own_span(ulong length)
{
    if (!AW_IS_SERIAL && !GROUP_HAS_KEYS)
        return (group_span){(ulong)get_group_id(0) * AW_TILE_ITEMS, length,
                            (ulong)get_num_groups(0) * AW_TILE_ITEMS};
    const aw_chunk chunk = aw_own_chunk(length);
    return (group_span){chunk.begin * AW_TILE_ITEMS, min(chunk.end * AW_TILE_ITEMS, length),
                        AW_TILE_ITEMS};
}

/* This warp's strip of the span's first tile. */
AW_INLINE aw_strip group_strip_of(group_span span)
{
    return aw_strip_at(span.begin + aw_warp() * AW_STRIP_ITEMS, span.end);
}

/* A lane's items are numbered as their bits are. */
AW_INLINE uint group_first_of(uint bits)
{
    return 31 - clz(bits & -bits);
}

AW_INLINE keys_t group_key_at(const aw_env *env, aw_strip strip, uint item)
{
    return keys_load(env, aw_index(strip, item / AW_PACKET, item % AW_PACKET));
}

/* Asks for what lies in memory of this warp's strip of the span's second tile. */
AW_INLINE void group_prefetch(const aw_env *env, group_span span)
{
    const ulong first = group_strip_of(span).first + span.step;
    if (first + AW_STRIP_ITEMS > span.end)
        return;
    if (keys_word_bytes)
        aw_prefetch_by(aw_lane(), AW_LANES, keys_bytes(env, first),
                       AW_STRIP_ITEMS * sizeof(keys_t));
    if (values_word_bytes)
        aw_prefetch_by(aw_lane(), AW_LANES, values_bytes(env, first),
                       AW_STRIP_ITEMS * sizeof(values_t));
}

AW_INLINE void group_load(const aw_env *env, group_span span, group_items *items)
{
    const aw_strip strip = group_strip_of(span);
    AW_LOAD_STRIP(keys, env, strip, items->keys);
    AW_LOAD_STRIP(values, env, strip, items->values);
    items->held = 0;
#if GROUP_HAS_WHERE
    where_t passes[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(where, env, strip, passes);
    AW_EACH_HELD(strip, row, k)
        items->held |= passes[row][k] ? GROUP_BIT(row, k) : 0;
#else
    if (strip.is_whole)
        items->held = aw_opaque(UINT_MAX);
    else
        AW_EACH_HELD(strip, row, k)
            items->held |= GROUP_BIT(row, k);
#endif
    items->held = aw_opaque(items->held); /* One register, where a GPU has too few predicates. */
}
