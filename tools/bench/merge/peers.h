#ifndef BENCH_MERGE_PEERS_H
#define BENCH_MERGE_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

void cub_merge_keys(peer_call *call);
void cub_merge_pairs(peer_call *call);
void cub_merge_sort(peer_call *call);
void thrust_set_intersection(peer_call *call);
void thrust_set_union(peer_call *call);
void thrust_lower_bound(peer_call *call);

/* These two sort all the keys into scratch memory, and leave the output alone. */
void cub_sort_descending(peer_call *call);
void cub_sort_rows_descending(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
