/* Sorting by keys that are revealed a piece a round. Each round sorts only the items that are still
 * tied with another, as in Larsson and Sadakane's suffix sort (2007).
 *
 * Tied items are listed in the order found so far. Those that tie with each other are a group.
 * `places` has the places in the final order that the list covers, and `groups` the group of each.
 */
#include "tie_key.cl"

/* One word counts tied items in its low half, and groups in its high half. */
#define TIE_ITEM 1UL
#define TIE_GROUP (1UL << 32)

typedef struct tie_verdict {
    bool is_tied, leads_group;
    uint index, group; /* In the next list, if it is tied. */
} tie_verdict;

/* `counts` is the inclusive sum of what ties_mark() wrote. */
AW_INLINE tie_verdict tie_verdict_on(global const ulong *counts, ulong i)
{
    const ulong count = counts[i], own = count - (i ? counts[i - 1] : 0);
    return (tie_verdict){own != 0, own > TIE_ITEM, (uint)count - 1, count / TIE_GROUP - 1};
}

AW_KERNEL void ties_open(AW_BINDINGS, uint count, global uint *items, global uint *places,
                         global uint *groups)
{
    AW_EACH_OWN(i, count) {
        items[i] = places[i] = i;
        groups[i] = 0;
    }
}

AW_KERNEL void ties_mark(AW_BINDINGS, uint count, global const ulong *keys, global ulong *counts)
{
    AW_EACH_OWN(i, count) {
        const ulong key = keys[i];
        const bool follows = i > 0 && keys[i - 1] == key;
        const bool is_followed = i + 1 < count && keys[i + 1] == key;
        const bool is_tied = (key & TIE_GOES_ON) && (follows || is_followed);
        counts[i] = is_tied ? TIE_ITEM + (follows ? 0 : TIE_GROUP) : 0;
    }
}

/* Puts the items that are no longer tied into `order`, and lists the others. */
AW_KERNEL void ties_settle(AW_BINDINGS, uint count, global const ulong *counts,
                           global const uint *items, global const uint *places, global uint *order,
                           global uint *next_items, global uint *next_places,
                           global uint *next_groups, global uint *first_places)
{
    AW_EACH_OWN(i, count) {
        const tie_verdict verdict = tie_verdict_on(counts, i);
        const uint item = items[i], place = places[i];
        if (verdict.is_tied) {
            next_items[verdict.index] = item;
            next_places[verdict.index] = place;
            next_groups[verdict.index] = verdict.group;
        } else {
            order[place] = item;
        }
        if (verdict.leads_group)
            first_places[verdict.group] = place;
    }
}

/* An item's rank is its place, or its group's first place, counted from 1. */
AW_KERNEL void ties_rank(AW_BINDINGS, uint count, global const ulong *counts,
                         global const uint *items, global const uint *places,
                         global const uint *first_places, global uint *ranks)
{
    AW_EACH_OWN(i, count) {
        const tie_verdict verdict = tie_verdict_on(counts, i);
        ranks[items[i]] = (verdict.is_tied ? first_places[verdict.group] : places[i]) + 1;
    }
}
