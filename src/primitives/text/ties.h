/* The host's side of cl/device/text/ties.cl. A sort goes:
 *
 *     for (awi_ties ties = awi_open_ties(...); ties.count; awi_break_ties(call, &ties, ...))
 *         ... plan a key for each of the first `ties.count` of `ties.items` ...
 */
#ifndef AWI_TEXT_TIES_H
#define AWI_TEXT_TIES_H

#include "primitives/engine/each.h"

/* The bits of tie_key_of_bytes() that are neither the group nor bytes. */
enum { AWI_TIE_TAIL_BITS = 4 };

typedef struct awi_ties {
    uint32_t count, group_count; /* Still tied; none after an error. */
    const awi_range *items, *groups, *keys;

    /* The rest is private. */
    const awi_range *order, *ranks;
    const awi_range *places, *next_places, *first_places, *sorted_items, *sorted_keys;
    awi_each each;
} awi_ties;

/* Starts with all items in one group. `each` includes ties.cl. `order` is u32 scratch for the
 * result, and `ranks`, unless NULL, scratch that after each round has what ties_rank() writes. */
awi_ties awi_open_ties(awi_call *call, awi_each each, const awi_range *order,
                       const awi_range *ranks);

/* The bits that a group's number takes. */
uint32_t awi_group_bits(const awi_ties *ties);

/* Sorts by the bits of the keys that may differ, and waits to learn what is still tied. */
void awi_break_ties(awi_call *call, awi_ties *ties, uint32_t begin_bit, uint32_t end_bit);

#endif
