/* Slots: in and out for the keys, values, values_out, count, op and equal.
 * A run's key is written by the warp that holds its head, and its sum by the one with the next. */
#include "sums.cl"

/* What one warp keeps of each head: its key, and the sum of the run that it ends. */
typedef struct reduce_heads {
    in_t keys[AW_STRIP_ITEMS];
    values_t ended[AW_STRIP_ITEMS];
} reduce_heads;

typedef struct chain_stash {
    reduce_heads of_warp[AW_WARPS];
} chain_stash;

#include <anywarp/device/chain.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_none();
}

/* Replaces each value with the sum of those before it, in the sense of runs_sums. */
AW_INLINE void reduce_sum_before(const aw_env *env, aw_strip strip, const strip_marks *heads,
                                 const runs_sums *sums, values_t values[AW_ROWS][AW_PACKET])
{
    AW_EACH(row, AW_ROWS) {
        values_t sum = sums->before[row];
        AW_EACH(k, AW_PACKET) {
            const values_t value = values[row][k];
            values[row][k] = sum;
            if (aw_holds(strip, row, k))
                sum = runs_add(env, sum, value, marks_has(heads, row, k) || aw_place(row, k) == 0);
        }
    }
}

/* Writes the sum of the last run of `whole`. */
AW_INLINE void reduce_end_run(const aw_env *env, carry_t whole)
{
    if (whole.s0 <= values_out_length(env))
        values_out_store(env, whole.s0 - 1, whole.s1);
}

AW_INLINE void reduce_close(const aw_env *env, carry_sum total)
{
    const ulong count = total.exists ? total.value.s0 : 0;
    count_store(env, 0, count);
    MARKS_CHECK_ROOM(out, env, count);
    MARKS_CHECK_ROOM(values_out, env, count);
    if (total.exists)
        reduce_end_run(env, total.value);
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local aw_lanes *const lanes = &link->storage->lanes;
    local reduce_heads *const packed = &link->storage->stash.of_warp[aw_warp()];
    neighbour_strip keys;
    values_t values[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(values, env, strip, values);
    neighbour_load(env, strip, &keys);

    const strip_marks heads = runs_find_heads(env, strip, &keys);
    const uint count = marks_count(lanes, &heads);
    runs_sums sums;
    runs_sum_strip(env, lanes, strip, &heads, values, &sums);
    const carry_t own = {count, sums.at_end};
    chain_post(env, link, strip, own);

    if (link->emits) {
        uint ranks[AW_ROWS];
        marks_rank(lanes, &heads, ranks);
        reduce_sum_before(env, strip, &heads, &sums, values);
        MARKS_PACK(&heads, ranks, packed->keys, keys.items[row][k]);
        MARKS_PACK(&heads, ranks, packed->ended, values[row][k]);
    }
    const carry_sum before = chain_prefix(env, link);
    if (!link->emits)
        return;

    const ulong first = before.exists ? before.value.s0 : 0;
    MARKS_WRITE(out, env, first, count, packed->keys[i]);
    MARKS_WRITE(values_out, env, first, sub_sat(count, 1U), packed->ended[i + 1]);
    if (aw_lane() == 0 && count > 0 && before.exists) {
        carry_t earlier = before.value;
        if (!marks_has(&heads, 0, 0))
            earlier.s1 = op_apply(env, earlier.s1, packed->ended[0]);
        reduce_end_run(env, earlier);
    }
    if (chain_closes(link))
        reduce_close(env, carry_join(env, before, (carry_sum){own, strip.count > 0}));
}
