#include "distributions.h"

#include <math.h>

static uint64_t next(sampler *s)
{
    return random_bits(&s->random);
}

/* In (0, 1]. */
static float next_unit(sampler *s)
{
    return (float)(int32_t)((next(s) >> 40) + 1) * 0x1p-24F;
}

static uint64_t uniform(sampler *s, uint64_t i)
{
    (void)i;
    return next(s);
}

/* By Box and Muller's method, with random bits below an f32's precision. */
static uint64_t normal(sampler *s, uint64_t i)
{
    (void)i;
    const float radius = sqrtf(-2 * logf(next_unit(s)));
    const float deviations = radius * cosf(6.2831853F * next_unit(s));
    return (uint64_t)(int64_t)(deviations * 0x1p60F) + (UINT64_C(1) << 63) + (next(s) >> 28);
}

static uint64_t below(sampler *s, uint64_t i)
{
    (void)i;
    return next(s) % s->parameter;
}

/* As many consecutive numbers as the parameter says, from somewhere in the type's range. */
static uint64_t ids(sampler *s, uint64_t i)
{
    return (scramble(s->parameter) & (s->greatest - (s->parameter - 1))) + below(s, i);
}

static uint64_t few(sampler *s, uint64_t i)
{
    return scramble(below(s, i));
}

/* The parameter is the percentage of items that have the least value. */
static uint64_t common(sampler *s, uint64_t i)
{
    return next(s) % 100 < s->parameter ? 0 : uniform(s, i);
}

/* Low entropy: the AND of several random words. */
static uint64_t and_of_words(sampler *s, uint64_t i)
{
    uint64_t bits = uniform(s, i);
    for (uint64_t word = 1; word < s->parameter; word++)
        bits &= next(s);
    return bits;
}

/* Number k of `count` has a chance in proportion to 1 / k. */
static uint64_t zipf_below(sampler *s, uint64_t count)
{
    const double exponent = (double)(int64_t)(next(s) >> 11) * 0x1p-53 * log2((double)count);
    return (uint64_t)(int64_t)exp2(exponent);
}

static uint64_t zipf(sampler *s, uint64_t i)
{
    (void)i;
    return scramble(zipf_below(s, s->count));
}

/* A random walk: about as if the items were uniform and then sorted. */
static uint64_t sorted(sampler *s, uint64_t i)
{
    (void)i;
    const uint64_t gap = (UINT64_MAX / s->count >> 31) * (next(s) >> 32);
    return s->latest = s->latest + gap < gap ? UINT64_MAX : s->latest + gap;
}

static uint64_t reversed(sampler *s, uint64_t i)
{
    return ~sorted(s, i);
}

/* Shading across the rows of a 4K image, with noise of a 128th of the range. */
static uint64_t smooth(sampler *s, uint64_t i)
{
    const uint64_t width = 3840, x = i % width, y = i / width;
    const float shade = 0.5F + 0.45F * sinf((float)x * 0.002F) * cosf((float)y * 0.003F);
    return ((uint64_t)(int64_t)(shade * 0x1p32F) << 32) + (next(s) >> 7);
}

/* Nanoseconds since 1970, of events a microsecond apart that come up to a millisecond late. */
static uint64_t timestamps(sampler *s, uint64_t i)
{
    return UINT64_C(1700000000000000000) + i * 1000 + next(s) % 1000000;
}

/* A graph's source above its target. There are 16 edges to a node, and sources are skewed. */
static uint64_t edges(sampler *s, uint64_t i)
{
    (void)i;
    const uint64_t nodes = s->count / 16 + 2, source = scramble(zipf_below(s, nodes)) % nodes;
    return source << 32 | next(s) % nodes;
}

/* A renderer's keys: a skewed tile number of 13 bits above the bits of a depth. */
static uint64_t tiles(sampler *s, uint64_t i)
{
    (void)i;
    const float unit = next_unit(s), depth = 0.2F + 100 * next_unit(s);
    uint32_t depth_bits;
    memcpy(&depth_bits, &depth, sizeof depth);
    return (uint64_t)(unit * unit * 8191) << 32 | depth_bits;
}

static const distribution distributions[] = {
    {"uniform", uniform, FRACTION},
    {"normal", normal, CENTRED},
    {"below", below, WHOLE, .greatest_parameter = INT64_MAX},
    {"ids", ids, WHOLE, .greatest_parameter = INT64_MAX},
    {"few", few, FRACTION, .greatest_parameter = UINT32_MAX},
    {"common", common, FRACTION, .greatest_parameter = 100},
    {"and", and_of_words, FRACTION, .greatest_parameter = 8},
    {"zipf", zipf, FRACTION},
    {"sorted", sorted, FRACTION},
    {"reversed", reversed, FRACTION},
    {"smooth", smooth, FRACTION},
    {"timestamps", timestamps, WHOLE, .needs_64_bits = true},
    {"edges", edges, WHOLE, .needs_64_bits = true},
    {"tiles", tiles, WHOLE, .needs_64_bits = true},
};

const distribution *distribution_at(size_t index)
{
    return index < COUNT_OF(distributions) ? &distributions[index] : NULL;
}

const distribution *distribution_named(const char *name)
{
    size_t index = 0;
    while (distribution_at(index) && strcmp(distributions[index].name, name) != 0)
        index++;
    return distribution_at(index);
}

uint64_t greatest_whole(const item_type *type)
{
    const items a = items_of(type, NULL);
    if (a.is_float)
        return a.width == 2 ? INT16_MAX : a.all_bits / 2;
    return a.sign_bit || a.width == 8 ? a.all_bits / 2 : a.all_bits;
}

static items add_samples(job *j, const item_type *type, const distribution *data, uint64_t count)
{
    const items a = add_items(j, type, count);
    sampler s = {random_bits(&j->random), count, j->drawn.data_parameter, greatest_whole(type)};
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t sample = data->sample(&s, i);
        if (data->kind == WHOLE)
            set_item(&a, i, bits_of_whole(&a, (int64_t)sample), i);
        else if (data->kind == CENTRED && a.is_float)
            set_item(&a, i,
                     float_bits(&a, (double)(int64_t)(sample ^ ~(UINT64_MAX >> 1)) * 0x1p-60), i);
        else
            set_item(&a, i, bits_of_fraction(&a, sample), i);
    }
    return a;
}

items add_drawn_items(job *j, uint64_t count)
{
    return add_samples(j, &j->drawn.item, j->drawn.data, count);
}

items add_items_like(job *j, const char *name, uint64_t count)
{
    return add_samples(j, &j->drawn.item, distribution_named(name), count);
}

items add_random_items(job *j, const item_type *type, uint64_t count)
{
    return add_samples(j, type, distribution_named("uniform"), count);
}

uint64_t bin_of(const draw *d, const items *drawn, uint64_t i)
{
    const uint64_t bins = d->of[SET_BINS], bits = lead_bits(drawn, i);
    if (d->data->kind == WHOLE)
        return (drawn->is_float ? (uint64_t)float_value(drawn, bits) : bits) % bins;
    if (!drawn->is_float)
        return (rank_of(drawn, bits) << (64 - 8 * drawn->width) >> 32) * bins >> 32;
    const double value = float_value(drawn, bits);
    const double unit = d->data->kind == CENTRED ? value / 16 + 0.5 : value;
    return unit < 1 ? (uint64_t)(int64_t)(unit * (double)(int64_t)bins) : bins - 1;
}

const char *too_many_bins(const draw *d)
{
    return d->of[SET_BINS] - 1 > greatest_whole(&d->item) ? "bins: more than the type has values"
                                                          : NULL;
}
