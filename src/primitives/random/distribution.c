#include "primitives/random/distribution.h"

#include "expr/type.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* A bound on a normal number, in deviations from the mean. The Box-Muller radius is sqrt(-2 ln u),
 * and u is at least 2^-53. */
enum { NORMAL_REACH = 9 };

typedef const char *const texts[AWI_RANDOM_INPUTS];

#define BODY(block, k, number) "const uint4 block = " block "; const uint k = " k "; return " number
#define TEXTS(per_block, number)                                                                 \
    {                                                                                            \
        BODY("a", "b", number),                                                                  \
            BODY("aw_random_block(seed, stream, a / " #per_block ")", "a % " #per_block, number) \
    }

/* Each has a 32-bit and a 64-bit form. `uniform` clamps to `last`, the float just below `high`,
 * since rounding could otherwise reach `high`. */
static texts any_bits[] = {TEXTS(4, "aw_draw_u32(block, k)"), TEXTS(2, "aw_draw_u64(block, k)")};
static texts in_range[] = {TEXTS(4, "least + aw_draw_below_u32(block, k, seed, choices)"),
                           TEXTS(2, "least + aw_draw_below_u64(block, k, seed, choices)")};
static texts uniform[] = {TEXTS(4, "fmin(fma(aw_draw_f32(block, k), scale, shift), last)"),
                          TEXTS(2, "fmin(fma(aw_draw_f64(block, k), scale, shift), last)")};
static texts normal[] = {TEXTS(4, "aw_draw_normal_f32(block, k) * scale + shift"),
                         TEXTS(2, "aw_draw_normal_f64(block, k) * scale + shift")};

static bool is_wide(aw_type type)
{
    return awi_size_of(type) == sizeof(uint64_t);
}

uint32_t awi_numbers_per_block(aw_type type)
{
    return is_wide(type) ? 2 : 4;
}

static aw_status choose_integers(aw_type type, const aw_random_options *options,
                                 awi_random_input input, aw_function *function)
{
    if (options->least && !options->choices)
        return awi_fail(AW_ERROR_ARGUMENT, "least: needs `choices` too");
    /* Counted from the type's lowest value. A u64 above 2^63 arrives as a negative `least`. */
    const uint64_t bias = awi_scalar_of(type)->kind == AWI_SIGNED ? awi_largest(type) + 1 : 0;
    const uint64_t first = (uint64_t)options->least + bias, last = awi_largest(type) + bias;
    if (options->choices && (first > last || options->choices - 1 > last - first))
        return awi_fail(AW_ERROR_ARGUMENT, "choices: %" PRIu64 " from %" PRId64 " do not fit in %s",
                        options->choices, options->least, awi_name_of(type).chars);
    if (!options->choices || options->choices - 1 == last) {
        *function = aw_body(any_bits[is_wide(type)][input]);
        return AW_OK;
    }
    *function = aw_body(in_range[is_wide(type)][input]);
    *function = aw_bind(*function, "least", aw_u64((uint64_t)options->least));
    *function = aw_bind(*function, "choices", aw_u64(options->choices));
    return AW_OK;
}

/* False for a NaN too. */
static bool fits(aw_type type, double number)
{
    const double largest = is_wide(type) ? DBL_MAX : FLT_MAX;
    return number >= -largest && number <= largest;
}

static double rounded(aw_type type, double number)
{
    return is_wide(type) || !fits(type, number) ? number : (float)number;
}

static aw_function bind_real(aw_function function, const char *name, aw_type type, double number)
{
    return aw_bind(function, name, is_wide(type) ? aw_f64(number) : aw_f32((float)number));
}

static aw_status choose_uniform(aw_type type, const aw_random_options *options,
                                awi_random_input input, aw_function *function)
{
    const bool is_unit = options->low == 0 && options->high == 0;
    const double low = rounded(type, options->low);
    const double high = is_unit ? 1 : rounded(type, options->high);
    if (!fits(type, low) || !fits(type, high) || !fits(type, high - low) || low >= high)
        return awi_fail(AW_ERROR_ARGUMENT, "high: [%g, %g) is empty or not finite in %s", low, high,
                        awi_name_of(type).chars);
    *function = aw_body(uniform[is_wide(type)][input]);
    *function = bind_real(*function, "scale", type, high - low);
    *function = bind_real(*function, "shift", type, low);
    *function =
        bind_real(*function, "last", type,
                  is_wide(type) ? nextafter(high, low) : nextafterf((float)high, (float)low));
    return AW_OK;
}

static aw_status choose_normal(aw_type type, const aw_random_options *options,
                               awi_random_input input, aw_function *function)
{
    const double deviation = options->deviation == 0 ? 1 : options->deviation;
    if (deviation < 0 || !fits(type, fabs(options->mean) + NORMAL_REACH * deviation))
        return awi_fail(AW_ERROR_ARGUMENT,
                        "deviation: %g about a mean of %g is negative or not finite in %s",
                        deviation, options->mean, awi_name_of(type).chars);
    *function = aw_body(normal[is_wide(type)][input]);
    *function = bind_real(*function, "scale", type, deviation);
    *function = bind_real(*function, "shift", type, options->mean);
    return AW_OK;
}

static aw_status check_options(aw_type type, uint64_t count, const aw_random_options *options)
{
    const bool has_integers = awi_is_integer(type), is_normal = options->normal;
    if (!has_integers && type != AW_F32 && type != AW_F64)
        return awi_fail(AW_ERROR_TYPE, "random numbers are integers, f32 or f64, not %s",
                        awi_name_of(type).chars);
    if (count && count - 1 > UINT64_MAX - options->offset)
        return awi_fail(AW_ERROR_LIMIT, "offset: a stream ends after 2^64 numbers");
    if ((options->least || options->choices) && !has_integers)
        return awi_fail(AW_ERROR_ARGUMENT, "`least` and `choices` are for integers");
    if ((options->low != 0 || options->high != 0) && (has_integers || is_normal))
        return awi_fail(AW_ERROR_ARGUMENT, "`low` and `high` are for uniform floats");
    if (is_normal && has_integers)
        return awi_fail(AW_ERROR_ARGUMENT, "`normal` is for floats");
    if ((options->mean != 0 || options->deviation != 0) && !is_normal)
        return awi_fail(AW_ERROR_ARGUMENT, "`mean` and `deviation` need `normal`");
    return AW_OK;
}

aw_status awi_random_function(aw_type type, uint64_t count, const aw_random_options *options,
                              awi_random_input input, aw_function *function)
{
    aw_status status = check_options(type, count, options);
    if (status == AW_OK)
        status = (awi_is_integer(type) ? choose_integers
                  : options->normal    ? choose_normal
                                       : choose_uniform)(type, options, input, function);
    if (status != AW_OK)
        return status;
    *function = aw_helpers(*function, "#include <anywarp/random/draw.cl>");
    *function = aw_bind(*function, "seed", aw_u64(options->seed));
    if (input == AWI_FROM_INDEX)
        *function = aw_bind(*function, "stream", aw_u64(options->stream));
    return AW_OK;
}
