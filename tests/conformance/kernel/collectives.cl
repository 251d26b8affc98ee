/* Every collective, on tiles of maps. Work-group g has the first counts[g] items of tile g, and
 * each result fills the next plane of `out`, in the order of the tables in references.c.
 * A collective of one item a work-item takes each work-item's first. */

#define TILE (AW_GROUP_SIZE * ITEMS)

/* The maps that a tile lacks have even scales. Using one sets the flag. */
AW_INLINE affine seen(uint *flag, affine map)
{
    *flag |= ~map.scale & 1;
    return map;
}

AW_INLINE affine compose(affine first, affine second)
{
    return (affine){first.scale * second.scale, first.shift * second.scale + second.shift};
}

AW_INLINE affine minus(affine a, affine b)
{
    return (affine){a.scale - b.scale, a.shift - b.shift};
}

#define AW_NAME maps
#define AW_TYPE affine
#define AW_ITEMS ITEMS
#define AW_CONTEXT uint *
#define AW_OP(a, b) compose(seen(context, a), seen(context, b))
#define AW_BEFORE(a, b) (seen(context, a).shift % CLASSES < seen(context, b).shift % CLASSES)
#define AW_SAME(a, b) (seen(context, a).shift % 2 == seen(context, b).shift % 2)
#define AW_DIFFERENCE(a, b) minus(seen(context, a), seen(context, b))
#define AW_KEY(a) (seen(context, a).shift % KEYS)
#define AW_DIGIT_BITS DIGIT_BITS
#include <anywarp/block.cl>

#define AW_NAME bytes
#define AW_TYPE uchar
#define AW_OP(a, b) max(a, b)
#include <anywarp/block.cl>

#define AW_NAME reals
#define AW_TYPE float
#define AW_ITEMS ITEMS
#define AW_KEY(a) aw_key_of_float(a)
#include <anywarp/block.cl>

typedef struct sheet {
    global const affine *in;
    global affine *out;
    uint count;
    uint flag;
} sheet;

#define PARAMETERS                                                                \
    AW_VIEW(const affine, in), AW_VIEW(const uint, counts), AW_VIEW(affine, out), \
        AW_VIEW(uint, flags), affine outside

#define OPEN                                                                                      \
    local aw_lanes lanes;                                                                         \
    const uint count = aw_items(counts)[aw_group_id()];                                           \
    const uint warp_count = aw_warp_share(count, ITEMS);                                          \
    sheet s = {aw_items(in) + aw_group_id() * TILE, aw_items(out) + aw_group_id() * TILE, count}; \
    uint *const flag = &s.flag;                                                                   \
    affine items[ITEMS];                                                                          \
    reload(&s, items)

#define CLOSE atomic_or(aw_items(flags), s.flag)

AW_INLINE uint own_place(uint k)
{
    return aw_local_id() * ITEMS + k;
}

AW_INLINE uint warp_start(void)
{
    return aw_warp() * AW_LANES * ITEMS;
}

AW_INLINE void reload(const sheet *s, affine *items)
{
    AW_EACH(k, ITEMS)
        items[k] = s->in[own_place(k)];
}

/* Ends a result. Its sync frees the storage for the next. */
AW_INLINE void next_plane(sheet *s)
{
    s->out += aw_group_count() * TILE;
    aw_group_sync();
}

AW_INLINE void record_if(sheet *s, bool condition, affine result)
{
    if (condition && own_place(0) < s->count)
        s->out[own_place(0)] = result;
    next_plane(s);
}

AW_INLINE void record(sheet *s, affine result)
{
    record_if(s, true, result);
}

AW_INLINE void record_tile(sheet *s, affine *items)
{
    AW_EACH(k, ITEMS)
        if (own_place(k) < s->count)
            s->out[own_place(k)] = items[k];
    next_plane(s);
    reload(s, items);
}

AW_KERNEL void warp_scans(PARAMETERS)
{
    OPEN;
    const uint holders = AW_DIVIDE_UP(warp_count, ITEMS);
    const bool is_head = items[0].shift % 7 == 0;
    record(&s, maps_warp_inclusive_scan(flag, &lanes, items[0], holders));
    record(&s, maps_warp_exclusive_scan(flag, &lanes, items[0], holders, outside));
    record_if(&s, aw_lane() == 0, maps_warp_reduce(flag, &lanes, items[0], holders));
    record(&s, maps_warp_segmented_scan(flag, &lanes, items[0], holders, is_head));
    record_if(&s, is_head || aw_lane() == 0,
              maps_warp_segmented_reduce(flag, &lanes, items[0], holders, is_head));
    maps_warp_reduce_batched(flag, &lanes, items, warp_count / ITEMS);
    maps_warp_store_striped(s.out + warp_start(), items, warp_count < ITEMS ? 0 : ITEMS);
    CLOSE;
}

AW_KERNEL void block_scans(PARAMETERS)
{
    OPEN;
    local maps_block_storage storage;
    local bytes_block_storage byte_storage;
    const uint holders = AW_DIVIDE_UP(count, ITEMS);
    record(&s, maps_block_reduce_tile(flag, &lanes, &storage, items, count));
    record(&s, maps_block_inclusive_scan(flag, &lanes, &storage, items[0], holders));
    record(&s, (affine){bytes_block_exclusive_scan(&lanes, &byte_storage, items[0].shift, 9), 0});
    record(&s, maps_block_inclusive_scan_tile(flag, &lanes, &storage, items, count));
    record_tile(&s, items);
    record(&s, maps_block_exclusive_scan_tile(flag, &lanes, &storage, items, count, outside));
    record_tile(&s, items);
    CLOSE;
}

#if !SCANS_ONLY
AW_INLINE affine of_mask(ulong mask)
{
    return (affine){(uint)mask, (uint)(mask >> 32)};
}

AW_KERNEL void votes(PARAMETERS)
{
    OPEN;
    local aw_tally tally;
    const bool holds = own_place(0) < count, vote = holds && items[0].shift % 3 == 0;
    const uint label = holds ? items[0].shift % 3 : 3;
    record(&s, of_mask(aw_ballot(&lanes, vote)));
    record(&s, of_mask(aw_match(&lanes, label, 2)));
    record(&s, maps_shuffle(&lanes, items[0], items[0].shift % AW_LANES));
    const uint any_all = aw_warp_any(&lanes, vote) + 2 * aw_warp_all(&lanes, holds);
    record(&s, (affine){aw_warp_count(&lanes, vote), any_all});

    const bool any_voted = aw_block_any(&lanes, &tally, vote);
    aw_group_sync();
    const bool all_hold = aw_block_all(&lanes, &tally, holds);
    aw_group_sync();
    record(&s, (affine){aw_block_count(&lanes, &tally, vote), any_voted + 2 * all_hold});
    const uint sum = aw_block_sum_before(&lanes, &tally, holds ? items[0].shift : 0);
    record(&s, (affine){sum, aw_tally_total(&tally)});
    record(&s, (affine){aw_block_count_before(&lanes, &tally, vote), 0});
    CLOSE;
}

/* Each exchange is undone or checked by plain indexing, not by its inverse. */
#define EXCHANGE(team, start, held)                               \
    AW_EACH(k, ITEMS)                                             \
        items[k] = outside;                                       \
    maps_##team##_load(&tile, s.in + start, items, held);         \
    record_tile(&s, items);                                       \
    maps_##team##_store(&tile, s.out + start, items, held);       \
    next_plane(&s);                                               \
    maps_##team##_blocked_to_striped(&tile, items, held);         \
    maps_##team##_store_striped(s.out + start, items, held);      \
    next_plane(&s);                                               \
    maps_##team##_load_striped(s.in + start, items, held);        \
    maps_##team##_striped_to_blocked(&tile, items, held);         \
    record_tile(&s, items);                                       \
    AW_EACH(k, ITEMS)                                             \
        places[k] = held - 1 - (own_place(k) - start);            \
    maps_##team##_scatter_to_blocked(&tile, items, places, held); \
    record_tile(&s, items);                                       \
    maps_##team##_scatter_to_striped(&tile, items, places, held); \
    maps_##team##_store_striped(s.out + start, items, held);      \
    next_plane(&s)

AW_KERNEL void exchanges(PARAMETERS)
{
    OPEN;
    local maps_tile_storage tile;
    uint places[ITEMS];
    EXCHANGE(warp, warp_start(), warp_count);
    EXCHANGE(block, 0, count);
    reload(&s, items);
    record(&s, maps_block_shuffle(&tile, items[0], items[0].shift % AW_GROUP_SIZE));
    CLOSE;
}

AW_KERNEL void neighbours(PARAMETERS)
{
    OPEN;
    local maps_block_storage storage;
    const bool has_outside = count % 2;
    affine others[ITEMS];
    bool is_head[ITEMS], is_tail[ITEMS];
    maps_block_previous(&lanes, &storage, items, outside, others);
    record_tile(&s, others);
    maps_block_next(&lanes, &storage, items, count, outside, others);
    record_tile(&s, others);
    maps_block_subtract_left(flag, &lanes, &storage, items, count, has_outside, outside);
    record_tile(&s, items);
    maps_block_subtract_right(flag, &lanes, &storage, items, count, has_outside, outside);
    record_tile(&s, items);
    maps_block_flag_heads(flag, &lanes, &storage, items, count, has_outside, outside, is_head);
    aw_group_sync();
    maps_block_flag_tails(flag, &lanes, &storage, items, count, has_outside, outside, is_tail);
    AW_EACH(k, ITEMS)
        items[k] = (affine){is_head[k], is_tail[k]};
    record_tile(&s, items);
    CLOSE;
}

AW_KERNEL void merge_sorts(PARAMETERS)
{
    OPEN;
    local maps_tile_storage tile;
    maps_warp_merge_sort(flag, &tile, items, warp_count);
    record_tile(&s, items);
    maps_block_merge_sort(flag, &tile, items, count);
    record_tile(&s, items);
    CLOSE;
}

/* Of a tile of `count`, the first count / 3 + 1 are sought. */
AW_KERNEL void tops(PARAMETERS)
{
    OPEN;
    local union {
        maps_warp_top_storage warps;
        maps_block_top_storage block;
    } storage;
    maps_warp_top(flag, &storage.warps, items, warp_count, warp_count / 3 + 1);
    record_tile(&s, items);
    maps_block_top(flag, &storage.block, items, count, count / 3 + 1);
    record_tile(&s, items);
    CLOSE;
}

AW_KERNEL void radix_sorts(PARAMETERS)
{
    OPEN;
    local union {
        maps_radix_storage maps;
        reals_radix_storage reals;
    } storage;
    maps_block_radix_sort(flag, &lanes, &storage.maps, items, count, BEGIN_BIT, END_BIT);
    record_tile(&s, items);

    float numbers[ITEMS];
    AW_EACH(k, ITEMS)
        numbers[k] = as_float(items[k].shift);
    reals_block_radix_sort(&lanes, &storage.reals, numbers, count, 0, 32);
    AW_EACH(k, ITEMS)
        items[k] = (affine){as_uint(numbers[k]), 0};
    record_tile(&s, items);

    uint ranks[ITEMS];
    maps_warp_load_striped(s.in + warp_start(), items, warp_count);
    maps_block_radix_rank(flag, &lanes, &storage.maps.rank, items, count, 0, DIGIT_BITS, ranks);
    AW_EACH(k, ITEMS) {
        const uint digit = items[k].shift % KEYS % (1 << DIGIT_BITS);
        items[k] = (affine){ranks[k], maps_digit_start(&storage.maps.rank, digit)};
    }
    maps_warp_store_striped(s.out + warp_start(), items, warp_count);
    CLOSE;
}

AW_KERNEL void tallies(PARAMETERS)
{
    OPEN;
    local uint bins[BINS];
    local maps_run_storage runs;
    maps_block_histogram(flag, bins, BINS, items, count, true);
    aw_group_sync();
    maps_block_histogram(flag, bins, BINS, items, count / 2, false);
    record(&s, (affine){bins[items[0].shift % BINS], 0});

    uint lengths[ITEMS];
    AW_EACH(k, ITEMS)
        lengths[k] = sub_sat(items[k].shift % 6, 2U);
    const uint total = maps_block_keep_runs(&lanes, &runs, items, lengths, count);
    for (uint index = aw_local_id(); index < min(total, (uint)TILE); index += AW_GROUP_SIZE) {
        uint offset;
        const affine run = maps_decode_runs(&runs, index, &offset);
        s.out[index] = (affine){run.scale, total * 4 + offset};
    }
    CLOSE;
}
#endif
