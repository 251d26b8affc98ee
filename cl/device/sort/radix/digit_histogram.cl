/* The first phase of a onesweep sort: counts the digits of all passes in one read of the keys, and
 * finds which of them vary. Slots: keys.
 *
 * Lanes spread over RADIX_COPIES copies of each counter, to avoid bank conflicts. */
#pragma once

#include "key.cl"
#include "onesweep_state.cl"

enum { DIGIT_COUNTERS = RADIX_KEY_BITS / RADIX_DIGIT_BITS * RADIX_DIGITS };

typedef struct digit_storage {
    uint counts[DIGIT_COUNTERS][RADIX_COPIES];
    uint varying_digits;
} digit_storage;

AW_INLINE void digit_count_rows(const aw_env *env, local digit_storage *storage, ulong first,
                                uint rows, RADIX_BIT_PARAMETERS)
{
    radix_bits bits[AW_ROWS];
    AW_EACH(row, rows)
        bits[row] = radix_bits_of(keys_load(env, first + row * AW_GROUP_SIZE));
    AW_ROLLED
    for (uint pass = 0; pass < radix_pass_count(begin_bit, end_bit); pass++) {
        const radix_field field = radix_field_of(pass, begin_bit, end_bit);
        local uint *const own = &storage->counts[pass * RADIX_DIGITS][aw_lane() % RADIX_COPIES];
        AW_EACH(row, rows)
            aw_local_increment(own + radix_digit_of(bits[row], field) * RADIX_COPIES);
    }
}

/* Counts one of `shares` equal parts of the keys. */
AW_INLINE void digit_count_share(const aw_env *env, local digit_storage *storage, uint share,
                                 uint shares, ulong length, RADIX_BIT_PARAMETERS)
{
    enum { MANY = AW_ROWS < 32 ? AW_ROWS : 32, FEW = AW_DIVIDE_UP(MANY, 8) };
    if (aw_local_id() == 0)
        storage->varying_digits = 0;
    for (uint i = aw_local_id(); i < DIGIT_COUNTERS * RADIX_COPIES; i += AW_GROUP_SIZE)
        storage->counts[i / RADIX_COPIES][i % RADIX_COPIES] = 0;
    aw_group_sync(); /* The counters are zero. */
    const ulong each = AW_DIVIDE_UP(length, shares * AW_GROUP_SIZE) * AW_GROUP_SIZE;
    const ulong end = min((share + 1) * each, length);
    ulong next = share * each + aw_local_id();
    AW_ROLLED
    for (; next + (MANY - 1) * AW_GROUP_SIZE < end; next += MANY * AW_GROUP_SIZE)
        digit_count_rows(env, storage, next, MANY, begin_bit, end_bit);
    AW_ROLLED
    for (; next + (FEW - 1) * AW_GROUP_SIZE < end; next += FEW * AW_GROUP_SIZE)
        digit_count_rows(env, storage, next, FEW, begin_bit, end_bit);
    AW_ROLLED
    for (; next < end; next += AW_GROUP_SIZE)
        digit_count_rows(env, storage, next, 1, begin_bit, end_bit);
    aw_group_sync(); /* The counters are final. */
}

/* Adds the counts to the state. There is at least one key. */
AW_INLINE void digit_add_counts(const aw_env *env, local digit_storage *storage,
                                global onesweep_state *state, RADIX_BIT_PARAMETERS)
{
    const keys_t first_key = keys_load(env, 0);
    const uint counters = radix_pass_count(begin_bit, end_bit) * RADIX_DIGITS;
    for (uint i = aw_local_id(); i < counters; i += AW_GROUP_SIZE) {
        const uint pass = i / RADIX_DIGITS, digit = i % RADIX_DIGITS;
        uint total = 0;
        AW_EACH(copy, RADIX_COPIES)
            total += storage->counts[i][(copy + i) % RADIX_COPIES];
        if (total)
            radix_add(&state->histograms[pass][digit], (radix_count)total);
        if (total && digit != radix_digit(first_key, radix_field_of(pass, begin_bit, end_bit)))
            atomic_or(&storage->varying_digits, 1 << pass);
    }
    aw_group_sync(); /* All have noted the digits that vary. */
    if (aw_local_id() == 0)
        atomic_or(&state->varying_digits, storage->varying_digits);
}
