/* Copies `in` to `out`. A transform is a copy whose input is a map.
 * Slots: in, out, and if COPY_HAS_WHERE, where, which says which items to copy. */
#include "tile.cl"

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

AW_KERNEL void copy(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong length = in_length(env);
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, copy_strip(env, strip));
    }
}
