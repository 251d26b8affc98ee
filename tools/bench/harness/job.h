/* A row's data on the device. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "row.h"

/* Prepares the row's data and puts it on the device. Close the job either way. */
aw_status open_job(job *j, const row *r, aw_context *aw, uint64_t n);
void close_job(job *j, const row *r);

size_t bytes_of(const aw_view *view);

/* Outputs are filled with this byte before a checked call, so that it cannot pass by doing nothing.
 */
enum { POISON = 0xA5 };
void poison_outputs(const job *j);

/* Reads the outputs into `host_out`. */
bool fetch_outputs(const job *j);

#endif
