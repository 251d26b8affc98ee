/* A call's segments, and the host's side of cl/device/engine/spans.cl. */
#ifndef AWI_ENGINE_SPANS_H
#define AWI_ENGINE_SPANS_H

#include "expr/program.h"

typedef struct awi_segments {
    const awi_range *offsets; /* Where each begins. */
    const awi_range *each;    /* Where each ends. Its length is the number of segments. */
    bool are_apart;           /* Otherwise `each` is the offsets from the second on. */
} awi_segments;

/* Segments that lie end to end. */
awi_segments awi_segments_of(awi_call *call, const awi_range *offsets);

/* From a call's `offsets`, and its option `ends`. The second gives all zeros if neither is given.
 */
awi_segments awi_segments_input(awi_call *call, const aw_view *offsets, const aw_view *ends);
awi_segments awi_optional_segments(awi_call *call, const aw_view *offsets, const aw_view *ends);

/* One u64 for each segment. */
const awi_range *awi_begins(awi_call *call, awi_segments segments);

/* The same. A segment that is not within `items` has length 0, and AW_ERROR_DATA surfaces. */
const awi_range *awi_lengths(awi_call *call, awi_segments segments, const awi_range *items);

/* The argument that an error in the segments is laid to. */
const char *awi_label_of_bounds(awi_segments segments);

/* An estimate of the segments' mean length, as if they covered `items`. */
uint64_t awi_mean_length(awi_segments segments, const awi_range *items);

/* Gives `program` the slots of spans.cl, or just its two counts. Only the length of `items` is
 * used. */
void awi_span_slots(awi_call *call, awi_program *program, awi_segments segments,
                    const awi_range *items);
void awi_count_slots(awi_call *call, awi_program *program, const awi_range *segments,
                     const awi_range *items);

#endif
