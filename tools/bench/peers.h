/* The calls of CUDA's libraries that rows are set beside. Each is in its family's .cu file. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

void cub_transform(peer_call *call);
void cub_differences(peer_call *call);
void thrust_fill(peer_call *call);
void thrust_reverse(peer_call *call);
void thrust_gather(peer_call *call);

void cub_sum(peer_call *call);
void cub_sum_of_squares(peer_call *call);

void cub_scan_u8(peer_call *call);
void cub_scan_u32(peer_call *call);
void cub_scan_f32(peer_call *call);

void cub_select_odd(peer_call *call);

void cub_argmin(peer_call *call);
void cub_count_odd(peer_call *call);
void thrust_find_zero(peer_call *call);

void cub_unique(peer_call *call);
void cub_run_lengths(peer_call *call);
void cub_reduce_by_key(peer_call *call);
void cub_scan_by_key(peer_call *call);

void thrust_lower_bound(peer_call *call);

void cub_merge_keys(peer_call *call);
void cub_merge_pairs(peer_call *call);
void thrust_set_intersection(peer_call *call);
void thrust_set_union(peer_call *call);

void cub_sort_u32(peer_call *call);
void cub_sort_u64(peer_call *call);
void cub_sort_f32(peer_call *call);
void cub_sort_pairs(peer_call *call);
void cub_merge_sort(peer_call *call);

void cub_partition_odd(peer_call *call);
void cub_partition_three_ways(peer_call *call);

/* These two sort all the keys into scratch memory, and leave the output alone. */
void cub_sort_descending(peer_call *call);
void cub_sort_rows_descending(peer_call *call);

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

/* `numbers[0]` is a matrix's side, or a system's size. */
void cublas_multiply_f32(peer_call *call);
void cublas_multiply_f64(peer_call *call);
void cublas_transpose(peer_call *call);
void cusparse_tridiagonal(peer_call *call);

/* Where each of input 0 belongs among the sorted input 1. */
void thrust_search_keys_u32(peer_call *call);
void thrust_search_keys_u64(peer_call *call);

void curand_bits(peer_call *call);
void curand_uniform_f32(peer_call *call);
void curand_uniform_f64(peer_call *call);
void curand_normal_f32(peer_call *call);
void curand_normal_f64(peer_call *call);

/* The tile of both sides. */
enum { TILE_GROUP = 256, TILE_EACH = 8, TILE_ITEMS = TILE_GROUP * TILE_EACH };

void cub_block_scan(peer_call *call);
void cub_block_radix_sort(peer_call *call);
void cub_block_merge_sort(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
