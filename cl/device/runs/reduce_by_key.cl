/* One sum for each run of equal keys. Slots: in and out for the keys, values, values_out, count, op
 * and equal. A run's key is written by the warp that holds its head, and its sum by the warp that
 * holds the next head.
 *
 * A warp packs the keys and sums of its runs in local memory while it waits for earlier tiles, so
 * that only the copies to the outputs follow the wait.
 */
#include "sums.cl"

AW_STAGED_TYPE(aw_staged_key, in_t);
AW_STAGED_TYPE(aw_staged_value, values_t);

/* What a warp packs for each head: its key, and the sum of the run that it ends. */
typedef struct reduce_packed {
    aw_staged_key keys[AW_STRIP_ITEMS];
    aw_staged_value ended[AW_STRIP_ITEMS];
} reduce_packed;

typedef struct chain_stash {
    union {
        runs_fetched fetched;
        reduce_packed packed;
    } of_warp[AW_WARPS];
} chain_stash;

#define CHAIN_PREFETCHES true
#include <anywarp/device/engine/chain.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_none();
}

/* Packs, for each head, the sum of the run before it. The first lacks what earlier strips hold. */
AW_INLINE void reduce_pack_sums(const aw_env *env, const strip_marks *heads,
                                const uint ranks[AW_ROWS], values_t values[AW_ROWS][AW_PACKET],
                                const runs_sums *sums, local aw_staged_value *ended)
{
    AW_EACH(row, AW_ROWS) {
        local aw_staged_value *next = ended + ranks[row];
        values_t sum = sums->before[row];
        AW_EACH(k, AW_PACKET) {
            const bool is_head = marks_has(heads, row, k);
            MARKS_APPEND(next, sum, is_head);
            sum = runs_add(env, sum, values[row][k], is_head || neighbour_is_outside_strip(row, k));
        }
    }
}

/* Writes the sum of the last run of `whole`. */
AW_INLINE void reduce_end_run(const aw_env *env, carry_t whole)
{
    if (whole.s0 <= values_out_length(env))
        values_out_store(env, whole.s0 - 1, whole.s1);
}

/* Writes the count. A partial last strip has a false head after its last item, which has ended the
 * last run and is not counted. After a whole one, the last run is ended here. */
AW_INLINE void reduce_close(const aw_env *env, carry_t runs, ulong length)
{
    runs.s0 = length > 0 ? runs.s0 - (length % AW_STRIP_ITEMS != 0) : 0;
    count_store(env, 0, runs.s0);
    MARKS_CHECK_ROOM(out, env, runs.s0);
    MARKS_CHECK_ROOM(values_out, env, runs.s0);
    if (length > 0 && length % AW_STRIP_ITEMS == 0)
        reduce_end_run(env, runs);
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local aw_lanes *const lanes = &link->storage->lanes;
    local runs_fetched *const fetched = &link->storage->stash.of_warp[aw_warp()].fetched;
    neighbour_strip keys;
    values_t values[AW_ROWS][AW_PACKET];
    runs_fetch_keys(env, strip, &keys);
    runs_fetch_values(env, strip, values);
    AW_ARRANGE_STRIP(in, keys.items, &fetched->keys);
    strip_marks heads;
    runs_find_heads(env, lanes, strip, &keys, &heads);
    const uint count = marks_count(lanes, &heads);
    const uint ends = count + (strip.count % AW_STRIP_ITEMS != 0);
    runs_mark_empty_places(strip, &heads);
    AW_ARRANGE_STRIP(values, values, &fetched->values);
    runs_sums sums;
    runs_sum_strip(env, lanes, &heads, values, &sums);
    const carry_t own = {ends, sums.at_end};
    chain_post(env, link, strip, own);

    local reduce_packed *const packed = &link->storage->stash.of_warp[aw_warp()].packed;
    if (link->emits) {
        uint ranks[AW_ROWS];
        marks_seal(&heads);
        marks_rank(lanes, &heads, ranks);
        MARKS_PACK(&heads, ranks, packed->keys, keys.items[row][k]);
        reduce_pack_sums(env, &heads, ranks, values, &sums, packed->ended);
    }
    const carry_sum before = chain_prefix(env, link);
    if (!link->emits)
        return;

    const ulong first = before.exists ? before.value.s0 : 0;
    AW_WRITE_STAGED(out, env, first, count, packed->keys);
    AW_WRITE_STAGED(values_out, env, first, sub_sat(ends, 1U), packed->ended + 1);
    if (aw_lane() == 0 && ends > 0 && before.exists) {
        carry_t earlier = before.value;
        if (!marks_has(&heads, 0, 0))
            earlier.s1 = op_apply(env, earlier.s1, packed->ended[0]);
        reduce_end_run(env, earlier);
    }
    if (chain_closes(link)) {
        carry_t total = own;
        if (strip.count == 0)
            total = before.value;
        if (strip.count > 0 && before.exists)
            total = carry_op(env, before.value, own);
        reduce_close(env, total, link->length);
    }
    aw_warp_sync(); /* Every lane's reads of `packed` come before the next tile's writes. */
}
