#include "numbers.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned bits;
    int fraction_bits;
} scalars[] = {
    [AW_I8] = {"i8", 8, 0},      [AW_U8] = {"u8", 8, 0},     [AW_I16] = {"i16", 16, 0},
    [AW_U16] = {"u16", 16, 0},   [AW_I32] = {"i32", 32, 0},  [AW_U32] = {"u32", 32, 0},
    [AW_I64] = {"i64", 64, 0},   [AW_U64] = {"u64", 64, 0},  [AW_F16] = {"f16", 16, 10},
    [AW_BF16] = {"bf16", 16, 7}, [AW_F32] = {"f32", 32, 23}, [AW_F64] = {"f64", 64, 52},
    [AW_BOOL] = {"bool", 8, 0},
};

const char *type_name(aw_type scalar)
{
    return scalars[scalar].name;
}

bool is_float(aw_type scalar)
{
    return scalars[scalar].fraction_bits != 0;
}

bool is_signed(aw_type scalar)
{
    return scalars[scalar].name[0] == 'i' || is_float(scalar);
}

uint64_t bits_at(aw_type scalar, const void *items, uint64_t index)
{
    const size_t size = scalars[scalar].bits / 8;
    uint64_t bits = 0;
    memcpy(&bits, (const char *)items + index * size, size);
    return bits;
}

void set_bits(aw_type scalar, void *items, uint64_t index, uint64_t bits)
{
    const size_t size = scalars[scalar].bits / 8;
    memcpy((char *)items + index * size, &bits, size);
}

static uint64_t sign_bit(aw_type scalar)
{
    return UINT64_C(1) << (scalars[scalar].bits - 1);
}

static uint64_t infinity_bits(aw_type scalar)
{
    return sign_bit(scalar) - (UINT64_C(1) << scalars[scalar].fraction_bits);
}

/* The exponent of the smallest denormal. */
static int least_exponent(aw_type scalar)
{
    const int fraction_bits = scalars[scalar].fraction_bits;
    return 1 - (int)(infinity_bits(scalar) >> (fraction_bits + 1)) - fraction_bits;
}

static double half_magnitude(aw_type scalar, uint64_t bits)
{
    if (bits >= infinity_bits(scalar))
        return bits == infinity_bits(scalar) ? INFINITY : NAN;
    const int fraction_bits = scalars[scalar].fraction_bits,
              exponent = (int)(bits >> fraction_bits);
    const int scale = exponent ? exponent - 1 : 0;
    return ldexp((double)(bits - ((uint64_t)scale << fraction_bits)),
                 scale + least_exponent(scalar));
}

static uint64_t half_bits(aw_type scalar, double magnitude)
{
    const uint64_t infinity = infinity_bits(scalar);
    const int fraction_bits = scalars[scalar].fraction_bits, least = least_exponent(scalar);
    if (!isfinite(magnitude))
        return isnan(magnitude) ? sign_bit(scalar) - 1 : infinity;
    const int scale =
        magnitude < ldexp(1, least + fraction_bits) ? 0 : ilogb(magnitude) - fraction_bits - least;
    const uint64_t bits =
        ((uint64_t)scale << fraction_bits) + (uint64_t)nearbyint(ldexp(magnitude, -scale - least));
    return bits < infinity ? bits : infinity;
}

long double number_at(aw_type scalar, const void *items, uint64_t index)
{
    if (scalar == AW_F32)
        return ((const float *)items)[index];
    if (scalar == AW_F64)
        return ((const double *)items)[index];
    const uint64_t bits = bits_at(scalar, items, index), sign = sign_bit(scalar);
    if (is_float(scalar))
        return copysign(half_magnitude(scalar, bits & ~sign), bits & sign ? -1 : 1);
    return is_signed(scalar) ? (long double)(int64_t)((bits ^ sign) - sign) : (long double)bits;
}

void set_number(aw_type scalar, void *items, uint64_t index, long double number)
{
    if (scalar == AW_F32)
        ((float *)items)[index] = (float)number;
    else if (scalar == AW_F64)
        ((double *)items)[index] = (double)number;
    else if (is_float(scalar))
        set_bits(scalar, items, index,
                 half_bits(scalar, fabs((double)number)) |
                     (signbit(number) ? sign_bit(scalar) : 0));
    else
        set_bits(scalar, items, index, number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number);
}

bool sorts_before(long double a, long double b, bool descending)
{
    return !isnan(a) && (isnan(b) || (descending ? a > b : a < b));
}

uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t random_below(uint64_t *state, uint64_t limit)
{
    return random_bits(state) % limit;
}

void fill_random(uint64_t *state, aw_type type, void *items, uint64_t count, number_spread spread)
{
    if (spread == ANY_BITS) {
        const uint64_t size = count * aw_type_size(type);
        for (uint64_t at = 0; at < size; at += sizeof(uint64_t)) {
            const uint64_t bits = random_bits(state);
            memcpy((char *)items + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
        }
        return;
    }
    const uint64_t sign = sign_bit(type), infinity = infinity_bits(type);
    const uint64_t awkward[] = {0,        sign,         sign - 1,        UINT64_MAX,
                                infinity, infinity - 1, infinity | sign, sign / 2};
    for (uint64_t i = 0; i < count; i++)
        if (spread == AWKWARD)
            set_bits(type, items, i,
                     awkward[random_below(state, sizeof awkward / sizeof *awkward)]);
        else if (is_signed(type))
            set_number(type, items, i, (int)random_below(state, 7) - 3);
        else
            set_bits(type, items, i, random_below(state, 4));
}
