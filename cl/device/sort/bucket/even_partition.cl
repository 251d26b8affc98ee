/* partition.cl's moves for an even map, and the copies of keys that are in order. Packets are one
 * item. Slots: keys, sorted_keys, length.
 *
 * Runs are about equally long, so the fine move gives each coarse run as many tiles as the longest
 * needs. This is a program of its own: as a branch of the other, it measured a tenth slower.
 */
#include "plan.cl"

#include <anywarp/block/vote.cl>

typedef struct partition_storage {
    keys_t keys[AW_TILE_ITEMS];
    uint runs[BUCKET_FANOUT]; /* Each run's count, and then its start in `keys`. */
    int moves[BUCKET_FANOUT]; /* From a place in `keys` to one in the output. */
    aw_lanes lanes;
    aw_tally tally;
    uint ticket, longest;
} partition_storage;

typedef struct partition_tile {
    uint first, count;
    bucket_map map;
    uint shift, mask; /* From a bucket's number to the run that it belongs to. */
    global uint *cursors;
} partition_tile;

AW_INLINE uint partition_run_of(const partition_tile *tile, keys_t key)
{
    return bucket_of(tile->map, 0, key) >> tile->shift & tile->mask;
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
                                   global bucket_plan *plan, global uint *cursors, bool is_fine,
                                   uint tiles_a_stretch, uint ticket)
{
    const uint fine_bits = plan->fine_bits, stretch = ticket / tiles_a_stretch;
    const uint begin = is_fine ? plan->coarse_starts[stretch] : 0;
    const uint end = is_fine ? plan->coarse_starts[stretch + 1] : (uint)length_load(env, 0);
    partition_tile tile = {.first = begin + ticket % tiles_a_stretch * AW_TILE_ITEMS,
                           .map = plan->map,
                           .shift = is_fine ? 0 : fine_bits,
                           .mask = is_fine ? (1 << fine_bits) - 1 : BUCKET_FANOUT - 1,
                           .cursors =
                               is_fine ? cursors + (stretch << fine_bits) : plan->coarse_cursors};
    tile.map.is_even = true;
    tile.count = min(sub_sat(end, tile.first), (uint)AW_TILE_ITEMS);
    if (plan->guess == BUCKET_BY_COPYING || !tile.count)
        partition_copy(env, tile.first, tile.count);
    else if (!AW_IS_CPU && tile.count == AW_TILE_ITEMS)
        partition_move(env, storage, &tile, true);
    else
        partition_move(env, storage, &tile, false);
}

/* `cursors` has each bucket's start, which the fine move uses up. */
AW_KERNEL void bucket_even_partition(AW_BINDINGS, global bucket_plan *plan, global uint *cursors,
                                     uint stage)
{
    AW_OPEN_ENVIRONMENT(env);
    local partition_storage storage;
    const uint method = plan->method, id = aw_local_id();
    if (method != BUCKET_BY_COPYING && (method != BUCKET_BY_BUCKETS || !plan->map.is_even))
        return;
    const bool is_fine = stage == BUCKET_FINE_MOVE && method == BUCKET_BY_BUCKETS;
    const uint stretches = is_fine ? ((plan->bucket_count - 1) >> plan->fine_bits) + 1 : 1;
    if (id == 0)
        storage.longest = is_fine ? 0 : length_load(env, 0);
    aw_group_sync(); /* The maximum has its first value. */
    if (is_fine && id < stretches)
        atomic_max(&storage.longest, plan->coarse_starts[id + 1] - plan->coarse_starts[id]);
    aw_group_sync(); /* It is final. */
    const uint tiles_a_stretch = AW_DIVIDE_UP(storage.longest, AW_TILE_ITEMS);
    BUCKET_FOR_TICKETS(
        ticket, stretches * tiles_a_stretch, &plan->tickets[stage], storage.ticket,
        partition_take_tile(env, &storage, plan, cursors, is_fine, tiles_a_stretch, ticket));
}
