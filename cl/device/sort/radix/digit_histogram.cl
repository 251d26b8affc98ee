/* The first kernel of a onesweep sort: counts the digits of all RADIX_PASSES passes in one read of
 * the keys, finds which of them vary, and zeroes the tiles' posts. Slots: keys, length.
 *
 * Lanes spread over RADIX_COPIES copies of each counter, to avoid bank conflicts. */
#include "key.cl"
#include "onesweep_state.cl"

#define RADIX_COUNTERS (RADIX_PASSES * RADIX_DIGITS)

AW_INLINE void radix_count_all_digits(const aw_env *env, aw_strip strip,
                                      local uint (*counts)[RADIX_COPIES], RADIX_BIT_PARAMETERS)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    AW_EACH_HELD(strip, row, k)
        AW_EACH(pass, RADIX_PASSES) {
            const uint digit = radix_digit(keys[row][k], radix_field_of(pass, begin_bit, end_bit));
            aw_local_increment(&counts[pass * RADIX_DIGITS + digit][aw_lane() % RADIX_COPIES]);
        }
}

AW_KERNEL void radix_digit_histogram(AW_BINDINGS, RADIX_BIT_PARAMETERS,
                                     global onesweep_state *state, global radix_count *posts,
                                     uint pass_tile_items)
{
    AW_OPEN_ENVIRONMENT(env);
    local uint counts[RADIX_COUNTERS][RADIX_COPIES], varying_digits;
    const ulong length = length_load(env, 0);
    if (length == 0)
        return;
    const keys_t first_key = keys_load(env, 0);
    if (aw_local_id() == 0)
        varying_digits = 0;
    for (uint i = aw_local_id(); i < RADIX_COUNTERS * RADIX_COPIES; i += AW_GROUP_SIZE)
        counts[i / RADIX_COPIES][i % RADIX_COPIES] = 0;
    const ulong post_count = AW_DIVIDE_UP(length, pass_tile_items) * RADIX_DIGITS;
    for (ulong i = get_global_id(0); i < post_count; i += get_global_size(0))
        posts[i] = 0;
    aw_group_sync(); /* The counters are zero. */

    for (ulong tile = get_group_id(0); tile < aw_tile_count(length); tile += get_num_groups(0)) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, radix_count_all_digits(env, strip, counts, begin_bit, end_bit));
    }
    aw_group_sync(); /* The counters are final. */

    for (uint i = aw_local_id(); i < RADIX_COUNTERS; i += AW_GROUP_SIZE) {
        const uint pass = i / RADIX_DIGITS, digit = i % RADIX_DIGITS;
        uint total = 0;
        AW_EACH(copy, RADIX_COPIES)
            total += counts[i][(copy + i) % RADIX_COPIES];
        if (total)
            radix_add(&state->histograms[pass][digit], (radix_count)total);
        if (total && digit != radix_digit(first_key, radix_field_of(pass, begin_bit, end_bit)))
            atomic_or(&varying_digits, 1 << pass);
    }
    aw_group_sync(); /* All have noted the digits that vary. */
    if (aw_local_id() == 0)
        atomic_or(&state->varying_digits, varying_digits);
}
