/* One level of Mariani and Silver's subdivision. A square whose border has one colour is filled
 * with it, a small one is drawn pixel by pixel, and any other is split in four. */
#include "escape.h"

#include <anywarp/block.cl>

bool border_differs(int2 corner, int side, int colour)
{
    bool differs = false;
    for (int k = aw_local_id(); k < 4 * side; k += AW_GROUP_SIZE) {
        const int along = k / 4, across = k % 2 * (side - 1);
        const int2 point = corner + (k & 2 ? (int2)(along, across) : (int2)(across, along));
        differs |= escape_time(point.x, point.y) != colour;
    }
    return differs;
}

/* A `colour` of 0 means that each pixel has its own. */
void paint(global uchar *pixels, int2 corner, int side, int colour)
{
    for (int k = aw_local_id(); k < side * side; k += AW_GROUP_SIZE) {
        const int2 point = corner + (int2)(k % side, k / side);
        pixels[point.y * SIDE + point.x] = colour ? colour : escape_time(point.x, point.y);
    }
}

/* However many squares there turn out to be, the work-groups share them out. */
AW_KERNEL void subdivide(AW_VIEW(const int2, corners), int side, int may_split,
                         AW_VIEW(int2, children), AW_VIEW(uint, child_count),
                         AW_VIEW(uchar, pixels))
{
    local aw_lanes lanes;
    local aw_tally tally;
    for (ulong square = aw_group_id(); square < aw_length(corners); square += aw_group_count()) {
        const int2 corner = aw_items(corners)[square];
        const int colour = escape_time(corner.x, corner.y);
        const bool is_mixed = aw_block_any(&lanes, &tally, border_differs(corner, side, colour));
        if (!is_mixed || !may_split) {
            paint(aw_items(pixels), corner, side, is_mixed ? 0 : colour);
        } else if (aw_local_id() == 0) {
            const uint first = atomic_add(aw_items(child_count), 4);
            for (int k = 0; k < 4; k++)
                aw_items(children)[first + k] = corner + (int2)(k % 2, k / 2) * (side / 2);
        }
        aw_group_sync(); /* The next square's vote uses `tally` again. */
    }
}
