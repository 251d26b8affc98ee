/* The transform of Burrows and Wheeler (1994), and the steps of its inverse.
 *
 * Row 0 is the empty suffix, and row r the r-th suffix in sorted order. The transform lists the
 * byte before each row's suffix. It skips the primary row, whose suffix is the whole text.
 */
#include <anywarp/device/engine/each.cl>

/* The row of byte `index` of the transform. */
AW_INLINE uint bwt_row_of(uint index, uint primary)
{
    return index + (index >= primary);
}

/* `ranks` has the row of each suffix. */
AW_KERNEL void bwt_gather(AW_BINDINGS, uint length, global const uchar *text,
                          global const uint *suffixes, global const uint *ranks, global uchar *out)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(i, length) {
        const uint row = bwt_row_of(i, ranks[0]);
        out[i] = text[(row ? suffixes[row - 1] : length) - 1];
    }
}

/* A stable sort of the transform gives each row's first byte, and that byte's index before the sort
 * gives the row of the next suffix in the text. This converts those indices, in `links`, to a
 * linked list in which node k is row k + 1. Ranking the list gives each byte's place in the
 * text. */
AW_KERNEL void bwt_link(AW_BINDINGS, uint length, global const ulong *primary, global uint *links,
                        global ulong *head, uint bad_primary)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong row = *primary;
    if (aw_leads_launch()) {
        *head = row - 1;
        if (row > length || (length && !row))
            aw_fault_against(env, bad_primary, (long)row, length);
    }
    AW_EACH_OWN(node, length)
        links[node] = bwt_row_of(links[node], row) - 1;
}

AW_KERNEL void bwt_scatter(AW_BINDINGS, uint length, global const uchar *first_bytes,
                           global const uint *ranks, global uchar *text)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(node, length)
        text[ranks[node]] = first_bytes[node];
}
