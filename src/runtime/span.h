/* The device's time for one call, from the profiling events of its commands. */
#ifndef AWI_RUNTIME_SPAN_H
#define AWI_RUNTIME_SPAN_H

#include <anywarp/base.h>

/* A call's first and latest commands; `last` is NULL if there was one, and both if none. */
typedef struct awi_span {
    cl_event first, last;
} awi_span;

/* Takes ownership of `event`. */
void awi_extend_span(awi_span *span, cl_event event);
void awi_free_span(awi_span *span);

/* Waits for a span that is not empty to end. */
aw_status awi_measure_span(awi_span span, double *seconds);

#endif
