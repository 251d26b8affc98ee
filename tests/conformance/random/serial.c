#include "serial.h"

#include "numbers.h"

#include <math.h>

__extension__ typedef unsigned __int128 product;

void serial_philox(uint32_t words[4], uint64_t seed)
{
    for (uint32_t turn = 0; turn < 10; turn++) {
        const uint64_t first = words[0] * UINT64_C(0xD2511F53);
        const uint64_t second = words[2] * UINT64_C(0xCD9E8D57);
        words[0] = (uint32_t)(second >> 32) ^ words[1] ^ ((uint32_t)seed + turn * 0x9E3779B9U);
        words[2] =
            (uint32_t)(first >> 32) ^ words[3] ^ ((uint32_t)(seed >> 32) + turn * 0xBB67AE85U);
        words[1] = (uint32_t)second;
        words[3] = (uint32_t)first;
    }
}

/* One number's block, its place there, and its width. */
typedef struct draw {
    uint32_t words[4];
    size_t k;
    int bits;
} draw;

static uint64_t word_of(const draw *d, size_t k)
{
    return d->bits == 32 ? d->words[k] : d->words[2 * k] | (uint64_t)d->words[2 * k + 1] << 32;
}

static uint64_t integer_of(draw d, const aw_random_options *options)
{
    if (!options->choices)
        return word_of(&d, d.k);
    const product whole = (product)1 << d.bits;
    while ((product)word_of(&d, d.k) * options->choices % whole < whole % options->choices)
        serial_philox(d.words, options->seed);
    return (uint64_t)options->least +
           (uint64_t)((product)word_of(&d, d.k) * options->choices / whole);
}

static double uniform_of(const draw *d, const aw_random_options *options)
{
    const double low = options->low, high = low == 0 && options->high == 0 ? 1 : options->high;
    if (d->bits == 64)
        return fmin(fma(ldexp((double)(word_of(d, d->k) >> 11), -53), high - low, low),
                    nextafter(high, low));
    const float unit = ldexpf((float)(word_of(d, d->k) >> 8), -24);
    return fminf(fmaf(unit, (float)high - (float)low, (float)low),
                 nextafterf((float)high, (float)low));
}

static long double normal_of(const draw *d)
{
    const uint64_t first = word_of(d, d->k & 2), second = word_of(d, (d->k & 2) + 1);
    const long double above_zero =
        d->bits == 32 ? ldexpf((float)first + 0.5F, -32) : ldexpl((first >> 11) + 1, -53);
    const long double turns = ldexpl(second, -d->bits);
    const long double angle = 2 * acosl(-1) * turns;
    return sqrtl(-2 * logl(above_zero)) * (d->k % 2 ? sinl(angle) : cosl(angle));
}

bool is_right_random(aw_type type, const aw_random_options *options, const void *items,
                     uint64_t index)
{
    const bool is_wide = aw_type_size(type) == sizeof(uint64_t);
    const uint64_t per_block = is_wide ? 2 : 4, place = options->offset + index;
    const uint64_t block = place / per_block, stream = options->stream;
    draw d = {
        {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)},
        place % per_block,
        is_wide ? 64 : 32};
    serial_philox(d.words, options->seed);
    if (!is_float(type)) {
        const uint64_t mask = UINT64_MAX >> (64 - 8 * aw_type_size(type));
        return bits_at(type, items, index) == (integer_of(d, options) & mask);
    }
    const long double actual = number_at(type, items, index);
    if (!options->normal)
        return actual == uniform_of(&d, options);
    /* Half of what two devices may differ by. */
    const long double deviation = options->deviation == 0 ? 1 : options->deviation;
    return fabsl((actual - options->mean) / deviation - normal_of(&d)) < (is_wide ? 5e-14L : 5e-6L);
}
