/* Sorting by long keys, 64 bits a round. Each round sorts only the items that are still tied with
 * another, as in Larsson and Sadakane's suffix sort (2007).
 *
 * `items` lists the tied items in the order found so far, and those that tie with each other are a
 * group. For each list entry, `groups` has its group, and `places` its position in the final order.
 */
#include <anywarp/device/engine/each.cl>

/* A key has, from the top: the item's group, the bits that break ties within the group, and
 * TIE_HAS_MORE. If that last bit is clear, items with equal keys are equal, and need no further
 * rounds. */
#define TIE_HAS_MORE 1

/* The key for the `window` bytes from `at`, at most 7, of a string that ends at `end`. Missing
 * bytes are zeros, so a 3-bit count of the real ones follows, which sorts a prefix before a longer
 * string. */
AW_INLINE ulong tie_key_of_bytes(uint group, global const uchar *text, uint at, uint end,
                                 uint window)
{
    const uint rest = end - at;
    ulong key = group;
    AW_EACH(k, 7)
        if (k < window)
            key = key << 8 | (k < rest ? text[at + k] : 0);
    return key << 4 | min(rest, window) << 1 | (rest > window ? TIE_HAS_MORE : 0);
}

/* One word counts tied items in its low half, and groups in its high half. */
#define TIE_ITEM 1UL
#define TIE_GROUP (1UL << 32)

typedef struct tie_status {
    bool is_tied, leads_group;
    uint index, group; /* In the next list, if it is tied. */
} tie_status;

/* `counts` is the inclusive sum of what ties_mark() wrote. */
AW_INLINE tie_status tie_status_of(global const ulong *counts, ulong i)
{
    const ulong count = counts[i], own = count - (i ? counts[i - 1] : 0);
    return (tie_status){own != 0, own > TIE_ITEM, (uint)count - 1, count / TIE_GROUP - 1};
}

AW_KERNEL void ties_init(AW_BINDINGS, uint count, global uint *items, global uint *places,
                         global uint *groups)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, count) {
        items[i] = places[i] = i;
        groups[i] = 0;
    }
}

AW_KERNEL void ties_mark(AW_BINDINGS, uint count, global const ulong *keys, global ulong *counts)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, count) {
        const ulong key = keys[i];
        const bool follows = i > 0 && keys[i - 1] == key;
        const bool is_followed = i + 1 < count && keys[i + 1] == key;
        const bool is_tied = (key & TIE_HAS_MORE) && (follows || is_followed);
        counts[i] = is_tied ? TIE_ITEM + (follows ? 0 : TIE_GROUP) : 0;
    }
}

/* Writes the items that are no longer tied to `order`, and compacts the rest into a new list. */
AW_KERNEL void ties_compact(AW_BINDINGS, uint count, global const ulong *counts,
                            global const uint *items, global const uint *places, global uint *order,
                            global uint *next_items, global uint *next_places,
                            global uint *next_groups, global uint *first_places)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, count) {
        const tie_status status = tie_status_of(counts, i);
        const uint item = items[i], place = places[i];
        if (status.is_tied) {
            next_items[status.index] = item;
            next_places[status.index] = place;
            next_groups[status.index] = status.group;
        } else {
            order[place] = item;
        }
        if (status.leads_group)
            first_places[status.group] = place;
    }
}

/* An item's rank is its place, or its group's first place, counted from 1. */
AW_KERNEL void ties_rank(AW_BINDINGS, uint count, global const ulong *counts,
                         global const uint *items, global const uint *places,
                         global const uint *first_places, global uint *ranks)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, count) {
        const tie_status status = tie_status_of(counts, i);
        ranks[items[i]] = (status.is_tied ? first_places[status.group] : places[i]) + 1;
    }
}
