#include <anywarp/segments.h>

#include "expr/parts.h"
#include "support/numbers.h"

aw_view aw_even_offsets(uint64_t count, uint64_t length)
{
    if (count > INT64_MAX / awi_max(length, 1)) {
        aw_view invalid = {0};
        awi_invalidate(&invalid.parts, AW_ERROR_LIMIT, "aw_even_offsets: the last is past 2^63");
        return invalid;
    }
    return length ? aw_stride(aw_counting(AW_U64, 0, count * length + 1), length)
                  : aw_constant(aw_u64(0), count + 1);
}

aw_view aw_take_offsets(aw_view offsets, aw_view count)
{
    /* A negative count stays out of range, and so is reported. */
    return aw_take(offsets, aw_map(AW_U64, aw_expr("add_sat((ulong)a, 1UL)"), count));
}
