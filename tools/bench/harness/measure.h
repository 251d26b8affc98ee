/* Setting up a row, checking it, and timing it. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "row.h"

/* The median time of one call, or if that is 0, why there is none. */
typedef struct timing {
    double seconds;
    char trouble[512];
    double first_seconds; /* With building programs and taking scratch. */
    uint64_t scratch_bytes;
} timing;

/* Prepares the row's data and puts it on the device. Close the job either way. */
aw_status open_job(job *j, const row *r, aw_context *aw, uint64_t n);
void close_job(job *j, const row *r);

/* Makes timing wait for any other process that is timing with the same lock file. */
bool take_turns_through(const char *path);

/* Keeps the others from timing until this process's next turn or its exit. Opening and closing a
 * context would disturb them. */
void hold_off_timing(void);

/* Both sides have one clock: the host's, over a batch of queued calls and one wait. */
timing time_anywarp(job *j, const row *r, bool checks);
timing time_peer(job *j, const row *r, bool checks);

/* The device's own copy rate, in bytes read plus bytes written a second; 0 on error. */
double measure_copy_rate(aw_context *aw, uint64_t bytes);

#endif
