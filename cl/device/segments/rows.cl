/* What sums and scans of patches of whole rows share. Slots: those of patch.cl, op, row_count. */
#pragma once

#define carry_op op_apply
#include <anywarp/device/engine/carry.cl>

#include "bands.cl"
#include "patch_load.cl"

/* A work-group's `height` rows, from row `top` on. */
typedef struct rows_patch {
    patch cells;
    ulong top;
    uint height;
} rows_patch;

/* Each work-group has `most` rows, or those that are left. It ends with a barrier. */
AW_INLINE void rows_load(const aw_env *env, local patch_storage *storage, patch_layout layout,
                         uint most, uint length, rows_patch *own)
{
    own->top = (ulong)get_group_id(0) * most;
    own->height = aw_items_from(own->top, row_count_load(env, 0), most);
    own->cells = patch_at(storage, layout, own->top, 0, own->height, length);
    patch_load(env, &own->cells);
    aw_sync_after_loads();
}
