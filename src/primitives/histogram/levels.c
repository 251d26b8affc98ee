#include "primitives/histogram/levels.h"

#include "expr/known.h"
#include "expr/narrow.h"
#include "primitives/histogram/histogram.h"
#include "runtime/faults.h"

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

/* What the bounds or edges are like. */
typedef struct levels {
    bool has_floats, has_f64, fit_i64, fit_u64;
    double reach, integer_reach;
} levels;

static levels levels_of(const awi_histogram *h)
{
    const awi_range *const parties[] = {h->lower, h->upper, h->edges};
    levels all = {.fit_i64 = true, .fit_u64 = true};
    for (size_t i = 0; i < AWI_COUNT_OF(parties); i++) {
        const awi_range *const party = parties[i];
        if (!party)
            continue;
        all.has_floats |= awi_has_scalar(party->type, awi_is_float);
        all.has_f64 |= awi_has_scalar(party->type, is_f64);
        all.fit_i64 &= awi_surely_fits(party, AW_I64);
        all.fit_u64 &= awi_surely_fits(party, AW_U64);
        all.reach = fmax(all.reach, awi_reach(party));
        if (awi_has_scalar(party->type, awi_is_integer))
            all.integer_reach = fmax(all.integer_reach, awi_reach(party));
    }
    return all;
}

static aw_type level_type(const awi_call *call, const awi_histogram *h)
{
    const levels all = levels_of(h);
    const aw_type sample = h->in->type;
    const bool samples_are_whole = !awi_has_scalar(sample, awi_is_float);
    /* A sample that this cannot hold is in no bin. */
    const aw_type whole = all.fit_i64 != all.fit_u64       ? (all.fit_i64 ? AW_I64 : AW_U64)
                          : awi_has_scalar(sample, is_u64) ? AW_U64
                                                           : AW_I64;
    if (samples_are_whole && !all.has_floats)
        return whole;

    /* Integers from 2^24 on round in f32. That does no harm to a sample beyond every level. */
    const bool has_f64 = all.has_f64 || awi_has_scalar(sample, is_f64);
    const double sample_reach =
        awi_has_scalar(sample, awi_is_integer) ? fmin(awi_reach(h->in), all.reach) : 0;
    if (fmax(sample_reach, all.integer_reach) < (has_f64 ? 0x1p53 : 0x1p24))
        return has_f64 ? AW_F64 : AW_F32;
    if (samples_are_whole && (all.fit_i64 || all.fit_u64))
        return whole;
    return has_f64 || awi_facts_of(call)->info.has_f64 ? AW_F64 : AW_F32;
}

static bool both_fit(const awi_histogram *h, aw_type type)
{
    return awi_surely_fits(h->lower, type) && awi_surely_fits(h->upper, type);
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

/* A zip with a `scalar` for each number in the items of `range`. */
static aw_type as_numbers(awi_call *call, const awi_range *range, aw_type scalar)
{
    aw_type members[AW_MAX_INPUTS];
    const uint32_t count = awi_scalar_count(range->type);
    for (uint32_t i = 0; i < count; i++)
        members[i] = scalar;
    return awi_zip_type(call, members, count);
}

uint32_t awi_level_slots(awi_call *call, awi_program *program, const awi_histogram *h,
                         bool keeps_bytes)
{
    const aw_type level = level_type(call, h);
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
    awi_define(program, "LEVELS_SPAN_A_WORD", both_fit(h, AW_I32) || both_fit(h, AW_U32));
    awi_range_slot(program, "lower", awi_narrow(call, h->lower, as_numbers(call, h->lower, level)));
    awi_range_slot(program, "upper", awi_narrow(call, h->upper, as_numbers(call, h->upper, level)));
    return awi_fault(call, AW_ERROR_DATA, h->lower->label,
                     "is not below `upper`, or one of them is not finite");
}
