#ifndef BENCH_SEGMENTS_PEERS_H
#define BENCH_SEGMENTS_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What `numbers` holds: the segments, or a square matrix's rows, and its entries. */
enum { SEGMENT_COUNT, ENTRY_COUNT };

/* The parameter is the number of bins. */
void cub_histogram_u8(peer_call *call);
void cub_histogram_f32(peer_call *call);

void cub_segmented_sum(peer_call *call);
void cub_segmented_sort(peer_call *call);
void cub_batched_copy(peer_call *call);
void cusparse_multiply_f32(peer_call *call);
void cusparse_multiply_f64(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
