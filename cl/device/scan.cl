/* Inclusive and exclusive scan, on the engine of chain.cl.
 * Slots: in, out, op, and init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies; total if
 * SCAN_HAS_TOTAL, and for the total of nothing, identity if SCAN_HAS_IDENTITY. */
#include <anywarp/device/engine/write.cl>

#include <anywarp/port/stores.cl>

typedef out_t carry_t;
#define carry_op op_apply

AW_STAGED_ROW_TYPE(aw_staged_row, out);

typedef struct chain_stash {
    aw_staged_row of_warp[AW_WARPS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>
#include <anywarp/device/engine/serial_fold.cl>
#include <anywarp/device/engine/strip_scan.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
#if SCAN_HAS_INIT
    return carry_some(init_load(env, 0));
#else
    return carry_none();
#endif
}

/* One work-item calls this, with the sum that follows the last item. */
AW_INLINE void scan_close(const aw_env *env, carry_sum sum)
{
#if SCAN_HAS_IDENTITY
    if (!sum.exists)
        sum.value = identity_load(env, 0);
#endif
#if SCAN_HAS_TOTAL
    total_store(env, 0, sum.value);
#endif
}

#if AW_IS_SERIAL

AW_INLINE void scan_store(const aw_env *env, ulong i, carry_t sum)
{
#if SCAN_STREAMS
    AW_STREAM(out_address(env, i), sum);
#else
    out_store(env, i, sum);
#endif
}

/* Scans the strip by itself, and adds its prefix to each result. One running sum of floats would
 * grow until small items no longer changed it. */
AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    carry_sum before = link->before_tile, sum = carry_none();
    if (!link->emits) {
        sum = serial_fold(env, strip);
    } else if (strip.count > 0) {
        before.exists |= SCAN_HAS_INIT;
        carry_t run = in_load(env, strip.first);
        scan_store(env, strip.first,
                   SCAN_IS_EXCLUSIVE ? before.value : carry_then(env, before, run).value);
        /* If the loop calls a built-in function, LLVM will not leave it a remainder. Given a
         * constant count, it would unroll the whole strip in place of that, which takes many
         * seconds. */
        const volatile uint hidden_count = strip.count;
        const uint count = hidden_count;
#pragma unroll 4
        for (ulong k = 1; k < count; k++) {
            const ulong i = strip.first + k;
            const carry_t next = carry_op(env, run, in_load(env, i));
            scan_store(env, i, carry_then(env, before, SCAN_IS_EXCLUSIVE ? run : next).value);
            run = next;
        }
        sum = carry_some(run);
        if (SCAN_STREAMS && link->tile + 1 == aw_own_chunk(link->length).end)
            AW_END_STREAM();
    }
    link->before_tile = carry_join(env, before, sum);
    if (SCAN_HAS_TOTAL && chain_closes(link))
        scan_close(env, link->before_tile);
}

#else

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

    before_strip.exists |= SCAN_HAS_INIT; /* Already true; this lets the compiler fold the tests. */
    AW_EACH(row, AW_ROWS) {
        carry_sum sum = strip_before_packet(env, strip, row, before_strip, packets);
        AW_EACH(k, AW_PACKET) {
            if (!aw_holds(strip, row, k))
                continue;
            const carry_t before = sum.value;
            sum = carry_then(env, sum, items[row][k]);
            items[row][k] = SCAN_IS_EXCLUSIVE ? before : sum.value;
        }
        /* With no items, the first packet stands for the last. */
        const bool holds_last = aw_index(strip, row, 0) + AW_PACKET >= link->length &&
                                (aw_holds(strip, row, 0) || aw_index(strip, row, 0) == 0);
        if (SCAN_HAS_TOTAL && holds_last)
            scan_close(env, sum);
    }
    AW_WRITE_STRIP(out, env, strip, items, &link->storage->stash.of_warp[aw_warp()]);
}

#endif
