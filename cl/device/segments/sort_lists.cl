/* The list of long segments, which sort_long.cl reads. sort_short.cl writes it, or for even
 * segments it is computed. Each is cut into stretches of SORT_STRETCH_ITEMS, and has an entry for
 * each of them. */
#pragma once

typedef struct sort_list_header {
    uint stretches;
    uint most_stretches;  /* Of one segment. */
    uint has_bad_offsets; /* If so, the list is not to be read. */
} sort_list_header;

/* Of segments that are longer than a tile, and do not overlap. */
AW_INLINE ulong sort_most_stretches(ulong items)
{
    return items / (AW_TILE_ITEMS + 1) + items / SORT_STRETCH_ITEMS;
}

typedef union sort_stretch {
    struct {
        ulong first, length; /* Of its segment. */
        ulong first_stretch; /* The place in the list of its segment's first stretch. */
    };
    ulong4 words; /* As the host sees it. */
} sort_stretch;
