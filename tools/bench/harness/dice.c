/* The sweep's choices. */
#include "primitive.h"

#include <assert.h>
#include <math.h>

enum { SHORTEST = 100, MOST_BYTES = 1 << 29 };

bool roll_chance(dice *roll, unsigned percent)
{
    return random_below(&roll->random, 100) < percent;
}

uint64_t roll_size(dice *roll, uint64_t least, uint64_t most)
{
    const double unit = (double)(random_bits(&roll->random) >> 11) * 0x1p-53;
    const double size = (double)least * pow(((double)most + 1) / (double)least, unit);
    const double power = exp2(floor(log2(size)));
    const bool rounds = random_below(&roll->random, 8) == 0 && power >= (double)least;
    const uint64_t chosen = (uint64_t)(rounds ? power : size);
    return chosen < most ? chosen : most;
}

static uint64_t least_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

uint64_t roll_percent(dice *roll)
{
    const uint64_t from_end =
        roll_chance(roll, 50) ? roll_size(roll, 1, 50) : 1 + random_below(&roll->random, 50);
    return roll_chance(roll, 50) ? from_end : 100 - from_end;
}

uint64_t roll_length(const draw *d, dice *roll)
{
    const uint64_t fitting = MOST_BYTES / (d->item.size + d->value.size);
    return roll_size(roll, SHORTEST, least_of(roll->longest, fitting));
}

void roll_items_among(draw *d, dice *roll, const char *const (*types)[2], size_t count)
{
    const char *const *const names = types[random_below(&roll->random, count)];
    find_item_type(names[0], &d->item);
    find_item_type(names[1], &d->value);
    d->of[SET_VALUES] = d->value.size != 0;
    d->of[SET_N] = roll_length(d, roll);
}

void roll_indices(draw *d, dice *roll)
{
    if (strcmp(d->value.name, "u32") == 0 && roll_chance(roll, 40)) {
        find_item_type("none", &d->value);
        d->of[SET_VALUES] = false;
        d->of[SET_INDICES] = true;
    }
}

void roll_data(draw *d, dice *roll)
{
    const items a = items_of(&d->item, NULL);
    size_t count = 1;
    while (distribution_at(count))
        count++;
    if (roll_chance(roll, 25))
        d->data = distribution_named(a.is_float && roll_chance(roll, 50) ? "normal" : "uniform");
    else
        do
            d->data = distribution_at(random_below(&roll->random, count));
        while (d->data->needs_64_bits && (a.width < 8 || a.is_float));
    const uint64_t most = d->data->kind == WHOLE ? least_of(greatest_whole(&d->item), 1ULL << 48)
                                                 : least_of(d->data->greatest_parameter, 4096);
    d->data_parameter = d->data->greatest_parameter ? roll_size(roll, 2, most) : 0;
    d->of[SET_DATA] = d->data != distribution_named("uniform");
}

static unsigned weight_among(const primitive *p, const primitive *const *among, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (among[i] == p)
            return 1;
    return count ? 0 : p->weight;
}

draw sweep_draw(uint64_t seed, uint64_t number, uint64_t longest, const primitive *const *among,
                size_t count)
{
    dice roll = {scramble(scramble(seed) + number), longest};
    draw d = {.data = distribution_named("uniform")};
    /* Each primitive replaces the choice so far with its share of the weight so far. */
    uint64_t total = 0;
    for (size_t i = 0; primitive_at(i); i++) {
        const unsigned weight = weight_among(primitive_at(i), among, count);
        total += weight;
        if (weight && random_below(&roll.random, total) < weight)
            d.primitive = primitive_at(i);
    }
    assert(d.primitive);
    d.primitive->vary(&d, &roll);
    d.of[SET_OFFSET] = roll_chance(&roll, 8);
    return d;
}
