/* What a histogram sums for each sample, and how. A `cell_t` is a sum in private or local memory,
 * and a `total_t` one in global memory. Zero bits are an empty sum.
 *
 *   CELLS_KIND         Weights                    Cell          Total
 *   CELLS_COUNT        none                       u32           u32 or u64
 *   CELLS_WHOLE        integers                   i64 or i128   the same
 *   CELLS_FLOAT        floats, in any order       f32 or f64    f64
 *   CELLS_PEAK         floats, the first pass     u32           the same
 *   CELLS_FIXED        f32, the second pass       i64           i128
 *   CELLS_FIXED_PAIR   f64, the second pass       two i64       the same
 *
 * Cells are narrower than totals where they can be, to keep the table small and its atomics cheap.
 * The host gives a work-group too few items to wrap one. The two passes are those of
 * fixed_point.cl, and the second has the slot `peaks`.
 */
#pragma once

#include "fixed_point.cl"
#include "i128.cl"

#define CELLS_COUNT 0
#define CELLS_WHOLE 1
#define CELLS_FLOAT 2
#define CELLS_PEAK 3
#define CELLS_FIXED 4
#define CELLS_FIXED_PAIR 5

#define TOTALS_ARE_I128 (TOTAL_BYTES == 16 && CELLS_KIND != CELLS_FIXED_PAIR)

#define CELLS_ARE_F32 (CELLS_KIND == CELLS_FLOAT && CELL_BYTES == 4)

#if CELLS_KIND == CELLS_FLOAT
#include <anywarp/port/atomics.cl>
#endif

/* clang-format off */

/* A wide sum needs no wide atomics: whoever wraps a 32-bit word carries into the next. This leaves
 * the top word's `addend`, and unless that is zero, what the word `held` before. */
#define CELLS_ADD_WORDS(space, type, sum, value) \
    enum { WORDS = sizeof(type) / sizeof(uint) }; \
    const union { type whole; uint words[WORDS]; } split = {value}; \
    uint held = 0, addend = 0; \
    bool carries = false; \
    AW_EACH(w, WORDS) { \
        carries &= CELLS_KIND != CELLS_FIXED_PAIR || w % 2 != 0; \
        addend = split.words[w] + carries; \
        if (w == 0 || addend) { \
            held = atomic_add((space uint *)sum + w, addend); \
            carries = held + addend < addend; \
        } \
    }

/* clang-format on */

AW_INLINE total_t total_of(cell_t cell)
{
#if CELLS_KIND == CELLS_FIXED
    return I128_FROM((long)cell);
#else
    return cell;
#endif
}

AW_INLINE total_t total_join(total_t a, total_t b)
{
#if TOTALS_ARE_I128
    return i128_add(a, b);
#else
    return CELLS_KIND == CELLS_PEAK ? max(a, b) : a + b;
#endif
}

AW_INLINE bool total_is_empty(total_t total)
{
#if TOTAL_BYTES == 16
    return (total.x | total.y) == 0;
#else
    return total == 0;
#endif
}

/* Where counts are added to what the caller's bins hold, TOTAL_TOP_WORD is the top word of the
 * largest count that a bin can hold, and the slot `full_bin` is a fault site. */
AW_INLINE void total_add(const aw_env *env, global total_t *totals, uint bin, total_t total)
{
    global total_t *const sum = totals + bin;
#if CELLS_KIND == CELLS_PEAK
    atomic_max(sum, total);
#elif CELLS_KIND == CELLS_FLOAT
    aw_atomic_add_f64(sum, total);
#else
    CELLS_ADD_WORDS(global, total_t, sum, total)
#ifdef TOTAL_TOP_WORD
    if (addend > (uint)TOTAL_TOP_WORD - held)
        aw_fault_in(env, full_bin_load(env, 0), bin);
#endif
#endif
}

AW_INLINE cell_t cell_of(const aw_env *env, weights_t weight, uint bin)
{
#if CELLS_KIND == CELLS_PEAK
    return fixed_code(weight);
#elif CELLS_KIND == CELLS_FIXED || CELLS_KIND == CELLS_FIXED_PAIR
    return fixed_from_real(weight, peaks_load(env, bin), in_length(env));
#elif TOTALS_ARE_I128
    return I128_FROM(weight);
#else
    return weight;
#endif
}

AW_INLINE cell_t cell_join(cell_t a, cell_t b)
{
#if CELL_BYTES == TOTAL_BYTES
    return total_join(a, b);
#else
    return a + b;
#endif
}

AW_INLINE bool cell_is_empty(cell_t cell)
{
    return total_is_empty(total_of(cell));
}

AW_INLINE void cell_add(local cell_t *sum, cell_t cell)
{
#if AW_GROUP_SIZE == 1
    *sum = cell_join(*sum, cell);
#elif CELLS_KIND == CELLS_PEAK
    atomic_max(sum, cell);
#elif CELLS_ARE_F32
    aw_local_atomic_add_f32(sum, cell);
#elif CELLS_KIND == CELLS_FLOAT
    aw_local_atomic_add_f64(sum, cell);
#elif CELLS_KIND == CELLS_COUNT
    atomic_add(sum, cell);
#else
    CELLS_ADD_WORDS(local, cell_t, sum, cell)
#endif
}
