/* One pass of a stable radix sort of all the listed segments. Slots: stretches, the length of the
 * list, and those of radix/move.cl.
 *
 * `table` has a count for each segment, within that for each digit, and within that for each
 * stretch. Between the two kernels the host scans it, which orders every segment's runs at once.
 */
#include <anywarp/device/sort/radix/move.cl>

#include "sort_lists.cl"

#define SORT_PARAMETERS \
    uint shift, uint mask, global const sort_stretch *list, global radix_count *table

typedef struct sort_share {
    ulong first, length;
    ulong first_cell, own_cell, cells_a_digit;
} sort_share;

AW_INLINE sort_share sort_share_of(sort_stretch segment, uint stretch)
{
    const ulong number = stretch - segment.first_stretch, skipped = number * SORT_STRETCH_ITEMS;
    const ulong first_cell = segment.first_stretch * RADIX_DIGITS;
    return (sort_share){segment.first + skipped,
                        min(segment.length - skipped, (ulong)SORT_STRETCH_ITEMS), first_cell,
                        first_cell + number, AW_DIVIDE_UP(segment.length, SORT_STRETCH_ITEMS)};
}

AW_INLINE aw_strip sort_strip_of(sort_share share, uint tile)
{
    aw_strip strip = aw_strip_of(tile, share.length);
    strip.first += share.first;
    return strip;
}

AW_INLINE void sort_count_strip(const aw_env *env, aw_strip strip, radix_field field,
                                local uint *counts)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    AW_EACH_HELD(strip, row, k)
        aw_local_increment(&counts[radix_digit(keys[row][k], field)]);
}

AW_KERNEL void sort_count(AW_BINDINGS, SORT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local uint counts[RADIX_DIGITS];
    const uint stretches = stretches_load(env, 0);
    for (uint stretch = get_group_id(0); stretch < stretches; stretch += get_num_groups(0)) {
        const sort_share share = sort_share_of(list[stretch], stretch);
        RADIX_EACH_OWN_DIGIT(k, digit)
            counts[digit] = 0;
        aw_group_sync(); /* The counters are zero. */
        for (uint tile = 0; tile < aw_tile_count(share.length); tile++) {
            aw_strip strip = sort_strip_of(share, tile);
            AW_SPECIALISE(strip, sort_count_strip(env, strip, (radix_field){shift, mask}, counts));
        }
        aw_group_sync(); /* The counters are final. */
        RADIX_EACH_OWN_DIGIT(k, digit)
            table[share.own_cell + digit * share.cells_a_digit] = counts[digit];
    }
}

AW_KERNEL void sort_move(AW_BINDINGS, SORT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_pass_storage storage;
    const uint stretches = stretches_load(env, 0);
    for (uint stretch = get_group_id(0); stretch < stretches; stretch += get_num_groups(0)) {
        const sort_share share = sort_share_of(list[stretch], stretch);
        const radix_count moved_by = list[stretch].first - table[share.first_cell];
        radix_count firsts[RADIX_SHARE];
        RADIX_EACH_OWN_DIGIT(k, digit)
            firsts[k] = table[share.own_cell + digit * share.cells_a_digit] + moved_by;
        for (uint tile = 0; tile < aw_tile_count(share.length); tile++) {
            aw_strip strip = sort_strip_of(share, tile);
            const uint count = aw_items_in_tile(tile, share.length);
            AW_SPECIALISE(strip, radix_move_tile(env, &storage, strip, count,
                                                 (radix_field){shift, mask}, firsts));
        }
    }
}
