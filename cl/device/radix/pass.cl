/* One pass of a stable radix sort, least significant digit first. Slots: length, and those of
 * tile_sort.cl.
 *
 * If RADIX_IS_LIVE this is Onesweep (Adinets and Merrill, 2022): a tile finds where its runs go by
 * looking back, digit by digit. Otherwise work-groups first count their chunks' digits, and the
 * host scans those counts.
 */
#include "tile_sort.cl"
#if RADIX_IS_LIVE
#include "ledger.cl"
#endif

#define AW_NAME radix_total
#define AW_TYPE radix_count
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/block.cl>

#if RADIX_COUNTS_ARE_WIDE
typedef long radix_move;
#else
typedef int radix_move;
#endif

typedef struct radix_pass_storage {
    radix_storage tile;
    radix_move moves[RADIX_DIGITS]; /* From a place in the sorted tile to one in the output. */
    radix_total_block_storage scan;
    uint ticket;
} radix_pass_storage;

AW_INLINE void radix_write_tile(const aw_env *env, local radix_pass_storage *storage,
                                aw_strip strip, uint count, radix_field field)
{
    aw_group_sync(); /* The tile is sorted, and its moves are known. */
    AW_EACH(row, AW_ROWS)
        if (strip.is_whole || aw_has_turn(row, count)) {
            const radix_entry entry = storage->tile.entries[aw_turn_place(row)];
            radix_store(env, aw_turn_index(storage->moves[radix_digit(entry.key, field)], row),
                        entry);
        }
}

#if RADIX_IS_LIVE

/* Where each digit starts in the whole output. */
AW_INLINE void radix_scan_totals(local radix_pass_storage *storage,
                                 global const radix_count *totals, radix_count firsts[RADIX_SHARE])
{
    radix_count own = 0;
    RADIX_EACH_OWN_DIGIT(k, digit)
        own += totals[digit];
    radix_count first =
        radix_total_block_exclusive_scan(&storage->tile.lanes, &storage->scan, own, 0);
    RADIX_EACH_OWN_DIGIT(k, digit) {
        firsts[k] = first;
        first += totals[digit];
    }
}

AW_INLINE void radix_sweep_tile(const aw_env *env, local radix_pass_storage *storage,
                                aw_strip strip, uint pass, radix_field field,
                                global const radix_count *totals, global radix_count *posts)
{
    const uint tile = storage->ticket;
    global radix_count *const own_posts = posts + (size_t)tile * RADIX_DIGITS;
    radix_entry entries[AW_ROWS];
    uint counts[RADIX_SHARE], starts[RADIX_SHARE];
    radix_count firsts[RADIX_SHARE];
    radix_load(env, strip, entries);
    if (tile == 0)
        radix_scan_totals(storage, totals, firsts);
    radix_count_tile(&storage->tile, strip, field, entries, counts);
    RADIX_EACH_OWN_DIGIT(k, digit)
        radix_post(own_posts + digit, tile ? radix_tag(pass, false) + counts[k]
                                           : radix_tag(pass, true) + firsts[k] + counts[k]);
    radix_lay_out_runs(&storage->tile, counts, starts);
    radix_place_entries(&storage->tile, strip, field, entries);
    RADIX_EACH_OWN_DIGIT(k, digit) {
        if (tile > 0) {
            firsts[k] = radix_look_back(posts + digit, tile, pass);
            radix_post(own_posts + digit, radix_tag(pass, true) + firsts[k] + counts[k]);
        }
        storage->moves[digit] = firsts[k] - starts[k];
    }
    radix_write_tile(env, storage, strip, aw_items_in_tile(tile, length_load(env, 0)), field);
}

AW_KERNEL void radix_sweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                           global radix_ledger *ledger, global radix_count *posts)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_pass_storage storage;
    const radix_field field = radix_field_of(pass, begin_bit, end_bit);
    const ulong length = length_load(env, 0);
    for (uint tiles = AW_DIVIDE_UP(length, AW_TILE_ITEMS); tiles;) {
        if (aw_local_id() == 0)
            storage.ticket = atomic_inc(&ledger->tickets[pass]);
        aw_group_sync(); /* The ticket is there, and the tile before has been written. */
        if (storage.ticket >= tiles)
            break;
        aw_strip strip = aw_strip_of(storage.ticket, length);
        AW_SPECIALISE(strip, radix_sweep_tile(env, &storage, strip, pass, field,
                                              ledger->totals[pass], posts));
    }
}

#else

/* `table` has a row for each digit, and in it a column for each work-group. */
AW_INLINE size_t radix_cell(uint digit)
{
    return digit * get_num_groups(0) + get_group_id(0);
}

AW_KERNEL void radix_count_chunks(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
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

AW_INLINE void radix_move_tile(const aw_env *env, local radix_pass_storage *storage, aw_strip strip,
                               uint count, radix_field field, radix_count firsts[RADIX_SHARE])
{
    radix_entry entries[AW_ROWS];
    radix_load(env, strip, entries);
#if AW_GROUP_SIZE == 1
    /* One work-item keeps the order just by going through its items. */
    AW_EACH(row, AW_ROWS)
        if (aw_holds(strip, row, 0))
            radix_store(env, firsts[radix_digit(entries[row].key, field)]++, entries[row]);
#else
    uint counts[RADIX_SHARE], starts[RADIX_SHARE];
    radix_count_tile(&storage->tile, strip, field, entries, counts);
    radix_lay_out_runs(&storage->tile, counts, starts);
    radix_place_entries(&storage->tile, strip, field, entries);
    RADIX_EACH_OWN_DIGIT(k, digit) {
        storage->moves[digit] = firsts[k] - starts[k];
        firsts[k] += counts[k];
    }
    radix_write_tile(env, storage, strip, count, field);
#endif
}

AW_KERNEL void radix_move_chunks(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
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

#endif
