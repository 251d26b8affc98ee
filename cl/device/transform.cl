/* Adjacent differences: out[i] = op(in[i], in[i - 1]), and out[0] = in[0]. Slots: in, out, op.
 * Other transforms are copies; see engine/copy.cl. */
#define AW_CLEARS_STRIPS true
#include <anywarp/device/engine/neighbours.cl>
#include <anywarp/device/engine/write.cl>

AW_STAGED_ROW_TYPE(aw_staged_row, out);

typedef struct differences_storage {
    aw_lanes lanes;
    aw_staged_row of_warp[AW_WARPS];
} differences_storage;

AW_INLINE void differences_strip(const aw_env *env, local differences_storage *storage,
                                 aw_strip strip)
{
    neighbour_strip loaded;
    neighbour_load(env, strip, &loaded);
#if NEIGHBOURS_HAS_EDGES
    aw_group_sync_global(); /* In place: every warp's loads come before any warp's stores. */
#endif
    in_t results[AW_ROWS][AW_PACKET];
    AW_EACH(row, AW_ROWS) {
        in_t before = neighbour_of_packet(&storage->lanes, &loaded, row);
        AW_EACH(k, AW_PACKET) {
            const in_t item = loaded.items[row][k];
            results[row][k] = item;
            if (aw_holds(strip, row, k) && !neighbour_is_missing(strip, row, k))
                results[row][k] = op_apply(env, item, before);
            before = item;
        }
    }
    AW_WRITE_STRIP(out, env, strip, results, &storage->of_warp[aw_warp()]);
}

AW_KERNEL void differences(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local differences_storage storage;
    const ulong length = in_length(env);
    const aw_chunk chunk = aw_own_chunk(length);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, differences_strip(env, &storage, strip));
    }
}
