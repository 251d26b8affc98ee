/* Slots: in, out, and where if COPY_HAS_WHERE. A transform is a copy of a map. */
#include "tile.cl"

#define COPY_TURNS (AW_ROWS * AW_PACKET)
#define COPY_EACH_TURN(strip, turn) \
    AW_EACH(turn, COPY_TURNS)       \
        if (strip.is_whole || turn * AW_LANES + aw_lane() < strip.count)

/* Lanes take neighbouring items, so that accesses coalesce at any alignment. */
AW_INLINE void copy_by_item(const aw_env *env, aw_strip strip)
{
    const ulong first = strip.first + aw_lane();
#if COPY_HAS_WHERE
    COPY_EACH_TURN(strip, turn)
        if (where_load(env, first + turn * AW_LANES))
            out_store(env, first + turn * AW_LANES, in_load(env, first + turn * AW_LANES));
#else
    in_t items[COPY_TURNS];
    COPY_EACH_TURN(strip, turn)
        items[turn] = in_load(env, first + turn * AW_LANES);
    COPY_EACH_TURN(strip, turn)
        out_store(env, first + turn * AW_LANES, items[turn]);
#endif
}

AW_INLINE void copy_strip(const aw_env *env, aw_strip strip)
{
    if (COPY_HAS_WHERE || !out_moves_packets) {
        copy_by_item(env, strip);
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
