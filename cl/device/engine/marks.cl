/* One bit for each item of a strip, and moving the marked items together: a warp packs them in
 * local memory, and then writes them side by side. Packets have at most 16 items. */
#pragma once

#include "strip_count.cl"
#include "write.cl"

enum { MARKS_ROWS_A_WORD = 32 / AW_PACKET, MARKS_WORDS = AW_DIVIDE_UP(AW_ROWS, MARKS_ROWS_A_WORD) };

/* The marks of the items that one lane holds. */
typedef struct strip_marks {
    uint words[MARKS_WORDS];
} strip_marks;

AW_INLINE void marks_set_packet(strip_marks *marks, uint row, uint bits)
{
    marks->words[row / MARKS_ROWS_A_WORD] |= bits << row % MARKS_ROWS_A_WORD * AW_PACKET;
}

AW_INLINE void marks_set(strip_marks *marks, uint row, uint k, bool is_marked)
{
    marks_set_packet(marks, row, (uint)is_marked << k);
}

AW_INLINE uint marks_of_packet(const strip_marks *marks, uint row)
{
    const uint word = marks->words[row / MARKS_ROWS_A_WORD];
    return word >> row % MARKS_ROWS_A_WORD * AW_PACKET & (1U << AW_PACKET) - 1;
}

AW_INLINE bool marks_has(const strip_marks *marks, uint row, uint k)
{
    return marks_of_packet(marks, row) >> k & 1;
}

/* Call this between two passes over the marks. Otherwise the compiler keeps each extracted bit in a
 * register of its own from one pass to the next. */
AW_INLINE void marks_seal(strip_marks *marks)
{
    AW_EACH(word, MARKS_WORDS)
        marks->words[word] = aw_opaque(marks->words[word]);
}

/* How many marks the whole strip has. */
AW_INLINE uint marks_count(local aw_lanes *lanes, const strip_marks *marks)
{
    uint own = 0;
    AW_EACH(word, MARKS_WORDS)
        own += popcount(marks->words[word]);
    return aw_shuffle(lanes, strip_tally_warp_reduce(lanes, own, AW_LANES), 0);
}

/* Sets `ranks` to the number of marks before each of this lane's packets. */
AW_INLINE void marks_rank(local aw_lanes *lanes, const strip_marks *marks, uint ranks[AW_ROWS])
{
    AW_EACH(row, AW_ROWS)
        ranks[row] = popcount(marks_of_packet(marks, row));
    strip_count_up(lanes, ranks);
}

/* clang-format off */

/* A warp of one lane stores every item and advances only past marked ones, so has no branch to
 * mispredict. */
#define MARKS_APPEND(next, item, is_marked) \
    if (AW_LANES == 1) \
        *(next) = item, (next) += is_marked; \
    else if (is_marked) \
        *(next)++ = item

/* Packs `item`, an expression in `row` and `k`, for each mark. */
#define MARKS_PACK(marks, ranks, packed, item) \
    AW_EACH(row, AW_ROWS) { \
        __typeof__(&(packed)[0]) next = (packed) + ranks[row]; \
        AW_EACH(k, AW_PACKET) { MARKS_APPEND(next, item, marks_has(marks, row, k)); } \
    }

/* Reports an output with no room for `total` items; see AWI_COUNTED_OUTPUT_SLOT(). */
#define MARKS_CHECK_ROOM(slot, env, total) \
    if ((total) > slot##_length(env)) \
        aw_fault_against(env, slot##_site_load(env, 0), total, slot##_length(env))

/* clang-format on */
