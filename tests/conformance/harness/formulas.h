/* Data too large to move through the host. A plain OpenCL kernel writes or checks it, from a
 * formula: an OpenCL C expression in the index `i` and the given number `n`, both ulong. */
#ifndef CONFORMANCE_FORMULAS_H
#define CONFORMANCE_FORMULAS_H

#include "trial.h"

/* These take what device_blank() returned, with items of u8 or u32. */
void fill_by_formula(trial *t, aw_view view, const char *formula, uint64_t n);

/* The first `count` items follow the formula, and the rest are as device_blank() left them. */
void expect_formula(trial *t, const char *what, aw_view view, uint64_t count, const char *formula,
                    uint64_t n);

#endif
