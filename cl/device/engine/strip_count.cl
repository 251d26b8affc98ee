/* Counting items within one warp's strip. */
#pragma once

#include "tile.cl"

#define AW_NAME strip_tally
#define AW_TYPE uint
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/warp.cl>

/* A row's count fits in 8 or 16 bits, so several rows are packed into each warp scan. */
#define STRIP_COUNT_BITS (AW_ROW_ITEMS < 256 ? 8 : 16)
#define STRIP_COUNTS_A_WORD (32 / STRIP_COUNT_BITS)

/* An exclusive sum across the strip, in place, of one count for each of this lane's packets. */
AW_INLINE void strip_count_up(local aw_lanes *lanes, uint counts[AW_ROWS])
{
    const uint mask = (1U << STRIP_COUNT_BITS) - 1;
    uint earlier_rows = 0;
    AW_EACH(word, AW_DIVIDE_UP(AW_ROWS, STRIP_COUNTS_A_WORD)) {
        uint *const batch = counts + word * STRIP_COUNTS_A_WORD;
        const uint rows = AW_ROWS - word * STRIP_COUNTS_A_WORD;
        uint own = 0;
        AW_EACH(k, STRIP_COUNTS_A_WORD)
            if (k < rows)
                own += batch[k] << k * STRIP_COUNT_BITS;
        const uint inclusive = strip_tally_warp_inclusive_scan(lanes, own, AW_LANES);
        const uint totals = aw_shuffle(lanes, inclusive, AW_LANES - 1);
        AW_EACH(k, STRIP_COUNTS_A_WORD)
            if (k < rows) {
                batch[k] = earlier_rows + ((inclusive - own) >> k * STRIP_COUNT_BITS & mask);
                earlier_rows += totals >> k * STRIP_COUNT_BITS & mask;
            }
    }
}
