/* Makes each item of each segment from the segment's number and the item's rank in it: a decoding
 * of runs, or if SPREAD_COPIES, a batch of copies. Packets are one item.
 *
 * The offsets are sums of lengths, cut to the room in `out`. Slots: total, their uncut last; most,
 * the limit on that; bad_length and truncated (fault sites); in, out, and those of walk.cl. Then
 * count, and ranks if SPREAD_HAS_RANKS; or starts, out_starts, and the sites bad_start and
 * bad_out_start.
 */
#include "walk.cl"

#if SPREAD_COPIES

/* A negative start converts to a huge one. */
AW_INLINE bool spread_is_inside(const aw_env *env, ulong index, ulong length, uint site)
{
    if (index >= length)
        aw_fault(env, site);
    return index < length;
}

AW_INLINE in_t spread_read(const aw_env *env, walk_index segment, ulong rank)
{
    const ulong index = add_sat(starts_load(env, segment), rank);
    union {
        char zeros[sizeof(in_t)];
        in_t item;
    } read = {{0}};
    if (spread_is_inside(env, index, in_length(env), bad_start_load(env, 0)))
        read.item = in_load(env, index);
    return read.item;
}

AW_INLINE void spread_write(const aw_env *env, ulong item, walk_index segment, ulong rank,
                            in_t made)
{
    const ulong index = add_sat(out_starts_load(env, segment), rank);
    if (spread_is_inside(env, index, out_length(env), bad_out_start_load(env, 0)))
        out_store(env, index, made);
}

#else

AW_INLINE in_t spread_read(const aw_env *env, walk_index segment, ulong rank)
{
    return in_load(env, segment);
}

AW_INLINE void spread_write(const aw_env *env, ulong item, walk_index segment, ulong rank,
                            in_t made)
{
    out_store(env, item, made);
#if SPREAD_HAS_RANKS
    ranks_store(env, item, rank);
#endif
}

#endif

/* Each item searches the `count` segments from `first` that the strip touches. */
AW_INLINE void spread_strip(const aw_env *env, walk_strip strip, walk_index first, walk_index count)
{
    walk_index segments[AW_ROWS], ranks[AW_ROWS] = {0};
    AW_EACH(row, AW_ROWS)
        segments[row] = first;
    for (; count > 1; count -= count / 2)
        AW_EACH(row, AW_ROWS)
            if (walk_offset(env, segments[row] + count / 2) <= strip.first + aw_place(row, 0))
                segments[row] += count / 2;
    in_t made[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        if (walk_holds(strip, row, 0)) {
            ranks[row] = strip.first + aw_place(row, 0) - walk_offset(env, segments[row]);
            made[row] = spread_read(env, segments[row], ranks[row]);
        }
    AW_EACH(row, AW_ROWS)
        if (walk_holds(strip, row, 0))
            spread_write(env, walk_index_of(strip, row, 0), segments[row], ranks[row], made[row]);
}

AW_INLINE void spread_report(const aw_env *env)
{
    const ulong total = total_load(env, 0);
    if (total > most_load(env, 0))
        aw_fault(env, bad_length_load(env, 0));
    else if (total > item_count_load(env, 0))
        aw_fault(env, truncated_load(env, 0));
#if !SPREAD_COPIES
    count_store(env, 0, min(total, most_load(env, 0)));
#endif
}

AW_KERNEL void spread(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    if (get_global_id(0) == 0)
        spread_report(env);
    walk_chunk chunk = walk_search(env, walk_warps_path(env), walk_own_number());
    while (chunk.item < chunk.end_item) {
        const walk_strip strip = walk_take_strip(&chunk);
        const walk_index first = chunk.segment;
        walk_pass_ends(env, &lanes, &chunk, strip, false, 0);
        spread_strip(env, strip, first, chunk.segment - first + 1);
    }
}
