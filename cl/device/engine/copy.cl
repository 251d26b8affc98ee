/* Copies `in` to `out`. A transform is a copy whose input is a map.
 * Slots: in, out, and if COPY_HAS_WHERE, where, which says which items to copy.
 *
 * Any items before the first aligned packet are copied one by one, and the tiles start after them.
 */
#define AW_CLEARS_STRIPS true
#include "write.cl"

#define COPY_LANE_ITEMS (AW_ROWS * AW_PACKET)
#define COPY_EACH_STRIPED(strip, k) \
    AW_EACH(k, COPY_LANE_ITEMS)     \
        if (strip.is_whole || k * AW_LANES + aw_lane() < strip.count)

/* Item by item, striped over the warp, so that accesses coalesce at any alignment. */
AW_INLINE void copy_striped(const aw_env *env, aw_strip strip)
{
    const ulong first = strip.first + aw_lane();
#if COPY_HAS_WHERE
    COPY_EACH_STRIPED(strip, k)
        if (where_load(env, first + k * AW_LANES))
            out_store(env, first + k * AW_LANES, in_load(env, first + k * AW_LANES));
#else
    in_t items[COPY_LANE_ITEMS];
    COPY_EACH_STRIPED(strip, k)
        items[k] = in_load(env, first + k * AW_LANES);
    COPY_EACH_STRIPED(strip, k)
        out_store(env, first + k * AW_LANES, items[k]);
#endif
}

AW_INLINE void copy_strip(const aw_env *env, aw_strip strip)
{
    if (COPY_HAS_WHERE || !out_moves_packets) {
        copy_striped(env, strip);
        return;
    }
    in_t items[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(in, env, strip, items);
    AW_STORE_STRIP(out, env, strip, items);
}

#if COPY_STAGES_ITEMS
AW_STAGED_TYPE(copy_item, out_t);

/* Wide items go through local memory, one for each lane at a time, so that stores coalesce. */
AW_INLINE void copy_staged(const aw_env *env, aw_strip strip, local copy_item *staged)
{
    AW_ROLLED
    for (uint done = 0; done < AW_STRIP_ITEMS; done += AW_LANES) {
        const ulong first = strip.first + done;
        const uint count = min(sub_sat(strip.count, done), (uint)AW_LANES);
        if (aw_lane() < count)
            staged[aw_lane()] = in_load(env, first + aw_lane());
        /* Every lane's write to `staged`, and in place its load, come before any lane's stores. */
        aw_group_sync_global();
        AW_WRITE_STAGED(out, env, first, count, staged);
        aw_warp_sync(); /* Those reads of `staged` come before the next writes. */
    }
}
#endif

/* Returns how many items it has. */
AW_INLINE uint copy_head(const aw_env *env)
{
    const uint count = AW_HEAD_OF(in, env);
    AW_ROLLED
    for (uint i = aw_local_id(); get_group_id(0) == 0 && i < count; i += AW_GROUP_SIZE)
        out_store(env, i, in_load(env, i));
    return count;
}

AW_KERNEL void copy(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
#if COPY_STAGES_ITEMS
    local copy_item staged[AW_WARPS][AW_LANES];
#endif
    const ulong length = in_length(env), head = copy_head(env);
    const aw_chunk chunk = aw_own_chunk(length - head);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length - head);
        strip.first += head;
#if COPY_STAGES_ITEMS
        copy_staged(env, strip, staged[aw_warp()]);
#else
        AW_SPECIALISE(strip, copy_strip(env, strip));
#endif
    }
}
