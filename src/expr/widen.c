#include "expr/widen.h"

#include "support/numbers.h"

static bool is_short_float(aw_type scalar)
{
    return scalar == AW_F16 || scalar == AW_BF16;
}

/* The `count` scalars of `type` from `first` on, widened, in as many nested zips as they need. */
static aw_type widened_row(awi_call *call, aw_type type, uint32_t first, uint32_t count)
{
    if (count == 1) {
        const aw_type scalar = awi_scalar_at(type, first, NULL);
        return is_short_float(scalar) ? AW_F32 : scalar;
    }
    const uint32_t each = (uint32_t)awi_divide_up(count, AW_MAX_INPUTS);
    aw_type members[AW_MAX_INPUTS];
    uint32_t made = 0;
    for (uint32_t done = 0; done < count; done += each)
        members[made++] =
            widened_row(call, type, first + done, (uint32_t)awi_min(each, count - done));
    return awi_zip_type(call, members, made);
}

aw_type awi_widened(awi_call *call, aw_type type)
{
    if (!awi_has_scalar(type, is_short_float))
        return type;
    if (!awi_layout_of(type))
        return AW_F32;
    const uint32_t count = awi_scalar_count(type);
    const aw_type row = widened_row(call, type, 0, count);
    return count == 1 ? awi_zip_type(call, &row, 1) : row;
}
