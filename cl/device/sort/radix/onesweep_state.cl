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
 *
 * The whole work-group waits for this. So it reads eight predecessors at once, to overlap the
 * latency of the loads, and adds them up without a branch. Less the tag of a count, a post is below
 * `inclusive` if it is one, below twice that if it is a prefix, and otherwise not there yet. */
AW_INLINE radix_count onesweep_look_back(global radix_count *posts, uint tile, uint pass)
{
    enum { BATCH = 8 };
    const radix_count inclusive = (radix_count)1 << ONESWEEP_TAG_SHIFT;
    radix_count sum = 0;
    for (;;) {
        global radix_count *const last = posts + (size_t)tile * RADIX_DIGITS;
        radix_count seen[BATCH];
        AW_EACH(k, BATCH)
            seen[k] = k < tile ? radix_peek(last - (k + 1) * RADIX_DIGITS) : 0;
        const uint before = tile;
        bool goes_on = true;
        AW_EACH(k, BATCH) {
            const radix_count post = seen[k] - onesweep_tag(pass, false);
            sum += goes_on & (post < 2 * inclusive) ? post : 0;
            goes_on &= post < inclusive;
            tile -= goes_on;
        }
        if (sum >= inclusive)
            return sum - inclusive;
        if (tile == before)
            aw_pause();
    }
}
