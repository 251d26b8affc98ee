/* Slots: in, out, op, and init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies. */
#include "tile.cl"

typedef out_t carry_t;
#define carry_op op_apply

typedef struct chain_stash {
#if AW_TURNS_ROWS(out)
    carry_t turntable[AW_WARPS][AW_ROW_ITEMS];
#else
    char unused;
#endif
} chain_stash;

#include "chain.cl"
#include "strip_scan.cl"

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
#if SCAN_HAS_INIT
    return carry_some(init_load(env, 0));
#else
    return carry_none();
#endif
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    carry_t items[AW_ROWS][AW_PACKET], packets[AW_ROWS];
    AW_LOAD_STRIP(in, env, strip, items);
    AW_EACH(row, AW_ROWS)
        packets[row] = strip_fold_packet(env, strip, row, items[row]);
    local aw_lanes *const lanes = &link->storage->lanes;
#if SCAN_COMMUTES
    chain_post(env, link, strip, strip_sum_in_any_order(env, lanes, strip, packets));
    if (link->emits)
        strip_scan(env, lanes, strip, packets);
#else
    chain_post(env, link, strip, strip_scan(env, lanes, strip, packets));
#endif
    carry_sum before_strip = chain_prefix(env, link);
    if (!link->emits)
        return;

    before_strip.exists |= SCAN_HAS_INIT; /* True already, but now the compiler knows. */
    AW_EACH(row, AW_ROWS) {
        carry_sum sum = strip_before_packet(env, strip, row, before_strip, packets);
        AW_EACH(k, AW_PACKET) {
            if (!aw_holds(strip, row, k))
                continue;
            const carry_t before = sum.value;
            sum = carry_then(env, sum, items[row][k]);
            items[row][k] = SCAN_IS_EXCLUSIVE ? before : sum.value;
        }
    }
#if AW_TURNS_ROWS(out)
    AW_STORE_STRIP_TURNED(out, env, strip, items, link->storage->stash.turntable[aw_warp()]);
#else
    AW_STORE_STRIP(out, env, strip, items);
#endif
}
