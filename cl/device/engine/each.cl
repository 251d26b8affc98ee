/* A parallel for: kernels whose work-items take independent indices one at a time.
 * src/primitives/engine/each.h launches them. */
#pragma once

#include "tile.cl"

typedef struct aw_share {
    ulong next, end;
} aw_share;

AW_INLINE aw_share aw_own_share(ulong count)
{
    const aw_chunk chunk = aw_own_chunk(count);
    return (aw_share){chunk.begin * AW_TILE_ITEMS + aw_local_id(),
                      min(chunk.end * AW_TILE_ITEMS, count)};
}

/* Loops over this work-item's share of the indices below `count`. They are striped over the
 * work-group, so accesses coalesce. */
#define AW_EACH_OWN(index, count)                                                                  \
    for (ulong index = aw_own_share(count).next, aw_end = aw_own_share(count).end; index < aw_end; \
         index += AW_GROUP_SIZE)

/* True in just one work-item of the launch. */
AW_INLINE bool aw_leads_launch(void)
{
    return get_global_id(0) == 0;
}
