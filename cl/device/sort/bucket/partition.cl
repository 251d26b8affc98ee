/* Moves keys towards their buckets by a map with cells, in no particular order: local atomics rank
 * a tile's keys, and global ones claim room for its runs, so no tile waits for another. Packets are
 * one item. Slots: keys, sorted_keys, length.
 *
 * The coarse move takes all keys as one stretch. The fine move takes each coarse run as a stretch.
 */
#include "plan.cl"

#include <anywarp/block/vote.cl>

typedef struct partition_storage {
    keys_t keys[AW_TILE_ITEMS];
    uchar key_runs[AW_TILE_ITEMS];
    /* Each run's count, and then its start in `keys`. It comes in four parts, over which the lanes
     * spread, since keys that are roughly in order would all meet at one counter. */
    union {
        uint4 runs[BUCKET_FANOUT];
        uint parts[BUCKET_FANOUT][4];
    };
    int moves[BUCKET_FANOUT]; /* From a place in `keys` to one in the output. */
    uint begins[BUCKET_FANOUT], ends[BUCKET_FANOUT], first_tiles[BUCKET_FANOUT]; /* Of stretches. */
    bucket_chart chart;
    aw_lanes lanes;
    aw_tally tally;
    uint ticket;
} partition_storage;

typedef struct partition_tile {
    uint first, count;
    bucket_map map;
    uint shift, mask; /* From a bucket's number to the run that it belongs to. */
    global uint *cursors;
} partition_tile;

AW_INLINE void partition_move(const aw_env *env, local partition_storage *storage,
                              const partition_tile *tile, bool is_whole)
{
    const uint id = aw_local_id(), part = id % 4;
    /* Rows that were left unset would hold their registers from one tile to the next. */
    keys_t keys[AW_ROWS] = {0};
    uint slots[AW_ROWS] = {0}; /* A key's place in its part, above a byte for its run. */
    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count))
            keys[row] = keys_load(env, aw_striped_index(tile->first, row));
    if (id < BUCKET_FANOUT)
        storage->runs[id] = 0;
    aw_group_sync(); /* The counters are zero. */
    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count)) {
            const uint bucket = bucket_of(tile->map, storage->chart.cells, keys[row]);
            const uint run = bucket >> tile->shift & tile->mask;
            slots[row] = aw_opaque(atomic_inc(&storage->parts[run][part]) << 8 | run);
        }
    aw_group_sync(); /* The counts are final. */

    const uint4 parts = id < BUCKET_FANOUT ? storage->runs[id] : 0;
    const uint count = parts.x + parts.y + parts.z + parts.w;
    const uint claimed = count ? atomic_add(&tile->cursors[id], count) : 0;
    const uint start = aw_block_sum_before(&storage->lanes, &storage->tally, count);
    if (id < BUCKET_FANOUT)
        storage->runs[id] = start + (uint4)(0, parts.x, parts.x + parts.y, count - parts.w);
    aw_group_sync(); /* Every part has its start. */
    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count)) {
            const uchar run = slots[row];
            const uint place = storage->parts[run][part] + (slots[row] >> 8);
            storage->keys[place] = keys[row];
            storage->key_runs[place] = run;
        }
    if (id < BUCKET_FANOUT)
        storage->moves[id] = claimed - start;
    aw_group_sync(); /* The keys are in runs, and each run has room in the output. */

    AW_EACH(row, AW_ROWS)
        if (is_whole || aw_holds_striped(row, tile->count)) {
            const uint place = aw_striped_place(row);
            sorted_keys_store(env, aw_striped_index(storage->moves[storage->key_runs[place]], row),
                              storage->keys[place]);
        }
}

/* The stretch that has tile number `ticket`: the last whose first tile is no later. */
AW_INLINE uint partition_stretch_of(local const partition_storage *storage, uint ticket)
{
    uint stretch = 0;
    AW_UNROLL
    for (uint step = BUCKET_FANOUT / 2; step > 0; step /= 2)
        stretch += storage->first_tiles[stretch + step] <= ticket ? step : 0;
    return stretch;
}

AW_INLINE void partition_take_tile(const aw_env *env, local partition_storage *storage,
                                   global bucket_plan *plan, global uint *cursors, bool is_fine,
                                   uint fine_bits, uint ticket)
{
    const uint stretch = is_fine ? partition_stretch_of(storage, ticket) : 0;
    const uint done = (ticket - storage->first_tiles[stretch]) * AW_TILE_ITEMS;
    partition_tile tile = {.first = storage->begins[stretch] + done,
                           .map = storage->chart.map,
                           .shift = is_fine ? 0 : fine_bits,
                           .mask = is_fine ? (1 << fine_bits) - 1 : BUCKET_FANOUT - 1,
                           .cursors =
                               is_fine ? cursors + (stretch << fine_bits) : plan->coarse_cursors};
    tile.map.is_even = false;
    tile.count = min(storage->ends[stretch] - tile.first, (uint)AW_TILE_ITEMS);
    if (!AW_IS_CPU && tile.count == AW_TILE_ITEMS)
        partition_move(env, storage, &tile, true);
    else
        partition_move(env, storage, &tile, false);
}

/* `cursors` has each bucket's start, which the fine move uses up. */
AW_KERNEL void bucket_partition(AW_BINDINGS, global bucket_plan *plan, global uint *cursors,
                                uint stage)
{
    AW_OPEN_ENVIRONMENT(env);
    local partition_storage storage;
    if (plan->method != BUCKET_BY_BUCKETS || plan->map.is_even)
        return;
    const uint fine_bits = plan->fine_bits, id = aw_local_id();
    const bool is_fine = stage == BUCKET_FINE_MOVE;
    const bool has_run = is_fine && id << fine_bits < plan->bucket_count;
    const uint begin = has_run ? plan->coarse_starts[id] : 0;
    const uint end = has_run               ? plan->coarse_starts[id + 1]
                     : !is_fine && id == 0 ? length_load(env, 0)
                                           : 0;
    bucket_load_chart(plan, &storage.chart);
    const uint first_tile = aw_block_sum_before(&storage.lanes, &storage.tally,
                                                AW_DIVIDE_UP(end - begin, AW_TILE_ITEMS));
    const uint tiles = aw_tally_total(&storage.tally);
    if (id < BUCKET_FANOUT) {
        storage.begins[id] = begin;
        storage.ends[id] = end;
        storage.first_tiles[id] = first_tile;
    }
    aw_group_sync(); /* The stretches and the chart are there. */
    BUCKET_FOR_TICKETS(
        ticket, tiles, &plan->tickets[stage], storage.ticket,
        partition_take_tile(env, &storage, plan, cursors, is_fine, fine_bits, ticket));
}
