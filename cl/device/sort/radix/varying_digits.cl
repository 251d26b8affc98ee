/* Adds the digits on which the keys do not all agree to `found`. It stops once too few are left for
 * any pass to be spared, so of most inputs it reads only a tile a work-group. Slots: keys, length.
 */
#include "schedule.cl"

AW_INLINE uint varying_in_strip(const aw_env *env, aw_strip strip, radix_bits first,
                                RADIX_BIT_PARAMETERS)
{
    keys_t keys[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(keys, env, strip, keys);
    radix_bits changes = 0;
    AW_EACH_HELD(strip, row, k)
        changes |= radix_bits_of(keys[row][k]) ^ first;
    uint digits = 0;
    for (uint pass = 0; pass < radix_pass_count(begin_bit, end_bit); pass++)
        digits |= (radix_digit_of(changes, radix_field_of(pass, begin_bit, end_bit)) != 0) << pass;
    return digits;
}

AW_KERNEL void radix_find_varying_digits(AW_BINDINGS, RADIX_BIT_PARAMETERS, global uint *found)
{
    AW_OPEN_ENVIRONMENT(env);
    local uint shared;
    const ulong length = length_load(env, 0);
    if (length == 0)
        return;
    const radix_bits first = radix_bits_of(keys_load(env, 0));
    if (aw_local_id() == 0)
        shared = 0;
    const aw_chunk chunk = aw_own_chunk(length);
    uint known = 0;
    for (ulong tile = chunk.begin;
         tile < chunk.end && popcount(known) + 1 < radix_pass_count(begin_bit, end_bit); tile++) {
        const uint own =
            varying_in_strip(env, aw_strip_of(tile, length), first, begin_bit, end_bit);
        aw_group_sync(); /* All have read the shared digits, or they are zero. */
        if (own & ~known)
            atomic_or(&shared, own);
        aw_group_sync(); /* All have added theirs. */
        known = shared;
    }
    if (aw_local_id() == 0)
        atomic_or(found, known);
}
