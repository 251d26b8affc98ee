/* Slots: in, out, count, predicate, truncated (a fault site), and stencil if SELECT_HAS_STENCIL.
 * Each warp packs the items it keeps in local memory, and then writes them side by side. */
#include <anywarp/device/engine/tile.cl>

#define carry_op(env, a, b) ((a) + (b))

typedef struct chain_stash {
    in_t kept[AW_WARPS][AW_STRIP_ITEMS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>
#include <anywarp/device/engine/strip_count.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some(0);
}

/* A bit for each item of each of this lane's packets. */
AW_INLINE void select_judge(const aw_env *env, aw_strip strip, in_t items[AW_ROWS][AW_PACKET],
                            uint keeps[AW_ROWS])
{
#if SELECT_HAS_STENCIL
    stencil_t judged[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(stencil, env, strip, judged);
#else
    in_t(*const judged)[AW_PACKET] = items;
#endif
    AW_EACH(row, AW_ROWS)
        keeps[row] = 0;
    AW_EACH_HELD(strip, row, k) {
        const bool holds = predicate_apply(env, judged[row][k], aw_index(strip, row, k));
        keeps[row] |= (uint)(holds != SELECT_INVERTS) << k;
    }
}

AW_INLINE void select_pack(local aw_lanes *lanes, in_t items[AW_ROWS][AW_PACKET],
                           const uint keeps[AW_ROWS], local in_t *kept)
{
    uint places[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        places[row] = popcount(keeps[row]);
    strip_count_up(lanes, places);
    AW_EACH(row, AW_ROWS) {
        local in_t *place = kept + places[row];
        AW_EACH(k, AW_PACKET) {
            const bool is_kept = keeps[row] >> k & 1;
            /* A lone lane overwrites what it does not keep, and so has no branch to mispredict. */
            if (is_kept || AW_LANES == 1)
                *place = items[row][k];
            place += is_kept;
        }
    }
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local aw_lanes *const lanes = &link->storage->lanes;
    in_t items[AW_ROWS][AW_PACKET];
    uint keeps[AW_ROWS], own = 0;
    AW_LOAD_STRIP(in, env, strip, items);
    select_judge(env, strip, items, keeps);
    AW_EACH(row, AW_ROWS)
        own += popcount(keeps[row] = aw_opaque(keeps[row]));
    const uint count = aw_shuffle(lanes, strip_tally_warp_reduce(lanes, own, AW_LANES), 0);
    chain_post(env, link, strip, count);
    local in_t *const kept = link->storage->stash.kept[aw_warp()];
    if (link->emits)
        select_pack(lanes, items, keeps, kept);
    const ulong first = chain_prefix(env, link).value;
    if (!link->emits)
        return;

    const ulong room = out_length(env);
    const int fitting = aw_items_from(first, room, count);
    /* Starting before the first item aligns every store of the warp. */
    for (int i = (int)aw_lane() - (int)(first % AW_LANES); i < fitting; i += AW_LANES)
        if (i >= 0)
            out_store(env, first + i, kept[i]);
    aw_warp_sync(); /* The stash is free for the next tile. */
    if (chain_closes(link)) {
        count_store(env, 0, first + count);
        if (first + count > room)
            aw_fault(env, truncated_load(env, 0));
    }
}
