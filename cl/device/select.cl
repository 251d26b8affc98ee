/* Select (stream compaction), on the engine of chain.cl. Each warp compacts the items that it keeps
 * in local memory, so that its stores coalesce.
 * Slots: in, out, count, predicate, truncated (a fault site), and stencil if SELECT_HAS_STENCIL. */
#include <anywarp/device/engine/write.cl>

#define carry_op(env, a, b) ((a) + (b))

AW_STAGED_TYPE(aw_staged_item, in_t);

typedef struct chain_stash {
    aw_staged_item kept[AW_WARPS][AW_STRIP_ITEMS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>
#include <anywarp/device/engine/strip_count.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some(0);
}

/* Sets bit k of `keeps[row]` if item k of this lane's packet in `row` is selected. */
AW_INLINE void select_flag(const aw_env *env, aw_strip strip, in_t items[AW_ROWS][AW_PACKET],
                           uint keeps[AW_ROWS])
{
#if SELECT_HAS_STENCIL
    stencil_t tested[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(stencil, env, strip, tested);
#else
    in_t(*const tested)[AW_PACKET] = items;
#endif
    AW_EACH(row, AW_ROWS)
        keeps[row] = 0;
    AW_EACH_HELD(strip, row, k) {
        const bool holds = predicate_apply(env, tested[row][k], aw_index(strip, row, k));
        keeps[row] |= (uint)(holds != SELECT_INVERTS) << k;
    }
}

AW_INLINE void select_compact(local aw_lanes *lanes, in_t items[AW_ROWS][AW_PACKET],
                              const uint keeps[AW_ROWS], local aw_staged_item *kept)
{
    uint places[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        places[row] = popcount(keeps[row]);
    strip_count_up(lanes, places);
    AW_EACH(row, AW_ROWS) {
        local aw_staged_item *place = kept + places[row];
        AW_EACH(k, AW_PACKET) {
            const bool is_kept = keeps[row] >> k & 1;
            /* With one lane, store every item and let the next overwrite a rejected one. That
             * leaves no branch for a CPU to mispredict. */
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
    select_flag(env, strip, items, keeps);
    AW_EACH(row, AW_ROWS)
        own += popcount(keeps[row] = aw_opaque(keeps[row]));
    const uint count = aw_shuffle(lanes, strip_tally_warp_reduce(lanes, own, AW_LANES), 0);
    chain_post(env, link, strip, count);
    local aw_staged_item *const kept = link->storage->stash.kept[aw_warp()];
    if (link->emits)
        select_compact(lanes, items, keeps, kept);
    const ulong first = chain_prefix(env, link).value;
    if (!link->emits)
        return;

    AW_WRITE_STAGED(out, env, first, count, kept);
    aw_warp_sync(); /* Every lane's reads of `kept` come before the next tile's writes. */
    if (chain_closes(link)) {
        count_store(env, 0, first + count);
        if (first + count > out_length(env))
            aw_fault_against(env, truncated_load(env, 0), first + count, out_length(env));
    }
}
