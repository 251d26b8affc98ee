/* Random numbers on the host, one at a time and in long double. */
#ifndef CONFORMANCE_RANDOM_SERIAL_H
#define CONFORMANCE_RANDOM_SERIAL_H

#include <anywarp/random.h>

/* Replaces a counter with its Philox 4x32-10 block. */
void serial_philox(uint32_t words[4], uint64_t seed);

/* Whether `items[index]` is the number that aw_random() must write there. */
bool is_right_random(aw_type type, const aw_random_options *options, const void *items,
                     uint64_t index);

#endif
