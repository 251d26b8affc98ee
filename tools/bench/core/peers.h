#ifndef BENCH_CORE_PEERS_H
#define BENCH_CORE_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

void cub_transform(peer_call *call);
void cub_sum(peer_call *call);
void cub_sum_of_squares(peer_call *call);
void cub_scan_u8(peer_call *call);
void cub_scan_u32(peer_call *call);
void cub_scan_f32(peer_call *call);
void cub_select_odd(peer_call *call);
void cub_sort_u32(peer_call *call);
void cub_sort_u64(peer_call *call);
void cub_sort_f32(peer_call *call);
void cub_sort_pairs(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
