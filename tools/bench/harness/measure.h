/* Timing a row and its peer, and checking both. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "job.h"
#include "turns.h"

/* The time of one call, or if that is 0, why there is none. */
typedef struct timing {
    double seconds;
    char trouble[512];
    double first_seconds; /* With building programs and taking scratch. */
    uint64_t scratch_bytes, launches;
} timing;

/* Times anywarp, and unless `peer` is NULL, the row's peer. Both have one clock: the host's, over a
 * batch of queued calls and one wait. Their batches alternate, so that drift touches both alike. */
timing time_row(job *j, const row *r, bool checks, timing *peer);

/* The device's own copy rate, in bytes read plus bytes written a second; 0 on error. */
double measure_copy_rate(aw_context *aw, uint64_t bytes);

#endif
