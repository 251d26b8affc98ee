/* The calls of CUDA's libraries that rows are set beside. Each is in its family's .cu file. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

peer_finder cub_transform, cub_differences;
void thrust_fill(peer_call *call);
void thrust_reverse(peer_call *call);
void thrust_gather(peer_call *call);

peer_finder cub_reduce;
void cub_sum_of_squares(peer_call *call);

peer_finder cub_scan;

/* What `numbers` holds for a predicate: the bits of the limits that items are compared with, and
 * for a find, the items up to and including the first match. */
enum { LIMIT, SECOND_LIMIT, ITEMS_TO_MATCH };

peer_finder cub_select, cub_partition, cub_argmin, cub_count, cub_count_to_match;

peer_finder cub_unique, cub_run_lengths, cub_reduce_by_key, cub_scan_by_key;

peer_finder thrust_lower_bound;

/* `numbers[0]` is the length of the first input. */
peer_finder cub_merge;
void thrust_set_intersection(peer_call *call);
void thrust_set_union(peer_call *call);

peer_finder cub_sort, cub_sort_of_bucket_bits;
/* `state` is the keys in host memory, and room for as many after them. */
void cub_sort_on_host(peer_call *call);

peer_finder cub_top, cub_histogram, cub_reduce_by_group, cub_group_by;

/* What `numbers` holds: the segments, or a square matrix's rows, and its entries. */
enum { SEGMENT_COUNT, ENTRY_COUNT };

peer_finder cub_segmented_reduce, cub_segmented_argmax, cub_segmented_sort, cub_batched_copy;

void cusparse_multiply_f32(peer_call *call);
void cusparse_multiply_f64(peer_call *call);

/* `numbers[0]` is a matrix's side, or a system's size. */
void cublas_multiply_f32(peer_call *call);
void cublas_multiply_f64(peer_call *call);
void cublas_transpose(peer_call *call);
void cusparse_tridiagonal(peer_call *call);

void curand_bits(peer_call *call);
void curand_uniform_f32(peer_call *call);
void curand_uniform_f64(peer_call *call);
void curand_normal_f32(peer_call *call);
void curand_normal_f64(peer_call *call);

void cub_pipeline(peer_call *call);
void cub_query(peer_call *call);

/* The tile of both sides. */
enum { TILE_GROUP = 256, TILE_EACH = 8, TILE_ITEMS = TILE_GROUP * TILE_EACH };

void cub_block_scan(peer_call *call);
void cub_block_radix_sort(peer_call *call);
void cub_block_merge_sort(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
