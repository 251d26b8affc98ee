/* A job's data again, in CUDA's memory. Calls that fail leave the cause in peer_error(). */
#ifndef BENCH_PEER_JOB_H
#define BENCH_PEER_JOB_H

#include "job.h"

/* Copies the inputs, and allocates outputs and the scratch that `peer` asks for. Close the call
 * either way. */
bool open_peer_call(peer_call *call, const job *j, peer_function peer);
void close_peer_call(const peer_call *call, const job *j);

void poison_peer_outputs(const peer_call *call, const job *j);
bool fetch_peer_outputs(const peer_call *call, const job *j);

#endif
