/* A scan that starts again with each run of equal keys. Slots: in for the keys, values, out, op,
 * equal, and init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies. */
#include "sums.cl"

AW_STAGED_ROW_TYPE(aw_staged_row, out);

typedef union scan_row {
    runs_fetched fetched;
    aw_staged_row out;
} scan_row;

typedef struct chain_stash {
    scan_row of_warp[AW_WARPS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_none();
}

/* The sum of its run before this lane's packet in `row`; unspecified before the very first item. */
AW_INLINE values_t scan_before_packet(const aw_env *env, uint row, values_t before_strip,
                                      const runs_sums *sums)
{
    const bool began_earlier = aw_place(row, 0) <= sums->first_headed;
    values_t sum = before_strip;
    if (!neighbour_is_outside_strip(row, 0))
        sum = runs_add(env, sum, sums->before[row], !began_earlier);
    return sum;
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local scan_row *const staged = &link->storage->stash.of_warp[aw_warp()];
    neighbour_strip keys;
    runs_fetch_keys(env, strip, &keys);
    values_t values[AW_ROWS][AW_PACKET];
    /* Keys much narrower than their values leave registers to load both at once. */
    const bool loads_early = sizeof(values_t) >= 2 * max((uint)sizeof(in_t), 4U);
    if (loads_early)
        runs_fetch_values(env, strip, values);
    AW_ARRANGE_STRIP(in, keys.items, &staged->fetched.keys);
    strip_marks heads;
    runs_find_heads(env, &link->storage->lanes, strip, &keys, &heads);
    runs_mark_empty_places(strip, &heads);
    if (!loads_early)
        runs_fetch_values(env, strip, values);
    AW_ARRANGE_STRIP(values, values, &staged->fetched.values);
#if SCAN_HAS_INIT
    const values_t init = init_load(env, 0);
    AW_EACH_HELD(strip, row, k)
        values[row][k] = runs_add(env, init, values[row][k], !marks_has(&heads, row, k));
    marks_seal(&heads);
#endif
    runs_sums sums;
    runs_sum_strip(env, &link->storage->lanes, &heads, values, &sums);
    chain_post(env, link, strip, (carry_t){sums.first_headed != RUNS_NO_HEAD, sums.at_end});
    const values_t before_strip = chain_prefix(env, link).value.s1;
    if (!link->emits)
        return;

    marks_seal(&heads);
    AW_EACH(row, AW_ROWS) {
        values_t sum = scan_before_packet(env, row, before_strip, &sums);
        AW_EACH(k, AW_PACKET) {
            const values_t before = sum;
            sum = runs_add(env, sum, values[row][k], marks_has(&heads, row, k));
#if SCAN_IS_EXCLUSIVE
            values[row][k] = before;
            if (marks_has(&heads, row, k))
                values[row][k] = init;
#else
            values[row][k] = sum;
#endif
        }
    }
    if (!strip.is_whole)
        strip.count = aw_opaque(strip.count);
    AW_WRITE_STRIP(out, env, strip, values, &staged->out);
}
