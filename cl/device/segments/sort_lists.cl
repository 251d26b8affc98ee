/* The list of long segments, which sort_short.cl writes for sort_long.cl. Each is cut into
 * stretches of SORT_STRETCH_ITEMS, and has an entry for each of them. */
#pragma once

typedef struct sort_list_header {
    uint stretches;
    uint has_bad_offsets; /* If so, the list is not to be read. */
} sort_list_header;

typedef struct sort_stretch {
    ulong first, length; /* Of its segment. */
    ulong first_stretch; /* The place in the list of its segment's first stretch. */
} sort_stretch;
