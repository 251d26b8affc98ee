/* aw_histogram() as a step of a larger call. */
#ifndef AWI_HISTOGRAM_HISTOGRAM_H
#define AWI_HISTOGRAM_HISTOGRAM_H

#include "expr/range.h"

/* Only `in` and `bins` are required: samples are then bin numbers, and are counted.
 * The rest is as in aw_histogram_options. The length of `bins` is not on the device. */
typedef struct awi_histogram {
    const awi_range *in, *bins;
    const awi_range *lower, *upper, *edges;
    const awi_range *weights; /* At least as long as `in`. */
    const awi_range *running; /* For a piece of the input; see awi_plan_running_sums(). */
    uint32_t channels;
    bool adds, is_atomic;
} awi_histogram;

void awi_plan_histogram(awi_call *call, awi_histogram histogram);

#endif
