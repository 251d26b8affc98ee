/* A stable split into up to 2^SPLIT_BITS buckets, after Ashkiani, Davidson, Meyer and Owens (2016).
 * Slots: in, out, bucket, and offsets if SPLIT_HAS_OFFSETS. Packets are one item.
 *
 * Each work-group counts its chunk's buckets, the host scans the counts, and each work-group then
 * moves its chunk. It splits a tile in local memory first, so that each bucket's run is written
 * whole.
 */
#include <anywarp/block/vote.cl>
#include <anywarp/device/engine/tile.cl>

#define SPLIT_BUCKETS (1 << SPLIT_BITS)

/* Lanes spread over copies of each counter, so that they seldom meet in a bank. */
#define SPLIT_COPIES (AW_LANES * SPLIT_BUCKETS <= 4096 ? AW_LANES : 4096 / SPLIT_BUCKETS)

/* An item's bucket, with its place among the warp's items of that bucket above it. */
typedef uint split_ticket;

typedef struct split_storage {
    in_t items[AW_TILE_ITEMS];
    uchar numbers[AW_TILE_ITEMS];
    uint runs[AW_WARPS][SPLIT_BUCKETS]; /* A warp's count of each bucket, then where those go. */
    split_count nexts[SPLIT_BUCKETS];   /* Where the chunk's next item of each bucket goes. */
    split_count moves[SPLIT_BUCKETS];   /* From a place in the split tile to one in the output. */
    aw_lanes lanes;
    aw_tally tally;
} split_storage;

/* `table` has a row for each bucket, and in it a column for each work-group. */
AW_INLINE size_t split_cell(uint number)
{
    return number * get_num_groups(0) + get_group_id(0);
}

AW_INLINE ulong split_number(const aw_env *env, aw_strip strip, uint row, in_t item)
{
    return bucket_apply(env, item, aw_index(strip, row, 0));
}

AW_INLINE void split_count_tile(const aw_env *env, aw_strip strip,
                                local uint (*counts)[SPLIT_COPIES], ulong *highest)
{
    in_t items[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(in, env, strip, items);
    AW_EACH_HELD(strip, row, k) {
        const ulong number = split_number(env, strip, row, items[row][k]);
        *highest = max(*highest, number);
        aw_local_increment(&counts[number % SPLIT_BUCKETS][aw_lane() % SPLIT_COPIES]);
    }
}

AW_KERNEL void split_count_chunks(AW_BINDINGS, uint buckets, global split_count *table,
                                  uint bad_bucket)
{
    AW_OPEN_ENVIRONMENT(env);
    local uint counts[SPLIT_BUCKETS][SPLIT_COPIES];
    for (uint i = aw_local_id(); i < SPLIT_BUCKETS * SPLIT_COPIES; i += AW_GROUP_SIZE)
        counts[i / SPLIT_COPIES][i % SPLIT_COPIES] = 0;
    aw_group_sync(); /* The counters are zero. */
    const ulong length = in_length(env);
    const aw_chunk chunk = aw_own_chunk(length);
    ulong highest = 0;
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, split_count_tile(env, strip, counts, &highest));
    }
    if (highest >= buckets)
        aw_fault(env, bad_bucket);
    aw_group_sync(); /* The counters are final. */
    for (uint number = aw_local_id(); number < SPLIT_BUCKETS; number += AW_GROUP_SIZE) {
        uint total = 0;
        for (uint copy = 0; copy < SPLIT_COPIES; copy++)
            total += counts[number][(copy + number) % SPLIT_COPIES];
        table[split_cell(number)] = total;
    }
}

/* Row by row, the lanes that share a bucket take the next places in the warp's run of it. */
AW_INLINE void split_take_tickets(local split_storage *storage, aw_strip strip,
                                  split_ticket tickets[AW_ROWS])
{
    local uint *const runs = storage->runs[aw_warp()];
    for (uint number = aw_lane(); number < SPLIT_BUCKETS; number += AW_LANES)
        runs[number] = 0;
    aw_warp_sync(); /* The warp's counters are zero. */
    AW_EACH(row, AW_ROWS) {
        const uint number = tickets[row], holders = aw_lanes_in_row(strip, row);
        const aw_mask peers = aw_match(&storage->lanes, number, SPLIT_BITS) &
                              (holders == AW_LANES ? AW_ALL_LANES : aw_lanes_below(holders));
        const uint place = runs[number] + aw_count_lanes(peers & aw_lanes_below(aw_lane()));
        aw_warp_sync(); /* All peers have read the count before the last one raises it. */
        if (peers >> aw_lane() == 1)
            runs[number] = place + 1;
        tickets[row] = aw_opaque(place << SPLIT_BITS | number);
        aw_warp_sync(); /* The next row reads the new counts. */
    }
}

/* Turns the runs' lengths into their starts: bucket by bucket, and within one, warp by warp. */
AW_INLINE void split_lay_out_runs(local split_storage *storage)
{
    enum { RUNS = SPLIT_BUCKETS * AW_WARPS, SHARE = AW_DIVIDE_UP(RUNS, AW_GROUP_SIZE) };
    aw_group_sync(); /* Every warp has counted, and has written out the tile before. */
    uint lengths[SHARE], own = 0;
    AW_EACH(k, SHARE) {
        const uint run = aw_local_id() * SHARE + k;
        own += lengths[k] = run < RUNS ? storage->runs[run % AW_WARPS][run / AW_WARPS] : 0;
    }
    uint start = aw_block_sum_before(&storage->lanes, &storage->tally, own);
    AW_EACH(k, SHARE) {
        const uint run = aw_local_id() * SHARE + k;
        if (run < RUNS)
            storage->runs[run % AW_WARPS][run / AW_WARPS] = start;
        start += lengths[k];
    }
    aw_group_sync(); /* Every run has its start. */
}

AW_INLINE void split_find_moves(local split_storage *storage, uint count)
{
    for (uint number = aw_local_id(); number < SPLIT_BUCKETS; number += AW_GROUP_SIZE) {
        const uint end = number + 1 < SPLIT_BUCKETS ? storage->runs[0][number + 1] : count;
        storage->moves[number] = storage->nexts[number] - storage->runs[0][number];
        storage->nexts[number] = storage->moves[number] + end;
    }
}

/* The index can be wrong only if `bucket` has changed its mind since the count. */
AW_INLINE void split_store(const aw_env *env, split_count index, split_count length, in_t item)
{
    out_store(env, min(index, length - 1), item);
}

AW_INLINE void split_move_tile(const aw_env *env, local split_storage *storage, aw_strip strip,
                               uint count, split_count length)
{
    in_t items[AW_ROWS][AW_PACKET];
    split_ticket tickets[AW_ROWS];
    AW_LOAD_STRIP(in, env, strip, items);
    AW_EACH(row, AW_ROWS)
        tickets[row] = aw_holds(strip, row, 0)
                           ? split_number(env, strip, row, items[row][0]) % SPLIT_BUCKETS
                           : 0;
#if AW_GROUP_SIZE == 1
    /* One work-item keeps the order just by going through its items. */
    AW_EACH_HELD(strip, row, k)
        split_store(env, storage->nexts[tickets[row]]++, length, items[row][k]);
#else
    split_take_tickets(storage, strip, tickets);
    split_lay_out_runs(storage);
    split_find_moves(storage, count);
    AW_EACH_HELD(strip, row, k) {
        const uint number = tickets[row] % SPLIT_BUCKETS;
        const uint place = storage->runs[aw_warp()][number] + (tickets[row] >> SPLIT_BITS);
        storage->items[place] = items[row][k];
        storage->numbers[place] = number;
    }
    aw_group_sync(); /* The tile is split, and its moves are known. */
    AW_EACH(row, AW_ROWS) {
        const uint place = aw_opaque(aw_local_id()) + row * AW_GROUP_SIZE;
        if (strip.is_whole || aw_holds_striped(row, count))
            split_store(env, storage->moves[storage->numbers[place]] + place, length,
                        storage->items[place]);
    }
#endif
}

AW_KERNEL void split_move_chunks(AW_BINDINGS, uint buckets, global const split_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local split_storage storage;
    const ulong length = in_length(env);
    /* Only the work-item that sets one of these uses it. */
    for (uint number = aw_local_id(); number < SPLIT_BUCKETS; number += AW_GROUP_SIZE)
        storage.nexts[number] = table[split_cell(number)];
#if SPLIT_HAS_OFFSETS
    for (ulong number = get_global_id(0); number <= buckets; number += get_global_size(0))
        offsets_store(env, number, number < buckets ? table[number * get_num_groups(0)] : length);
#endif
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        const uint count = aw_items_in_tile(tile, length);
        AW_SPECIALISE(strip, split_move_tile(env, &storage, strip, count, length));
    }
}
