#ifndef BENCH_KERNELS_PEERS_H
#define BENCH_KERNELS_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The tile of both sides. */
enum { TILE_GROUP = 256, TILE_EACH = 8, TILE_ITEMS = TILE_GROUP * TILE_EACH };

void cub_block_scan(peer_call *call);
void cub_block_radix_sort(peer_call *call);
void cub_block_merge_sort(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
