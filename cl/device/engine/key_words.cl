/* Keys of any type as words: a uint, a ulong, or a vector of ulong whose first is the weightiest.
 * Equal keys have equal words, and words rise as keys do in a sort. The host writes the functions
 * that pack and unpack them; see src/primitives/engine/key_words.h. */
#pragma once

#include "scramble.cl"

/* The `width` bits that stand for a scalar whose own are `raw`. `infinity` is the bits of a float's
 * infinity, and 0 for a signed integer. Every NaN becomes the quiet one, or if `descending`, 0. */
AW_INLINE ulong aw_rising_bits(ulong raw, uint width, ulong infinity, bool descending)
{
    const ulong sign = 1UL << (width - 1), all = sign | (sign - 1), magnitude = raw & (sign - 1);
    if (!infinity)
        return (raw ^ sign) & all;
    if (magnitude > infinity)
        return descending ? 0 : sign | infinity | infinity >> 1;
    return raw > sign ? raw ^ all : raw | sign; /* -0 is not above the sign bit, so becomes +0. */
}

/* Its inverse, in the low `width` bits. */
AW_INLINE ulong aw_raw_bits(ulong rising, uint width, ulong infinity)
{
    const ulong sign = 1UL << (width - 1);
    return !infinity || rising & sign ? rising ^ sign : ~rising;
}

/* These take words of any of the types:
 *
 *   aw_same_words(a, b), aw_words_below(a, b)
 *   aw_scramble(words), aw_unscramble(words)    a one-to-one hash, and its inverse
 *   aw_top_bits(words)                          the weightiest 32, which a hash has mixed well
 */
#define AW_ON_WORDS AW_INLINE __attribute__((overloadable))

/* clang-format off */

#define AW_DEFINE_ONE_WORD(word, bits) \
    AW_ON_WORDS bool aw_same_words(word a, word b) { return a == b; } \
    AW_ON_WORDS bool aw_words_below(word a, word b) { return a < b; } \
    AW_ON_WORDS word aw_scramble(word a) { return aw_scramble##bits(a); } \
    AW_ON_WORDS word aw_unscramble(word a) { return aw_unscramble##bits(a); } \
    AW_ON_WORDS uint aw_top_bits(word a) { return a >> (bits - 32); }

/* The hash changes only the first word, by a digest of the others. */
#define AW_DEFINE_WORDS(count) \
    typedef union { ulong##count all; ulong each[count]; } aw_words##count; \
    AW_ON_WORDS bool aw_same_words(ulong##count a, ulong##count b) \
    { \
        const aw_words##count changes = {a ^ b}; \
        ulong any_change = 0; \
        AW_EACH(w, count) any_change |= changes.each[w]; \
        return !any_change; \
    } \
    AW_ON_WORDS bool aw_words_below(ulong##count a, ulong##count b) \
    { \
        const aw_words##count x = {a}, y = {b}; \
        bool is_below = false, is_tied = true; \
        AW_EACH(w, count) { \
            is_below |= is_tied & (x.each[w] < y.each[w]); \
            is_tied &= x.each[w] == y.each[w]; \
        } \
        return is_below; \
    } \
    AW_ON_WORDS ulong aw_digest_of_rest(ulong##count a) \
    { \
        const aw_words##count words = {a}; \
        ulong digest = 0; \
        AW_EACH(w, count - 1) digest = aw_scramble64(digest + words.each[w + 1]); \
        return digest; \
    } \
    AW_ON_WORDS ulong##count aw_scramble(ulong##count a) \
    { \
        a.s0 = aw_scramble64(a.s0 ^ aw_digest_of_rest(a)); \
        return a; \
    } \
    AW_ON_WORDS ulong##count aw_unscramble(ulong##count a) \
    { \
        a.s0 = aw_unscramble64(a.s0) ^ aw_digest_of_rest(a); \
        return a; \
    } \
    AW_ON_WORDS uint aw_top_bits(ulong##count a) { return a.s0 >> 32; }

AW_DEFINE_ONE_WORD(uint, 32)
AW_DEFINE_ONE_WORD(ulong, 64)
AW_DEFINE_WORDS(2)
AW_DEFINE_WORDS(4)
AW_DEFINE_WORDS(8)
AW_DEFINE_WORDS(16)

/* clang-format on */
