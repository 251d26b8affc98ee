/* Radix selection among scalar keys in a work-group's registers. Slots: those of entry.cl.
 *
 * Each pass counts the next digit of the keys that share the k-th key's digits so far. It ends once
 * few enough keys have those digits or lower ones. If too many are equal, their indices go on as
 * further digits. */
#pragma once

#include "entry.cl"

#include <anywarp/block/vote.cl>

enum {
    TOP_DIGIT_BITS = 8,
    TOP_DIGITS = 1 << TOP_DIGIT_BITS,
    TOP_OWN_DIGITS = AW_DIVIDE_UP(TOP_DIGITS, AW_GROUP_SIZE),
    TOP_INDEX_BITS = 16
};

/* A digit, and the numbers of entries that go before it, and before the next. */
typedef struct top_digit {
    uint digit, before, end;
} top_digit;

typedef struct top_counters {
    uint counts[TOP_OWN_DIGITS * AW_GROUP_SIZE];
    top_digit found;
    aw_tally tally;
    aw_lanes lanes;
} top_counters;

/* The digit of the k-th entry, if `before` entries go before all that were counted. It leaves the
 * counts zero. */
AW_INLINE top_digit top_find_digit(local top_counters *counters, uint before, uint k)
{
    local uint *const own = counters->counts + aw_local_id() * TOP_OWN_DIGITS;
    uint sum = 0;
    aw_group_sync(); /* Every entry is counted. */
    AW_EACH(j, TOP_OWN_DIGITS)
        sum += own[j];
    before += aw_block_sum_before(&counters->lanes, &counters->tally, sum);
    AW_EACH(j, TOP_OWN_DIGITS) {
        const uint end = before + own[j];
        if (before < k && k <= end)
            counters->found = (top_digit){aw_local_id() * TOP_OWN_DIGITS + j, before, end};
        own[j] = 0;
        before = end;
    }
    aw_group_sync(); /* The digit is there, and the counts are zero. */
    return counters->found;
}

/* This work-item's part of a set with the first k of a tile's `count` entries, and at most `most`.
 * Places past those have the last bits and the last indices, so they are never needed. */
AW_INLINE uint top_select_digits(local top_counters *counters, const top_entry entries[AW_ROWS],
                                 uint count, uint k, uint most)
{
    radix_bits bits[AW_ROWS];
    AW_EACH(row, AW_ROWS)
        bits[row] = aw_holds_striped(row, count) ? top_bits_of(entries[row]) : RADIX_HIGHEST_BITS;
    AW_EACH(j, TOP_OWN_DIGITS)
        counters->counts[aw_striped_place(j)] = 0;
    aw_group_sync(); /* The counts are zero. */

    uint sure = 0, shift = 8 * sizeof(keys_t);
    top_digit found = {0, 0, AW_TILE_ITEMS};
    radix_bits lowest = 0; /* With the k-th entry's digits so far. */
    do {
        if (shift == 0) {
            AW_EACH(row, AW_ROWS) {
                sure |= (uint)(bits[row] < lowest) << row;
                bits[row] = bits[row] == lowest ? aw_striped_place(row) : 1U << TOP_INDEX_BITS;
            }
            lowest = 0;
            shift = TOP_INDEX_BITS;
        }
        shift -= TOP_DIGIT_BITS;
        AW_EACH(row, AW_ROWS) {
            const radix_bits digit = (bits[row] ^ lowest) >> shift;
            if (digit < TOP_DIGITS)
                aw_local_increment(&counters->counts[digit]);
        }
        found = top_find_digit(counters, found.before, k);
        lowest |= (radix_bits)found.digit << shift;
    } while (found.end > most);
    const radix_bits highest = lowest | (((radix_bits)1 << shift) - 1);
    AW_EACH(row, AW_ROWS)
        sure |= (uint)(bits[row] <= highest) << row;
    return sure;
}
