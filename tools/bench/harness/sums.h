/* Items whose sums are the same in any order, and the checks of those sums. */
#ifndef BENCH_SUMS_H
#define BENCH_SUMS_H

#include "items.h"

/* Unsigned members have any bits. Others are 1 or -1. */
items add_summands(job *j, const item_type *type, uint64_t count);

/* The built-in sum, or the same as a function of the draw's own. */
aw_function plus_of(const draw *d);

/* A member as a whole number, and whether one is `whole`, wrapped or rounded to its type. */
uint64_t whole_at(const items *a, uint64_t member);
bool holds_whole(const items *a, uint64_t member, uint64_t whole);

/* Whether `out` has the sum of items `begin` to `end` - 1 at `at`, or their running sums. */
bool is_sum(const items *in, uint64_t begin, uint64_t end, const items *out, uint64_t at);
bool is_scan(const items *in, uint64_t begin, uint64_t end, const items *out, bool exclusive);

#endif
