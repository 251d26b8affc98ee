/* What a histogram sums for each sample, and how. A `cell_t` is a sum in private or local memory,
 * and a `total_t` one in global memory; they differ only for counts. Zero bits are an empty sum. */
#pragma once

#include "fixed_point.cl"

#define CELLS_COUNT 0
#define CELLS_WRAP 1  /* Integer weights. */
#define CELLS_FLOAT 2 /* Float weights, in any order. */
#define CELLS_PEAK 3  /* The two passes of fixed_point.cl; the second has the slot `peaks`. */
#define CELLS_FIXED 4

#if CELLS_KIND == CELLS_FLOAT
#include <anywarp/port/atomics.cl>
#endif

AW_INLINE cell_t cell_of(const aw_env *env, weights_t weight, uint bin)
{
#if CELLS_KIND == CELLS_PEAK
    return fixed_code(weight);
#elif CELLS_KIND == CELLS_FIXED
    return fixed_from_real(weight, peaks_load(env, bin), fixed_fraction_bits(in_length(env)));
#else
    return weight;
#endif
}

AW_INLINE cell_t cell_join(cell_t a, cell_t b)
{
    return CELLS_KIND == CELLS_PEAK ? max(a, b) : a + b;
}

AW_INLINE bool cell_is_empty(cell_t cell)
{
#if CELLS_KIND == CELLS_FIXED && TOTAL_BYTES == 16
    return (cell.x | cell.y) == 0;
#else
    return cell == 0;
#endif
}

/* clang-format off */

/* A 64-bit sum needs no 64-bit atomics: whoever wraps the low word carries into the high one. */
#define CELLS_ADD_WORDS(space, sum, value) \
    const union { total_t whole; uint words[TOTAL_BYTES / sizeof(uint)]; } split = {value}; \
    AW_EACH(pair, TOTAL_BYTES / sizeof(ulong)) { \
        space uint *const words = (space uint *)sum + 2 * pair; \
        const uint low = split.words[2 * pair]; \
        const uint high = split.words[2 * pair + 1] + (atomic_add(words, low) + low < low); \
        if (high) \
            atomic_add(words + 1, high); \
    }

/* clang-format on */

AW_INLINE void cell_add(local cell_t *sum, cell_t cell)
{
#if AW_GROUP_SIZE == 1
    *sum = cell_join(*sum, cell);
#elif CELLS_KIND == CELLS_PEAK
    atomic_max(sum, cell);
#elif CELLS_KIND == CELLS_FLOAT && TOTAL_BYTES == 4
    aw_local_atomic_add_f32(sum, cell);
#elif CELLS_KIND == CELLS_FLOAT
    aw_local_atomic_add_f64(sum, cell);
#elif CELLS_KIND == CELLS_COUNT || TOTAL_BYTES == 4
    atomic_add(sum, cell);
#else
    CELLS_ADD_WORDS(local, sum, cell)
#endif
}

AW_INLINE void total_add(global total_t *sum, total_t total)
{
#if CELLS_KIND == CELLS_PEAK
    atomic_max(sum, total);
#elif CELLS_KIND == CELLS_FLOAT && TOTAL_BYTES == 4
    aw_atomic_add_f32(sum, total);
#elif CELLS_KIND == CELLS_FLOAT
    aw_atomic_add_f64(sum, total);
#elif TOTAL_BYTES == 4
    atomic_add(sum, total);
#else
    CELLS_ADD_WORDS(global, sum, total)
#endif
}
