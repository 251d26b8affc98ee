/* One pass of a stable radix sort in which no work-group waits for another: they count their
 * chunks' digits, the host scans those counts, and they move their chunks. Slots: length, and those
 * of tile_sort.cl. */
#include "move.cl"

AW_KERNEL void radix_upsweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                             global radix_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local uint counts[RADIX_DIGITS];
    RADIX_EACH_OWN_DIGIT(k, digit)
        counts[digit] = 0;
    aw_group_sync(); /* The counters are zero. */
    const radix_field field = radix_field_of(pass, begin_bit, end_bit);
    const ulong length = length_load(env, 0);
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        const aw_strip strip = aw_strip_of(tile, length);
        keys_t keys[AW_ROWS][AW_PACKET];
        AW_LOAD_STRIP(keys, env, strip, keys);
        AW_EACH_HELD(strip, row, k)
            aw_local_increment(&counts[radix_digit(keys[row][k], field)]);
    }
    aw_group_sync(); /* The counters are final. */
    RADIX_EACH_OWN_DIGIT(k, digit)
        table[radix_cell(digit)] = counts[digit];
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                               global const radix_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_pass_storage storage;
    radix_count firsts[RADIX_SHARE];
    RADIX_EACH_OWN_DIGIT(k, digit)
        firsts[k] = table[radix_cell(digit)];
    const radix_field field = radix_field_of(pass, begin_bit, end_bit);
    const ulong length = length_load(env, 0);
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        const uint count = aw_items_in_tile(tile, length);
        AW_SPECIALISE(strip, radix_move_tile(env, &storage, strip, count, field, firsts));
    }
}
