/* Calls whose host views do not fit on the device.
 *
 * A public call tries one of these before its awi_accept(). It returns false, having done nothing,
 * if the views fit or cannot be cut into pieces. Otherwise it accepts the call and does all its
 * work.
 */
#ifndef AWI_STREAM_STREAM_H
#define AWI_STREAM_STREAM_H

#include "primitives/engine/accumulator.h"
#include "primitives/histogram/histogram.h"
#include "primitives/select.h"
#include "primitives/sort/radix.h"
#include "primitives/sort/sort.h"

bool awi_stream_copy(awi_call *call, const awi_range *in, const awi_range *out,
                     const awi_range *where);
bool awi_stream_reduce(awi_call *call, awi_scan sum, bool reproducible);
bool awi_stream_scan(awi_call *call, awi_scan scan, bool reproducible);
bool awi_stream_select(awi_call *call, awi_select select);
bool awi_stream_histogram(awi_call *call, awi_histogram histogram);

/* `bits` is NULL unless the keys take the radix sort; then it gives their order. */
bool awi_stream_sort(awi_call *call, awi_sort sort, const awi_radix_sort *bits);

#endif
