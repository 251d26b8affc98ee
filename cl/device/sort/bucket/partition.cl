/* Moves keys towards their buckets, in no particular order: local atomics rank a tile's keys, and
 * global ones claim room for its runs, so no tile waits for another. Packets are one item.
 * Slots: keys, sorted_keys, length.
 *
 * The coarse move takes all keys as one stretch. The fine move takes each coarse run as a stretch.
 * A work-group starts with the tile of its own number, and takes more by an atomic ticket.
 *
 * A compiler moves no read of local memory past a write or an atomic there. So each step is a loop
 * of its own over several rows, or their latencies would add up. */
#include "origin.cl"
#include "plan.cl"

#include <anywarp/block/vote.cl>
#include <anywarp/port/loads.cl>

/* The places that a tile does not fill make one more run, so that no row branches. */
enum { PARTITION_SPARE_RUN = BUCKET_FANOUT };
enum { PARTITION_HEAD_WORDS = 2 * AW_DIVIDE_UP(AW_TILE_ITEMS, 64), PARTITION_BATCH = 6 };

typedef struct partition_tile {
    uint stretch, first, count;
} partition_tile;

typedef struct partition_storage {
    /* Each run's count, and then its start in `keys`. It comes in four parts, over which the lanes
     * spread, since keys that are roughly in order would all meet at one counter. */
    union {
        uint4 runs[PARTITION_SPARE_RUN + 1];
        uint parts[PARTITION_SPARE_RUN + 1][4];
    };
    bucket_cell cells[BUCKET_CELLS];
    keys_t keys[AW_TILE_ITEMS];
    /* The rest is of the runs that have keys, which are numbered in order. */
    int moves[BUCKET_FANOUT];  /* From a place in `keys` to one in the output. */
    uint first_runs[AW_WARPS]; /* The run that each strip of `keys` starts in. */
    union {                    /* A bit for each place in a strip at which another one starts. */
        uint head_words[PARTITION_HEAD_WORDS];
        aw_mask heads[PARTITION_HEAD_WORDS * 32 / AW_MASK_BITS];
    };
    aw_lanes lanes;
    aw_tally tally;
    uint ticket;
    partition_tile next;
} partition_storage;

typedef struct partition {
    local partition_storage *storage;
    bucket_map map;
    uint shift, mask; /* From a bucket's number to the run that it belongs to. */
    global uint *cursors, *tickets;
    uint begin, end, first_tile; /* Of the stretch that has this work-item's number. */
    keys_t keys[AW_ROWS];
} partition;

/* The work-item whose stretch has the tile announces it. Past the end, the tile is empty. */
AW_INLINE void partition_announce(const partition *p, uint ticket)
{
    const uint id = aw_local_id(), first = p->begin + (ticket - p->first_tile) * AW_TILE_ITEMS;
    if (ticket >= p->first_tile && (first < p->end || id == AW_GROUP_SIZE - 1))
        p->storage->next =
            (partition_tile){id, first, min(sub_sat(p->end, first), (uint)AW_TILE_ITEMS)};
}

AW_INLINE void partition_load(const aw_env *env, partition *p, partition_tile tile)
{
    if (!AW_IS_CPU && tile.count == AW_TILE_ITEMS) {
        AW_EACH(row, AW_ROWS)
            p->keys[row] = keys_load(env, aw_striped_index(tile.first, row));
    } else {
        AW_EACH(row, AW_ROWS)
            p->keys[row] = 0;
        BUCKET_LOAD_ROWS(keys, env, tile.first, tile.count, p->keys[row]);
    }
}

AW_INLINE uint partition_take_ticket(const partition *p)
{
    return aw_local_id() == 0 ? aw_increment_early(p->tickets) : 0;
}

/* For a tile, during which the one of `ticket` will be loaded. */
AW_INLINE void partition_prepare(local partition_storage *storage, uint ticket)
{
    if (aw_local_id() < BUCKET_FANOUT)
        storage->runs[aw_local_id()] = 0;
    if (aw_local_id() == 0) {
        storage->runs[PARTITION_SPARE_RUN] = 0;
        storage->ticket = get_num_groups(0) + ticket;
    }
}

/* The counter at a byte `offset`. A slot holds that, so it need not be worked out twice. */
AW_INLINE local uint *partition_part(local partition_storage *storage, uint offset)
{
    return (local uint *)((local char *)storage->parts + offset);
}

/* `slots` gets each key's place in its part in the high half, and that part's offset in the low. */
AW_INLINE void partition_count(const partition *p, uint count, uint *slots)
{
    bucket_find(p->map, p->storage->cells, p->keys, AW_ROWS, p->shift, slots);
    AW_EACH(row, AW_ROWS)
        slots[row] &= p->mask;
    if (count < AW_TILE_ITEMS)
        AW_EACH(row, AW_ROWS)
            slots[row] = aw_opaque(aw_holds_striped(row, count) ? slots[row] : PARTITION_SPARE_RUN);
    const uint own = aw_local_id() % 4 * sizeof(uint);
    AW_EACH(row, AW_ROWS) {
        const uint offset = aw_opaque(slots[row] * sizeof(uint4) + own);
        slots[row] = aw_opaque(atomic_inc(partition_part(p->storage, offset)) * 0x10000 + offset);
    }
}

/* Notes that the run of this `number` has the places from `start` to `end`. The last run's reach
 * to the end of the tile, so that every strip starts in one. */
AW_INLINE void partition_mark(local partition_storage *storage, uint number, uint start, uint end)
{
    if (start % AW_STRIP_ITEMS)
        atomic_or(&storage->head_words[start / 32], 1U << start % 32);
    AW_ROLLED
    for (uint warp = AW_DIVIDE_UP(start, AW_STRIP_ITEMS); warp * AW_STRIP_ITEMS < end; warp++)
        storage->first_runs[warp] = number;
}

AW_INLINE void partition_place(const partition *p, const uint *slots)
{
    AW_EACH(batch, AW_DIVIDE_UP(AW_ROWS, PARTITION_BATCH)) {
        const uint first = batch * PARTITION_BATCH;
        uint places[PARTITION_BATCH];
        AW_EACH(k, PARTITION_BATCH)
            if (first + k < AW_ROWS)
                places[k] = *partition_part(p->storage, slots[first + k] & 0xffff) +
                            (slots[first + k] >> 16);
        AW_EACH(k, PARTITION_BATCH)
            if (first + k < AW_ROWS)
                p->storage->keys[places[k]] = p->keys[first + k];
    }
}

/* A warp writes a strip, and finds each key's run by counting the heads up to it. That is quicker
 * than to store the run beside the key, where scattered accesses meet in banks. */
AW_INLINE void partition_write(const aw_env *env, local const partition_storage *storage,
                               uint count)
{
    const uint own = aw_warp() * AW_STRIP_ITEMS + aw_lane();
    const bucket_origin origin = BUCKET_ORIGIN(sorted_keys, env, own);
    const aw_mask up_to_own = AW_ALL_LANES >> (AW_LANES - 1 - aw_lane());
    local const int *moves = storage->moves + storage->first_runs[aw_warp()];
    AW_EACH(batch, AW_DIVIDE_UP(AW_ROWS, PARTITION_BATCH)) {
        const uint first = batch * PARTITION_BATCH;
        keys_t keys[PARTITION_BATCH];
        int own_moves[PARTITION_BATCH];
        AW_EACH(k, PARTITION_BATCH)
            if (first + k < AW_ROWS) {
                const uint row = aw_warp() * AW_ROWS + first + k, rows = AW_MASK_BITS / AW_LANES;
                const aw_mask heads = storage->heads[row / rows] >> row % rows * AW_LANES;
                keys[k] = storage->keys[own + (first + k) * AW_LANES];
                own_moves[k] = moves[aw_count_lanes(heads & up_to_own)];
                moves += aw_count_lanes(heads & AW_ALL_LANES);
            }
        aw_issue_loads();
        AW_EACH(k, PARTITION_BATCH)
            if (first + k < AW_ROWS && (int)((first + k) * AW_LANES) < (int)(count - own))
                BUCKET_STORE(sorted_keys, env, origin, (long)own_moves[k] + (first + k) * AW_LANES,
                             keys[k]);
    }
}

/* Returns the next tile, whose keys it loads while it writes this one's. */
AW_INLINE partition_tile partition_move(const aw_env *env, partition *p, partition_tile tile)
{
    local partition_storage *const storage = p->storage;
    const uint id = aw_local_id();
    uint slots[AW_ROWS];
    for (uint word = id; word < PARTITION_HEAD_WORDS; word += AW_GROUP_SIZE)
        storage->head_words[word] = 0;
    partition_count(p, tile.count, slots);
    aw_group_sync(); /* The counts are final, and no place is a head. */

    const uint4 parts = id < BUCKET_FANOUT ? storage->runs[id] : 0;
    const uint count = bucket_sum(parts);
    global uint *const cursors = p->cursors + tile.stretch * (p->mask + 1);
    const uint claimed = count ? atomic_add(&cursors[id], count) : 0;
    partition_announce(p, storage->ticket);
    /* This syncs, so the next tile is there. */
    const uint before =
        aw_block_sum_before(&storage->lanes, &storage->tally, count + (count ? 0x10000 : 0));
    const uint start = before & 0xffff, number = before >> 16;
    const partition_tile next = storage->next;
    if (id < BUCKET_FANOUT)
        storage->runs[id] = bucket_starts(start, parts);
    if (id == 0 && tile.count < AW_TILE_ITEMS)
        storage->runs[PARTITION_SPARE_RUN] =
            bucket_starts(tile.count, storage->runs[PARTITION_SPARE_RUN]);
    aw_group_sync(); /* Every part has its start. */

    partition_place(p, slots);
    partition_load(env, p, next);
    if (count) {
        partition_mark(storage, number, start,
                       start + count < tile.count ? start + count : AW_TILE_ITEMS);
        storage->moves[number] = claimed - start;
    }
    aw_group_sync(); /* The keys are in runs, and each run has room in the output. */

    const uint ticket = partition_take_ticket(p);
    partition_write(env, storage, tile.count);
    partition_prepare(storage, ticket);
    aw_group_sync(); /* The counters are zero, and the ticket is there. */
    return next;
}

/* `cursors` has each bucket's start, which the fine move uses up. */
AW_KERNEL void bucket_partition(AW_BINDINGS, global bucket_plan *plan, global uint *cursors,
                                uint stage)
{
    AW_OPEN_ENVIRONMENT(env);
    local partition_storage storage;
    const uint method = plan->method, length = length_load(env, 0), id = aw_local_id();
    if (method != BUCKET_BY_BUCKETS)
        return;
    const bool is_fine = stage == BUCKET_FINE_MOVE;
    const uint fine_bits = plan->fine_bits;
    partition p = {&storage,
                   plan->map,
                   is_fine ? 0 : fine_bits,
                   is_fine ? (1 << fine_bits) - 1 : BUCKET_FANOUT - 1,
                   is_fine ? cursors : plan->coarse_cursors,
                   &plan->tickets[stage]};
    const uint ticket = partition_take_ticket(&p);
    if (is_fine && id << fine_bits < p.map.bucket_count) {
        p.begin = plan->coarse_starts[id];
        p.end = plan->coarse_starts[id + 1];
    } else if (!is_fine && id == 0) {
        p.end = length;
    }
    bucket_load_cells(plan, storage.cells);
    p.first_tile = aw_block_sum_before(&storage.lanes, &storage.tally,
                                       AW_DIVIDE_UP(p.end - p.begin, AW_TILE_ITEMS));
    partition_announce(&p, get_group_id(0));
    partition_prepare(&storage, ticket);
    aw_group_sync(); /* The cells, the first tile and what it needs are there. */
    partition_tile tile = storage.next;
    partition_load(env, &p, tile);
    while (tile.count)
        tile = partition_move(env, &p, tile);
}
