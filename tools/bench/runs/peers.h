#ifndef BENCH_RUNS_PEERS_H
#define BENCH_RUNS_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

void cub_unique(peer_call *call);
void cub_run_lengths(peer_call *call);
void cub_reduce_by_key(peer_call *call);
void cub_scan_by_key(peer_call *call);

void cub_partition_odd(peer_call *call);
void cub_partition_three_ways(peer_call *call);
void cub_differences(peer_call *call);
void thrust_fill(peer_call *call);
void thrust_reverse(peer_call *call);
void thrust_gather(peer_call *call);

void cub_argmin(peer_call *call);
void cub_count_odd(peer_call *call);
void thrust_find_zero(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
