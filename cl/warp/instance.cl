/* What every collective's template needs. An instance is described by these macros, which
 * warp.cl and block.cl undefine again. Only the first two are required, and each of the rest
 * adds the collectives that use it.
 *
 *   AW_NAME              the prefix of its functions and types
 *   AW_TYPE              the item type
 *   AW_OP(a, b)          an associative operator, for reductions and scans
 *   AW_ITEMS             items a work-item, for collectives on tiles, which the next six need
 *   AW_BEFORE(a, b)      a strict weak order, for merge sorts and top-k
 *   AW_IS_TOTAL_ORDER    true if that order is sound and no two items tie, which speeds up top-k
 *   AW_KEY(a)            an unsigned integer, for radix sorts, ranks and histograms
 *   AW_DIGIT_BITS        the bits of a key that are ranked at once
 *   AW_DIFFERENCE(a, b)  for adjacent differences
 *   AW_SAME(a, b)        for flagging the heads and tails of runs
 *   AW_CONTEXT           the type of `context`, which these macros may use. It becomes the first
 *                        parameter of each function that applies one.
 *
 * A tile is the items of a warp or work-group, and only its first `count` exist. The macros never
 * see the others. In a blocked tile work-item w holds items w * AW_ITEMS + k, and in a striped one
 * items w + k * (the number of work-items).
 *
 * Storage: a collective's storage is free again after the caller's next aw_group_sync(), or for a
 * warp collective, aw_warp_sync(). One `aw_lanes` serves a whole kernel, and is always free.
 */
#pragma once

#include <anywarp/port/port.cl>

#define AW_NAMED(suffix) AW_PASTE(AW_NAME, _##suffix)

/* How many of the first `count` items of a work-group are this warp's, at `each` a lane. */
AW_INLINE uint aw_warp_share(uint count, uint each)
{
    return min(sub_sat(count, aw_warp() * AW_LANES * each), AW_LANES * each);
}
