#ifndef BENCH_SEGMENTS_OFFSETS_H
#define BENCH_SEGMENTS_OFFSETS_H

#include "row.h"

/* In place of a length: one in x segments has x items or more, up to 2^22. */
enum { POWER_LAW = 0 };

/* Adds the i32 offsets that cut `j->n` items into segments of `length`, or for a ragged draw, of
 * that on average. Sets their count in `j->numbers`. */
const int32_t *add_offsets(job *j, uint64_t length);

#endif
