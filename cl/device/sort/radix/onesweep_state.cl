/* What the work-groups of a onesweep sort share, in words of the type `radix_count`. */
#pragma once

#include "bits.cl"

enum { RADIX_MAX_PASSES = 64 / RADIX_DIGIT_BITS };

/* It is zero before the sort. */
typedef struct onesweep_state {
    radix_count histograms[RADIX_MAX_PASSES][RADIX_DIGITS];
    uint tickets[RADIX_MAX_PASSES];
    uint varying_digits; /* A bit for each digit on which the keys do not all agree. */
} onesweep_state;

/* For each digit a tile posts one word: its own count, and later the inclusive prefix, with a tag
 * in the top two bits that says which. Each pass uses the two tags that the one before did not, so
 * the posts are zeroed only once. */
#define ONESWEEP_TAG_SHIFT (8 * sizeof(radix_count) - 2)

AW_INLINE radix_count onesweep_tag(uint pass, bool is_inclusive)
{
    return (radix_count)(2 * pass + 1 + is_inclusive) << ONESWEEP_TAG_SHIFT;
}

#if RADIX_COUNTS_ARE_WIDE
#define radix_peek aw_peek64
#define radix_post aw_post64
#define radix_add atom_add
#else
#define radix_peek aw_peek32
#define radix_post aw_post32
#define radix_add atomic_add
#endif

/* The place of the first key of `tile` with this digit. `posts` is the digit's post in tile 0.
 * It reads eight predecessors at once, to overlap the latency of the loads. */
AW_INLINE radix_count onesweep_look_back(global radix_count *posts, uint tile, uint pass)
{
    enum { BATCH = 8 };
    const radix_count count_mask = ((radix_count)1 << ONESWEEP_TAG_SHIFT) - 1;
    radix_count sum = 0;
    for (;;) {
        radix_count seen[BATCH];
        AW_EACH(k, BATCH)
            seen[k] = radix_peek(posts + (size_t)sub_sat(tile, k + 1) * RADIX_DIGITS);
        AW_EACH(k, BATCH) {
            const radix_count count = seen[k] & count_mask, tag = seen[k] - count;
            if (tag == onesweep_tag(pass, true))
                return sum + count;
            if (tag != onesweep_tag(pass, false)) {
                aw_pause();
                break;
            }
            sum += count;
            tile--;
        }
    }
}
