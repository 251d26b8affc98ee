/* Moves keys towards their buckets, in no particular order: local atomics rank a tile's keys, and
 * global ones claim room for its runs, so no tile waits for another. Packets are one item.
 * Slots: keys, sorted_keys, length.
 *
 * The coarse move takes all keys as one stretch. The fine move takes each coarse run as a stretch,
 * and gives it as many tiles as it could need.
 */
#include "plan.cl"

#include <anywarp/block/vote.cl>

typedef struct partition_storage {
    keys_t keys[AW_TILE_ITEMS];
    uint runs[BUCKET_FANOUT]; /* Each run's count, and then its start in `keys`. */
    int moves[BUCKET_FANOUT]; /* From a place in `keys` to one in the output. */
    aw_lanes lanes;
    aw_tally tally;
    uint ticket;
} partition_storage;

typedef struct partition_tile {
    uint first, count;
    bucket_map map;
    radix_field field; /* Of a bucket's number: the run that it belongs to. */
    global uint *cursors;
} partition_tile;

AW_INLINE uint partition_run_of(const partition_tile *tile, keys_t key)
{
    return bucket_of(tile->map, key) >> tile->field.shift & tile->field.mask;
}

AW_INLINE void partition_move(const aw_env *env, local partition_storage *storage,
                              const partition_tile *tile, bool is_whole)
{
    const uint id = aw_local_id();
    keys_t keys[AW_ROWS];
    uint slots[AW_ROWS]; /* A key's place in its run times BUCKET_FANOUT, plus the run. */
    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count))
            keys[row] = keys_load(env, aw_striped_index(tile->first, row));
    if (id < BUCKET_FANOUT)
        storage->runs[id] = 0;
    aw_group_sync(); /* The counters are zero. */
    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count)) {
            const uint run = partition_run_of(tile, keys[row]);
            slots[row] = atomic_inc(&storage->runs[run]) * BUCKET_FANOUT + run;
        }
    aw_group_sync(); /* The counts are final. */

    const uint count = id < BUCKET_FANOUT ? storage->runs[id] : 0;
    const uint claimed = count ? atomic_add(&tile->cursors[id], count) : 0;
    const uint start = aw_block_sum_before(&storage->lanes, &storage->tally, count);
    if (id < BUCKET_FANOUT)
        storage->runs[id] = start;
    aw_group_sync(); /* Every run has its start. */
    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count))
            storage->keys[storage->runs[slots[row] % BUCKET_FANOUT] + slots[row] / BUCKET_FANOUT] =
                keys[row];
    if (id < BUCKET_FANOUT)
        storage->moves[id] = claimed - start;
    aw_group_sync(); /* The keys are in runs, and each run has room in the output. */

    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count)) {
            const keys_t key = storage->keys[aw_striped_place(row)];
            sorted_keys_store(
                env, aw_striped_index(storage->moves[partition_run_of(tile, key)], row), key);
        }
}

AW_INLINE void partition_copy(const aw_env *env, uint first, uint count)
{
    keys_t keys[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            keys[row] = keys_load(env, aw_striped_index(first, row));
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            sorted_keys_store(env, aw_striped_index(first, row), keys[row]);
    aw_group_sync(); /* All have read their ticket. */
}

AW_INLINE void partition_take_tile(const aw_env *env, local partition_storage *storage,
                                   global bucket_plan *plan, bool is_fine, uint tiles_a_stretch,
                                   uint ticket)
{
    const uint fine_bits = plan->fine_bits, first_bucket = ticket / tiles_a_stretch << fine_bits;
    const uint end_bucket = min(first_bucket + (1 << fine_bits), plan->bucket_count);
    const uint begin = is_fine ? plan->starts[first_bucket] : 0;
    const uint end = is_fine ? plan->starts[end_bucket] : (uint)length_load(env, 0);
    partition_tile tile = {
        .first = begin + ticket % tiles_a_stretch * AW_TILE_ITEMS,
        .map = plan->map,
        .field = {is_fine ? 0 : fine_bits, is_fine ? (1 << fine_bits) - 1 : BUCKET_FANOUT - 1},
        .cursors = is_fine ? plan->fine_cursors + first_bucket : plan->coarse_cursors};
    tile.count = min(sub_sat(end, tile.first), (uint)AW_TILE_ITEMS);
    if (plan->looks_sorted || !tile.count)
        partition_copy(env, tile.first, tile.count);
    else if (!AW_IS_CPU && tile.count == AW_TILE_ITEMS)
        partition_move(env, storage, &tile, true);
    else
        partition_move(env, storage, &tile, false);
}

AW_KERNEL void bucket_partition(AW_BINDINGS, global bucket_plan *plan, uint stage)
{
    AW_OPEN_ENVIRONMENT(env);
    local partition_storage storage;
    const bool is_fine = stage == BUCKET_FINE_MOVE && !plan->looks_sorted;
    const uint longest = is_fine ? BUCKET_CAPACITY << plan->fine_bits : (uint)length_load(env, 0);
    const uint tiles_a_stretch = AW_DIVIDE_UP(longest, AW_TILE_ITEMS);
    const uint stretches = is_fine ? ((plan->bucket_count - 1) >> plan->fine_bits) + 1 : 1;
    const uint tiles = plan->stable_length ? 0 : stretches * tiles_a_stretch;
    BUCKET_FOR_TICKETS(ticket, tiles, &plan->tickets[stage], storage.ticket,
                       partition_take_tile(env, &storage, plan, is_fine, tiles_a_stretch, ticket));
}
