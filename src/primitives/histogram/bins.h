/* Bringing a histogram's sums into its bins, with one rounding, and never a wrap. */
#ifndef AWI_HISTOGRAM_BINS_H
#define AWI_HISTOGRAM_BINS_H

#include "primitives/histogram/histogram.h"

/* The integers of cl/device/histogram/i128.cl. */
#define AWI_I128 AW_VECTOR(AW_U64, 2)

#define AWI_BIN_OVERFLOWS "a sum does not fit in their type"

/* Writes or adds `sums` to the bins, or if there are running sums, adds it to those. Its items are
 * numbers, or for integer bins, may be AWI_I128. */
void awi_plan_bins(awi_call *call, const awi_histogram *h, const awi_range *sums);

/* For an input that comes in pieces: zeros for `running`, in a type that neither drifts nor wraps.
 * NULL for counts in integer bins, which can be added up where they are. */
const awi_range *awi_plan_running_sums(awi_call *call, const awi_histogram *h);

/* After the last piece, brings the running sums into the bins. */
void awi_plan_last_sums(awi_call *call, awi_histogram h);

#endif
