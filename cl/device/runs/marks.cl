/* One bit for each item of a strip, and moving the marked items together: a warp packs them in
 * local memory, and then writes them side by side. Packets have at most 16 items. */
#pragma once

#include <anywarp/device/tile.cl>

#define AW_NAME marks
#define AW_TYPE uint
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/warp.cl>

enum {
    MARKS_ROWS_A_WORD = 32 / AW_PACKET,
    /* The counts of several rows share a word, and so one scan. */
    MARKS_COUNT_BITS = AW_ROW_ITEMS < 256 ? 8 : 16,
    MARKS_COUNTS_A_WORD = 32 / MARKS_COUNT_BITS
};

/* Those of one lane. */
typedef struct strip_marks {
    uint words[AW_DIVIDE_UP(AW_ROWS, MARKS_ROWS_A_WORD)];
} strip_marks;

AW_INLINE void marks_set(strip_marks *marks, uint row, uint k, bool is_marked)
{
    marks->words[row / MARKS_ROWS_A_WORD] |= (uint)is_marked
                                             << (row % MARKS_ROWS_A_WORD * AW_PACKET + k);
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

/* Sets `ranks` to the number of marks before each of this lane's packets, and returns the strip's.
 */
AW_INLINE uint marks_rank(local aw_lanes *lanes, const strip_marks *marks, uint ranks[AW_ROWS])
{
    const uint mask = (1U << MARKS_COUNT_BITS) - 1;
    uint total = 0;
    AW_EACH(word, AW_DIVIDE_UP(AW_ROWS, MARKS_COUNTS_A_WORD)) {
        const uint first_row = word * MARKS_COUNTS_A_WORD;
        uint own = 0;
        AW_EACH(r, MARKS_COUNTS_A_WORD)
            if (first_row + r < AW_ROWS)
                own += popcount(marks_of_packet(marks, first_row + r)) << r * MARKS_COUNT_BITS;
        const uint inclusive = marks_warp_inclusive_scan(lanes, own, AW_LANES);
        const uint whole_rows = aw_shuffle(lanes, inclusive, AW_LANES - 1);
        AW_EACH(r, MARKS_COUNTS_A_WORD)
            if (first_row + r < AW_ROWS) {
                ranks[first_row + r] = total + ((inclusive - own) >> r * MARKS_COUNT_BITS & mask);
                total += whole_rows >> r * MARKS_COUNT_BITS & mask;
            }
    }
    return total;
}

/* clang-format off */

/* Packs `item`, an expression in `row` and `k`, for each mark. A lone lane overwrites what it does
 * not keep, and so has no branch to mispredict. */
#define MARKS_PACK(marks, ranks, packed, item) \
    AW_EACH(row, AW_ROWS) { \
        uint rank = ranks[row]; \
        AW_EACH(k, AW_PACKET) { \
            if (marks_has(marks, row, k) || AW_LANES == 1) \
                (packed)[rank] = item; \
            rank += marks_has(marks, row, k); \
        } \
    }

/* The warp writes `item`, an expression in `i`, to index `first` + `i` of `slot` for each `i` below
 * `count` that there is room for. Starting before the first item aligns every store. */
#define MARKS_WRITE(slot, env, first, count, item) \
    { \
        const int fitting = (int)min(sub_sat(slot##_length(env), (ulong)(first)), (ulong)(count)); \
        for (int i = (int)aw_lane() - (int)((first) % AW_LANES); i < fitting; i += AW_LANES) \
            if (i >= 0) \
                slot##_store(env, (first) + i, item); \
    }

/* Reports an output with no room for `total` items; see AWI_COUNTED_OUTPUT_SLOT(). */
#define MARKS_CHECK_ROOM(slot, env, total) \
    if ((total) > slot##_length(env)) \
        aw_fault(env, slot##_site_load(env, 0))

/* clang-format on */
