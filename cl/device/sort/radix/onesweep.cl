/* One pass of Onesweep (Adinets and Merrill, 2022): a tile finds where its runs go by looking back,
 * digit by digit. Slots: length, and those of tile_sort.cl.
 *
 * Short runs write slowly, so tiles are as large as local memory allows, and few work-groups fit to
 * hide each other's waits. Each therefore reads its next tile while it writes the one before.
 */
#include "onesweep_state.cl"
#include "move.cl"

#define AW_NAME radix_total
#define AW_TYPE radix_count
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/block.cl>

typedef struct sweep_storage {
    radix_pass_storage pass;
    radix_total_block_storage scan;
    uint ticket;
} sweep_storage;

typedef struct sweep {
    local sweep_storage *storage;
    global radix_ledger *ledger;
    global radix_count *posts;
    uint pass;
    radix_field field;
} sweep;

AW_INLINE uint sweep_take_ticket(const sweep *s)
{
    return aw_local_id() == 0 ? atomic_inc(&s->ledger->tickets[s->pass]) : 0;
}

/* Where each digit starts in the whole output. */
AW_INLINE void sweep_scan_totals(const sweep *s, radix_count firsts[RADIX_SHARE])
{
    global const radix_count *const totals = s->ledger->totals[s->pass];
    radix_count own = 0;
    RADIX_EACH_OWN_DIGIT(k, digit)
        own += totals[digit];
    radix_count first =
        radix_total_block_exclusive_scan(&s->storage->pass.tile.lanes, &s->storage->scan, own, 0);
    RADIX_EACH_OWN_DIGIT(k, digit) {
        firsts[k] = first;
        first += totals[digit];
    }
}

/* Leaves the tile sorted in local memory, with its moves and the next ticket. */
AW_INLINE void sweep_sort_tile(const sweep *s, uint tile, aw_strip strip,
                               const radix_entry entries[AW_ROWS])
{
    local radix_storage *const storage = &s->storage->pass.tile;
    global radix_count *const own_posts = s->posts + (size_t)tile * RADIX_DIGITS;
    const radix_count own_tag = radix_tag(s->pass, false), inclusive_tag = radix_tag(s->pass, true);
    uint counts[RADIX_SHARE], starts[RADIX_SHARE];
    radix_count firsts[RADIX_SHARE];
    if (tile == 0)
        sweep_scan_totals(s, firsts);
    radix_count_tile(storage, strip, s->field, entries, counts);
    RADIX_EACH_OWN_DIGIT(k, digit)
        radix_post(own_posts + digit, counts[k] + (tile ? own_tag : inclusive_tag + firsts[k]));
    const uint next_ticket = sweep_take_ticket(s);
    radix_lay_out_runs(storage, counts, starts);
    radix_place_entries(storage, strip, s->field, entries);
    if (aw_local_id() == 0)
        s->storage->ticket = next_ticket;
    RADIX_EACH_OWN_DIGIT(k, digit) {
        if (tile > 0) {
            firsts[k] = radix_look_back(s->posts + digit, tile, s->pass);
            radix_post(own_posts + digit, inclusive_tag + firsts[k] + counts[k]);
        }
        s->storage->pass.moves[digit] = firsts[k] - starts[k];
    }
}

/* Returns the next tile, which may be past the end. */
AW_INLINE uint sweep_read_next(const aw_env *env, const sweep *s, ulong length,
                               radix_entry entries[AW_ROWS])
{
    aw_group_sync(); /* The ticket is there; so are the tile before, sorted, and its moves. */
    const uint tile = s->storage->ticket;
    aw_strip strip = aw_strip_of(tile, length);
    AW_SPECIALISE(strip, radix_load(env, strip, entries));
    return tile;
}

AW_KERNEL void radix_sweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                           global radix_ledger *ledger, global radix_count *posts)
{
    AW_OPEN_ENVIRONMENT(env);
    local sweep_storage storage;
    const sweep s = {&storage, ledger, posts, pass, radix_field_of(pass, begin_bit, end_bit)};
    const ulong length = length_load(env, 0);
    const uint tiles = AW_DIVIDE_UP(length, AW_TILE_ITEMS), ticket = sweep_take_ticket(&s);
    if (aw_local_id() == 0)
        storage.ticket = ticket;
    radix_entry entries[AW_ROWS];
    for (uint tile = sweep_read_next(env, &s, length, entries); tile < tiles;) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, sweep_sort_tile(&s, tile, strip, entries));
        const uint count = aw_items_in_tile(tile, length);
        tile = sweep_read_next(env, &s, length, entries);
        AW_SPECIALISE(strip, radix_write_tile(env, &storage.pass, strip, count, s.field));
    }
}
