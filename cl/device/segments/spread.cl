/* Makes each item of each segment from the segment's number and the item's rank in it: a decoding
 * of runs, or if SPREAD_COPIES, a batch of copies. Packets are one item.
 *
 * The offsets are sums of lengths, cut to the room in `out`. Slots: total, their uncut last; most,
 * the limit on that; bad_length and truncated (fault sites); in, out, and those of walk.cl. Then
 * count, and ranks if SPREAD_HAS_RANKS; or starts, out_starts, and the sites bad_start and
 * bad_out_start.
 */
#include "walk.cl"

/* These two leave a fault's site in `bad`, since to report it there would hold up later loads. */
#if SPREAD_COPIES

/* A negative start converts to a huge one. */
AW_INLINE void spread_read(const aw_env *env, walk_index segment, ulong rank, in_t *made, uint *bad)
{
    const ulong index = add_sat(starts_load(env, segment), rank);
    if (index < in_length(env))
        *made = in_load(env, index);
    else
        *bad = bad_start_load(env, 0);
}

AW_INLINE void spread_write(const aw_env *env, ulong item, walk_index segment, ulong rank,
                            in_t made, uint *bad)
{
    const ulong index = add_sat(out_starts_load(env, segment), rank);
    if (index < out_length(env))
        out_store(env, index, made);
    else
        *bad = bad_out_start_load(env, 0);
}

#else

AW_INLINE void spread_read(const aw_env *env, walk_index segment, ulong rank, in_t *made, uint *bad)
{
    *made = in_load(env, segment);
}

AW_INLINE void spread_write(const aw_env *env, ulong item, walk_index segment, ulong rank,
                            in_t made, uint *bad)
{
    out_store(env, item, made);
#if SPREAD_HAS_RANKS
    ranks_store(env, item, rank);
#endif
}

#endif

/* Each item searches the `count` segments from `first` that the strip touches. A place that the
 * chunk lacks reads its nearest item again, which is cheaper than not reading. */
AW_INLINE void spread_strip(const aw_env *env, walk_strip strip, walk_index first, walk_index count)
{
    walk_index items[AW_ROWS], segments[AW_ROWS], ranks[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        items[row] = strip.first + clamp(aw_place(row, 0), strip.begin, strip.end - 1);
        segments[row] = first;
    }
    for (; count > 1; count -= count / 2)
        AW_EACH(row, AW_ROWS)
            segments[row] +=
                walk_offset(env, segments[row] + count / 2) <= items[row] ? count / 2 : 0;
    AW_EACH(row, AW_ROWS)
        ranks[row] = items[row] - walk_offset(env, segments[row]);

    union {
        char zeros[AW_ROWS * sizeof(in_t)];
        in_t items[AW_ROWS];
    } made = {{0}};
    uint bad = 0;
    AW_EACH(row, AW_ROWS)
        spread_read(env, segments[row], ranks[row], &made.items[row], &bad);
    AW_EACH(row, AW_ROWS)
        if (walk_holds(strip, row, 0))
            spread_write(env, items[row], segments[row], ranks[row], made.items[row], &bad);
    if (bad)
        aw_fault(env, bad);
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
