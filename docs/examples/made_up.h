/* For the applications' made-up inputs and serial results, which the benchmark uses too. */
#ifndef EXAMPLES_MADE_UP_H
#define EXAMPLES_MADE_UP_H

#include "require.h"

/* In [0, 1). */
static inline double next_uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (double)(int64_t)(*state >> 11) * 0x1p-53;
}

/* Roughly normal, within 3 of zero. */
static inline double next_normal(uint64_t *state)
{
    double sum = 0;
    for (int term = 0; term < 3; term++)
        sum += 2 * next_uniform(state) - 1;
    return sum;
}

static inline void *zeroed(size_t count, size_t size)
{
    void *const memory = calloc(count + 1, size);
    require(memory != NULL);
    return memory;
}

#endif
