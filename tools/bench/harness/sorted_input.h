#ifndef BENCH_SORTED_INPUT_H
#define BENCH_SORTED_INPUT_H

#include "row.h"

/* Half the items, as a random walk: about as if they were uniform and then sorted. */
static inline void add_sorted_input(job *j)
{
    const uint64_t count = j->n / 2, widest_gap = 2 * (UINT32_MAX / (count + 1));
    uint32_t *const keys = add_input(j, AW_U32, count);
    uint64_t key = 0;
    for (uint64_t i = 0; i < count; i++) {
        key += (random_bits(&j->random) >> 32) * widest_gap >> 32;
        keys[i] = key < UINT32_MAX ? (uint32_t)key : UINT32_MAX;
    }
}

#endif
