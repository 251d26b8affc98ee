#include "expr/narrow.h"

#include "expr/known.h"
#include "expr/widen.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The numbers that may be converted to one scalar type. */
typedef struct domain {
    int64_t lowest; /* Of integers. */
    uint64_t highest;
    double limit; /* Exclusive upper bound on floats; for a float type, on finite magnitudes. */
    bool is_whole;
    bool takes_lower, takes_higher; /* Numbers past that end saturate. */
} domain;

/* `op` is a built-in operator, or 0. */
static domain domain_of(aw_type scalar, aw_operator op)
{
    domain d = {INT64_MIN,
                UINT64_MAX,
                INFINITY,
                awi_is_integer(scalar),
                op == AW_OPERATOR_MAX,
                op == AW_OPERATOR_MIN};
    if (d.is_whole) {
        d.highest = awi_largest(scalar);
        d.limit = ldexp(1, (int)awi_bit_width(d.highest));
        d.lowest = awi_scalar_of(scalar)->kind == AWI_SIGNED ? (int64_t)~d.highest
                   : op >= AW_OPERATOR_AND                   ? (int64_t) ~(d.highest / 2)
                                                             : 0;
    } else if (scalar == AW_F16) {
        /* A float type's limit is the first number that rounds to an infinity. */
        d.limit = 0x1.ffep15;
        d.highest = (uint64_t)d.limit - 1;
        d.lowest = -(int64_t)d.highest;
    } else if (scalar == AW_BF16 || scalar == AW_F32) {
        d.limit = scalar == AW_F32 ? 0x1.ffffffp127 : 0x1.ffp127;
    }
    return d;
}

static bool contains(domain d, awi_known n)
{
    if (n.is_integer)
        return n.real < 0 ? d.takes_lower || (int64_t)n.bits >= d.lowest
                          : d.takes_higher || n.bits <= d.highest;
    if (!d.is_whole)
        return !isfinite(n.real) || fabs(n.real) < d.limit ||
               (n.real < 0 ? d.takes_lower : d.takes_higher);
    return n.real < (double)d.lowest ? d.takes_lower
           : n.real >= d.limit       ? d.takes_higher
                                     : n.real == trunc(n.real);
}

/* Prints contains() in OpenCL C, for `x`, a scalar of the type `from`. */
static void print_contains(awi_text *text, domain d, aw_type from, const char *x)
{
    const char *const suffix = from == AW_F64 ? "" : "f";
    if (!awi_is_float(from))
        awi_print(text,
                  "(%s < 0 ? %d || %s >= (long)%" PRIu64 "UL : %d || (ulong)%s <= %" PRIu64 "UL)",
                  x, d.takes_lower, x, (uint64_t)d.lowest, d.takes_higher, x, d.highest);
    else if (!d.is_whole)
        awi_print(text, "(!isfinite(%s) || fabs(%s) < %.0f.0%s || (%s < 0 ? %d : %d))", x, x,
                  d.limit, suffix, x, d.takes_lower, d.takes_higher);
    else
        awi_print(text, "(%s < %" PRId64 ".0f ? %d : %s >= %.0f.0f ? %d : %s == trunc(%s))", x,
                  d.lowest, d.takes_lower, x, d.limit, d.takes_higher, x, x);
}

static bool surely_contains(domain d, const awi_range *range, uint32_t index)
{
    const awi_witnesses known = awi_witnesses_of(range, index);
    for (uint32_t k = 0; k < known.count; k++)
        if (!contains(d, known.list[k]))
            return false;
    return true;
}

bool awi_surely_fits(const awi_range *range, aw_type scalar)
{
    for (uint32_t i = 0; i < awi_scalar_count(range->type); i++)
        if (!surely_contains(domain_of(scalar, 0), range, i))
            return false;
    return true;
}

/* A map of `range` by the statements in `text`, which it frees. */
static const awi_range *map_by(awi_call *call, aw_type type, awi_text *text, const awi_range *range)
{
    char *const kept = awi_host_memory(call, text->length + 1);
    if (text->failed)
        awi_check(call, awi_out_of_memory());
    if (kept)
        memcpy(kept, awi_chars(text), text->length);
    awi_text_free(text);
    const awi_function function = {.label = range->label, .text = kept, .is_body = true};
    return awi_map(call, type, awi_keep_function(call, function), &range, 1);
}

/* `range`, but where the item of `offences` is not zero, a fault that shows it. */
const awi_range *awi_unless_offending(awi_call *call, const awi_range *range,
                                      const awi_range *offences, const char *cause)
{
    awi_range checked = *awi_gather(call, range, offences);
    checked.cause = cause;
    return awi_keep_range(call, checked);
}

/* For each item of `range`, the first of its scalars of the type `from` that does not fit its place
 * in `type`, or 0, which always fits. NULL if the host can tell that all do. */
static const awi_range *misfits(awi_call *call, const awi_range *range, aw_type from, aw_type type,
                                aw_operator op)
{
    const aw_type seen = awi_widened(call, range->type);
    awi_text text = {0};
    for (uint32_t i = 0; awi_ok(call) && i < awi_scalar_count(type); i++) {
        const aw_type to = awi_scalar_at(type, i, NULL);
        if (awi_scalar_at(seen, i, NULL) != from || surely_contains(domain_of(to, op), range, i))
            continue;
        if (range->kind == AWI_VALUE)
            awi_refuse(call, AW_ERROR_ARGUMENT, "%s: %.15g does not fit in %s", range->label,
                       awi_witnesses_of(range, i).list[0].real, awi_name_of(to).chars);
        awi_text x = {0};
        awi_print(&x, "a");
        awi_scalar_at(seen, i, &x);
        awi_print(&text, "if (!");
        print_contains(&text, domain_of(to, op), from, awi_chars(&x));
        awi_print(&text, ") return %s; ", awi_chars(&x));
        text.failed |= x.failed;
        awi_text_free(&x);
    }
    if (!text.length && !text.failed)
        return NULL;
    awi_print(&text, "return 0;");
    return map_by(call, from, &text, awi_convert(call, range, seen));
}

/* A bit for each scalar type that functions see in `type`. */
static uint32_t scalars_seen_in(awi_call *call, aw_type type)
{
    const aw_type seen = awi_widened(call, type);
    uint32_t scalars = 0;
    for (uint32_t i = 0; i < awi_scalar_count(seen); i++)
        scalars |= 1U << awi_scalar_at(seen, i, NULL);
    return scalars;
}

static bool may_wrap(const awi_range *range, aw_type type, uint32_t index)
{
    const aw_type to = awi_scalar_at(type, index, NULL);
    return awi_is_integer(to) && !surely_contains(domain_of(to, 0), range, index);
}

/* `range` as `type`, in which each integer saturates. Floats do so by themselves. */
static const awi_range *saturated(awi_call *call, const awi_range *range, aw_type type)
{
    const uint32_t count = awi_scalar_count(type);
    bool has_work = false;
    for (uint32_t i = 0; i < count; i++)
        has_work |= may_wrap(range, type, i);
    if (!has_work)
        return awi_convert(call, range, type);

    const aw_type from = awi_widened(call, range->type), to = awi_widened(call, type);
    awi_text text = {0};
    awi_print(&text, "%s aw_result;", awi_value_name(to).chars);
    for (uint32_t i = 0; i < count; i++) {
        awi_print(&text, " aw_result");
        const char *const scalar = awi_scalar_of(awi_scalar_at(to, i, &text))->value;
        awi_print(&text, may_wrap(range, type, i) ? " = convert_%s_sat(a" : " = (%s)(a", scalar);
        awi_scalar_at(from, i, &text);
        awi_print(&text, ");");
    }
    awi_print(&text, " return aw_result;");
    return awi_convert(call, map_by(call, to, &text, awi_convert(call, range, from)), type);
}

static const awi_range *narrow(awi_call *call, const awi_range *range, aw_type type, aw_operator op)
{
    if (!range)
        return NULL;
    const awi_range *converted = awi_convert(call, range, type);
    if (converted == range || !awi_ok(call))
        return converted;
    if (op == AW_OPERATOR_MIN || op == AW_OPERATOR_MAX)
        converted = saturated(call, range, type);
    const uint32_t scalars = scalars_seen_in(call, range->type);
    for (aw_type from = 1; scalars >> from; from++) {
        const awi_range *const offences =
            scalars >> from & 1 ? misfits(call, range, from, type, op) : NULL;
        if (offences)
            converted = awi_unless_offending(call, converted, offences,
                                             "does not fit the type that it is used as");
    }
    return converted;
}

const awi_range *awi_narrow(awi_call *call, const awi_range *range, aw_type type)
{
    return narrow(call, range, type, 0);
}

const awi_range *awi_narrow_init(awi_call *call, const awi_range *init, aw_type type,
                                 const awi_function *op)
{
    return narrow(call, init, type, op->builtin);
}

const awi_range *awi_checked(awi_call *call, const awi_range *range, const awi_range *is_sound,
                             const char *cause)
{
    return awi_unless_offending(call, range,
                                awi_map(call, AW_BOOL, awi_expr(call, "!a"), &is_sound, 1), cause);
}
