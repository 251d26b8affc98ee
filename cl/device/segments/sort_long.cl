/* One pass of a stable radix sort of all the listed segments. Each stretch of a segment is a chunk.
 * Slots: list, stretches (how many of its entries are in use), and those of sort/radix/chunk.cl.
 *
 * `table` has a count for each segment, within that for each digit, and within that for each
 * stretch. So one scan of it orders every segment's runs at once.
 */
#include <anywarp/device/sort/radix/chunk.cl>

#include "sort_lists.cl"

#define SORT_PARAMETERS uint shift, uint mask, global radix_count *table

AW_INLINE sort_stretch sort_listed(const aw_env *env, uint stretch)
{
    return (sort_stretch){.words = list_load(env, stretch)};
}

AW_INLINE radix_chunk sort_chunk_of(sort_stretch segment, uint stretch)
{
    const ulong number = stretch - segment.first_stretch, skipped = number * SORT_STRETCH_ITEMS;
    const uint length = aw_items_from(skipped, segment.length, SORT_STRETCH_ITEMS);
    return (radix_chunk){.first = segment.first + skipped,
                         .length = length,
                         .tiles = {0, AW_DIVIDE_UP(length, AW_TILE_ITEMS)},
                         .cell = segment.first_stretch * RADIX_DIGITS + number,
                         .stride = AW_DIVIDE_UP(segment.length, SORT_STRETCH_ITEMS)};
}

AW_KERNEL void radix_upsweep(AW_BINDINGS, SORT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_counter counts[radix_digits];
    const uint stretches = stretches_load(env, 0);
    for (uint stretch = get_group_id(0); stretch < stretches; stretch += get_num_groups(0))
        radix_upsweep_chunk(env, counts, sort_chunk_of(sort_listed(env, stretch), stretch),
                            (radix_field){shift, mask}, table);
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, SORT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_downsweep_storage storage;
    const uint stretches = stretches_load(env, 0);
    for (uint stretch = get_group_id(0); stretch < stretches; stretch += get_num_groups(0)) {
        const sort_stretch segment = sort_listed(env, stretch);
        radix_downsweep_chunk(env, &storage, sort_chunk_of(segment, stretch),
                              (radix_field){shift, mask}, table,
                              segment.first - table[segment.first_stretch * RADIX_DIGITS]);
    }
}
