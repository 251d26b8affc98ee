/* What a histogram sums for each sample, and how. A `cell_t` is a sum in private or local memory,
 * and a `total_t` one in global memory; they differ only for counts. Zero bits are an empty sum. */
#pragma once

#include "fixed_point.cl"
#include "i128.cl"

#define CELLS_COUNT 0
#define CELLS_WHOLE 1 /* Integer weights, in 64 or 128 bits. */
#define CELLS_FLOAT 2 /* Float weights, in f64 and in any order. */
#define CELLS_PEAK 3  /* The two passes of fixed_point.cl; the second has the slot `peaks`. */
#define CELLS_FIXED 4

#define CELLS_ARE_I128 (CELLS_KIND == CELLS_WHOLE && TOTAL_BYTES == 16)

#if CELLS_KIND == CELLS_FLOAT
#include <anywarp/port/atomics.cl>
#endif

AW_INLINE cell_t cell_of(const aw_env *env, weights_t weight, uint bin)
{
#if CELLS_KIND == CELLS_PEAK
    return fixed_code(weight);
#elif CELLS_KIND == CELLS_FIXED && TOTAL_BYTES == 8
    return fixed_one_word(weight, peaks_load(env, bin), fixed_fraction_bits(in_length(env)));
#elif CELLS_KIND == CELLS_FIXED
    return fixed_two_words(weight, peaks_load(env, bin), fixed_fraction_bits(in_length(env)));
#elif CELLS_ARE_I128
    return I128_FROM(weight);
#else
    return weight;
#endif
}

AW_INLINE cell_t cell_join(cell_t a, cell_t b)
{
#if CELLS_ARE_I128
    return i128_add(a, b);
#else
    return CELLS_KIND == CELLS_PEAK ? max(a, b) : a + b;
#endif
}

AW_INLINE bool cell_is_empty(cell_t cell)
{
#if TOTAL_BYTES == 16
    return (cell.x | cell.y) == 0;
#else
    return cell == 0;
#endif
}

enum {
    TOTAL_WORDS = TOTAL_BYTES / sizeof(uint),
    /* Fixed point in 16 bytes is two integers, with no carry between them. */
    TOTAL_INTEGER_WORDS = CELLS_KIND == CELLS_FIXED ? 2 : TOTAL_WORDS
};

/* clang-format off */

/* A wide sum needs no wide atomics: whoever wraps a word carries into the next. This leaves what
 * the top word `held`, and its `addend`. */
#define CELLS_ADD_WORDS(space, sum, value) \
    const union { total_t whole; uint words[TOTAL_WORDS]; } split = {value}; \
    uint held = 0, addend = 0; \
    bool carries = false; \
    AW_EACH(w, TOTAL_WORDS) { \
        carries &= w % TOTAL_INTEGER_WORDS != 0; \
        addend = split.words[w] + carries; \
        if (w == 0 || addend) { \
            held = atomic_add((space uint *)sum + w, addend); \
            carries = held + addend < addend; \
        } \
    }

/* clang-format on */

AW_INLINE void cell_add(local cell_t *sum, cell_t cell)
{
#if AW_GROUP_SIZE == 1
    *sum = cell_join(*sum, cell);
#elif CELLS_KIND == CELLS_PEAK
    atomic_max(sum, cell);
#elif CELLS_KIND == CELLS_FLOAT
    aw_local_atomic_add_f64(sum, cell);
#elif CELLS_KIND == CELLS_COUNT
    atomic_add(sum, cell);
#else
    CELLS_ADD_WORDS(local, sum, cell)
#endif
}

/* Where counts are added to what the caller's bins hold, TOTAL_TOP_WORD is that of the largest bin,
 * and the slot `full_bin` is a fault site. */
AW_INLINE void total_add(const aw_env *env, global total_t *sum, total_t total)
{
#if CELLS_KIND == CELLS_PEAK
    atomic_max(sum, total);
#elif CELLS_KIND == CELLS_FLOAT
    aw_atomic_add_f64(sum, total);
#else
    CELLS_ADD_WORDS(global, sum, total)
#ifdef TOTAL_TOP_WORD
    if (addend > (uint)TOTAL_TOP_WORD - held)
        aw_fault(env, full_bin_load(env, 0));
#endif
#endif
}
