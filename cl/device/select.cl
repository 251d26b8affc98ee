/* Select (stream compaction), on the engine of chain.cl. Each warp compacts the items that it keeps
 * in local memory, so that its stores coalesce.
 * Slots: in, out, count, predicate, and stencil if SELECT_HAS_STENCIL. */
#include <anywarp/device/engine/marks.cl>
#include <anywarp/port/loads.cl>

#define carry_op(env, a, b) ((a) + (b))

AW_STAGED_TYPE(aw_staged_item, in_t);

typedef struct chain_stash {
    aw_staged_item kept[AW_WARPS][AW_STRIP_ITEMS];
} chain_stash;

#define CHAIN_SPECIALISES_ITSELF
/* Loads of single items are slow to issue. Those of packets only lose by a prefetch. */
#define CHAIN_PREFETCHES (!in_moves_packets)
#include <anywarp/device/engine/chain.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some(0);
}

#if !SELECT_HAS_STENCIL
#define stencil_t in_t
#endif

AW_INLINE void select_mark(const aw_env *env, aw_strip strip, stencil_t tested[AW_ROWS][AW_PACKET],
                           strip_marks *selected)
{
    AW_EACH_HELD(strip, row, k) {
        const bool holds = predicate_apply(env, tested[row][k], aw_index(strip, row, k));
        marks_set(selected, row, k, holds != SELECT_INVERTS);
    }
    marks_seal(selected);
}

AW_INLINE void select_load(const aw_env *env, aw_strip strip, in_t items[AW_ROWS][AW_PACKET],
                           strip_marks *selected)
{
#if SELECT_HAS_STENCIL
    stencil_t tested[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(stencil, env, strip, tested);
    aw_issue_loads();
    select_mark(env, strip, tested, selected);
    /* The items are loaded only now, into the stencil's registers. The count does not wait for
     * them, so they arrive during the look-back. */
    aw_issue_loads();
    strip = (aw_strip){aw_opaque64(strip.first), aw_opaque(strip.count), strip.is_whole};
    AW_LOAD_STRIP(in, env, strip, items);
#else
    AW_LOAD_STRIP(in, env, strip, items);
    select_mark(env, strip, items, selected);
#endif
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local aw_lanes *const lanes = &link->storage->lanes;
    in_t items[AW_ROWS][AW_PACKET];
    strip_marks selected = {{0}};
    AW_SPECIALISE(strip, select_load(env, strip, items, &selected));
    const uint count = marks_count(lanes, &selected);
    chain_post(env, link, strip, count);
    local aw_staged_item *const kept = link->storage->stash.kept[aw_warp()];
    if (link->emits) {
        uint ranks[AW_ROWS];
        marks_rank(lanes, &selected, ranks);
        MARKS_PACK(&selected, ranks, kept, items[row][k]);
    }
    const ulong first = chain_prefix(env, link).value;
    if (!link->emits)
        return;

    AW_WRITE_STAGED(out, env, first, count, kept);
    aw_warp_sync(); /* Every lane's reads of `kept` come before the next tile's writes. */
    if (chain_closes(link)) {
        count_store(env, 0, first + count);
        MARKS_CHECK_ROOM(out, env, first + count);
    }
}
