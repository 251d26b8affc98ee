/* Which passes a radix sort leaves out. The host queues a launch for each digit, but a digit on
 * which all keys agree needs no pass.
 *
 * The first launch reads the input and the last writes the output, so both always run. Those
 * between alternate between two buffers, so they drop out in pairs. */
#pragma once

#include "bits.cl"

typedef struct radix_task {
    bool is_idle;
    uint pass; /* How many launches before this one were not idle. */
    uint digit;
} radix_task;

/* `digits` has a bit for each digit that needs a pass. */
AW_INLINE radix_task radix_task_of(uint launch, uint digits, RADIX_BIT_PARAMETERS)
{
    const uint launches = AW_DIVIDE_UP(end_bit - begin_bit, RADIX_DIGIT_BITS);
    while (popcount(digits) < min(launches, 2U) || (launches - popcount(digits)) % 2)
        digits |= digits + 1; /* Adds the lowest that is left. */
    const uint last_pass = popcount(digits) - 1, pass = min(launch, last_pass);
    for (uint done = 0; done < pass; done++)
        digits &= digits - 1;
    return (radix_task){launch >= last_pass && launch < launches - 1, pass,
                        31 - clz(digits & -digits)};
}
