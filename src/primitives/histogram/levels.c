#include "primitives/histogram/levels.h"

#include "expr/known.h"
#include "expr/narrow.h"
#include "primitives/histogram/histogram.h"
#include "runtime/faults.h"

#include <float.h>
#include <math.h>

/* The numbers are those of bins.cl. */
typedef enum bin_kind { BINS_NUMBERED, BINS_EVEN, BINS_BY_EDGES } bin_kind;

static bool is_f64(aw_type scalar)
{
    return scalar == AW_F64;
}

static bool is_u64(aw_type scalar)
{
    return scalar == AW_U64;
}

/* The bounds, the edges, or neither. */
typedef struct levels {
    const awi_range *ranges[2];
    uint32_t count;
} levels;

static levels levels_of(const awi_histogram *h)
{
    return h->edges ? (levels){{h->edges}, 1} : (levels){{h->lower, h->upper}, h->lower ? 2 : 0};
}

static bool any_has(levels all, bool (*test)(aw_type))
{
    for (uint32_t i = 0; i < all.count; i++)
        if (awi_has_scalar(all.ranges[i]->type, test))
            return true;
    return false;
}

static bool all_fit(levels all, aw_type scalar)
{
    for (uint32_t i = 0; i < all.count; i++)
        if (!awi_surely_fits(all.ranges[i], scalar))
            return false;
    return true;
}

/* How far from zero an integer can be, among the levels or among the samples that lie within them.
 */
static double integer_reach(levels all, const awi_range *samples)
{
    const double of_samples =
        awi_has_scalar(samples->type, awi_is_integer) ? awi_reach(samples) : 0;
    double reach = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const bool has_integers = awi_has_scalar(all.ranges[i]->type, awi_is_integer);
        reach = fmax(reach, fmin(awi_reach(all.ranges[i]), has_integers ? INFINITY : of_samples));
    }
    return reach;
}

/* A sample that this type cannot hold is in no bin. */
static aw_type whole_type(levels all, aw_type sample)
{
    const aw_type own = awi_has_scalar(sample, is_u64) ? AW_U64 : AW_I64;
    const aw_type other = own == AW_U64 ? AW_I64 : AW_U64;
    return all_fit(all, own) || !all_fit(all, other) ? own : other;
}

static aw_type level_type(const awi_call *call, levels all, const awi_range *samples)
{
    const aw_type sample = samples->type;
    const bool samples_are_whole = !awi_has_scalar(sample, awi_is_float);
    if (samples_are_whole && !any_has(all, awi_is_float))
        return whole_type(all, sample);

    /* Integers from 2^24 on round in f32. That does no harm to a sample beyond every level. */
    const bool has_f64 = any_has(all, is_f64) || awi_has_scalar(sample, is_f64);
    if (integer_reach(all, samples) < (has_f64 ? 0x1p53 : 0x1p24))
        return has_f64 ? AW_F64 : AW_F32;
    if (samples_are_whole && all_fit(all, whole_type(all, sample)))
        return whole_type(all, sample);
    return has_f64 || awi_facts_of(call)->info.has_f64 ? AW_F64 : AW_F32;
}

/* A NaN if only the device knows it. */
static double known_bound(const awi_range *bound, uint32_t channel)
{
    const awi_witnesses known =
        awi_witnesses_of(bound, awi_scalar_count(bound->type) > 1 ? channel : 0);
    return known.count == 1 ? known.list[0].real : NAN;
}

/* Whether the host can tell that the bounds are finite and rise, even once rounded to f32. That
 * spares the next wait from reading the device's verdict. */
static bool surely_rise(const awi_histogram *h)
{
    for (uint32_t c = 0; c < h->channels; c++) {
        const double lower = known_bound(h->lower, c), upper = known_bound(h->upper, c);
        if (!(upper - lower > FLT_EPSILON * (fabs(lower) + fabs(upper)) + 2 * FLT_MIN))
            return false;
    }
    return true;
}

/* A bit for each channel whose samples can wrap as they become `level`. */
static uint32_t wrapping_channels(const awi_histogram *h, aw_type level)
{
    uint32_t bits = 0;
    for (uint32_t c = 0; c < h->channels; c++) {
        const aw_type scalar = awi_scalar_at(h->in->type, c, NULL);
        const bool is_signed = awi_scalar_of(scalar)->kind == AWI_SIGNED;
        bits |= (uint32_t)(level == AW_U64 ? is_signed : level == AW_I64 && is_u64(scalar)) << c;
    }
    return bits;
}

/* A type with a `scalar` for each number in the items of `range`. */
static aw_type as_numbers(awi_call *call, const awi_range *range, aw_type scalar)
{
    if (awi_scalar_of(range->type))
        return scalar;
    aw_type members[AW_MAX_INPUTS];
    const uint32_t count = awi_scalar_count(range->type);
    for (uint32_t i = 0; i < count; i++)
        members[i] = scalar;
    return awi_zip_type(call, members, count);
}

uint32_t awi_level_slots(awi_call *call, awi_program *program, const awi_histogram *h,
                         bool keeps_bytes)
{
    const levels all = levels_of(h);
    const aw_type level = level_type(call, all, h->in);
    awi_range_slot(program, "in",
                   awi_convert(call, h->in, as_numbers(call, h->in, keeps_bytes ? AW_U8 : level)));
    awi_define_type(program, "level_t", level);
    awi_define(program, "LEVELS_ARE_FLOATS", awi_is_float(level));
    awi_define(program, "LEVELS_WRAP_CHANNELS", wrapping_channels(h, level));
    awi_define(program, "BINS_KIND",
               h->edges   ? BINS_BY_EDGES
               : h->lower ? BINS_EVEN
                          : BINS_NUMBERED);
    if (h->edges) {
        awi_range_slot(program, "edges", awi_convert(call, h->edges, level));
        return awi_fault(call, AW_ERROR_DATA, h->edges->label, "an edge falls, or is a NaN");
    }
    if (!h->lower)
        return 0;
    awi_define(program, "LEVELS_SPAN_A_WORD", all_fit(all, AW_I32) || all_fit(all, AW_U32));
    awi_range_slot(program, "lower", awi_narrow(call, h->lower, as_numbers(call, h->lower, level)));
    awi_range_slot(program, "upper", awi_narrow(call, h->upper, as_numbers(call, h->upper, level)));
    return surely_rise(h) ? 0
                          : awi_fault(call, AW_ERROR_DATA, h->lower->label,
                                      "is not below `upper`, or one of them is not finite");
}
