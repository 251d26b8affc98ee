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
    const ulong tiles = aw_tile_count(length), number = get_group_id(0);
    const uint groups = get_num_groups(0);
    if (!(AW_IS_SERIAL || GROUP_HAS_KEYS) || tiles > INT_MAX)
        return (group_span){number * AW_TILE_ITEMS, length, (ulong)groups * AW_TILE_ITEMS};
    /* After aw_own_chunk()'s 64-bit division, NVIDIA's assembler takes warps to have diverged. */
    const ulong each = (ulong)AW_DIVIDE_UP((uint)tiles, groups) * AW_TILE_ITEMS;
    return (group_span){number * each, min((number + 1) * each, length), AW_TILE_ITEMS};
}

/* This warp's strip of the span's first tile. */
AW_INLINE aw_strip group_strip_of(group_span span)
{
    return aw_strip_at(span.begin + aw_warp() * AW_STRIP_ITEMS, span.end);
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
