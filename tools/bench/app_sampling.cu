/* CUB 3.2 has a top-k of one row only. For a batch, blocks sift pieces of the rows with its block
 * sort. Either way, one block a row then orders the finalists, weighs them and draws. */
#include "apps.h"

#include "peer.cuh"

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>

namespace
{

constexpr int TOP_K = 50, GROUP = 256, PIECES = 10;
constexpr float temperature = 0.8F, top_p = 0.9F;

__device__ __half least()
{
    return __ushort_as_half(0xfc00);
}

/* A block keeps the best TOP_K of its piece. TOP_K of its threads have a logit no less than the
 * TOP_K-th of the threads' maxima, so it sorts only those that reach that, GROUP at a time. */
__global__ __launch_bounds__(GROUP) void sift(const __half *logits, int columns, size_t pitch,
                                              __half *finalists, uint32_t *tokens)
{
    using sort = cub::BlockRadixSort<__half, GROUP, 1, uint32_t>;
    __shared__ typename sort::TempStorage storage;
    __shared__ uint32_t pool[GROUP], pooled;
    __shared__ __half bar;
    const __half *const row = logits + blockIdx.y * pitch;
    const int length = (columns + PIECES - 1) / PIECES;
    const int begin = blockIdx.x * length + threadIdx.x,
              end = min((blockIdx.x + 1) * length, columns);

    __half key[1] = {least()};
    uint32_t token[1] = {0};
#pragma unroll 10
    for (int k = begin; k < end; k += GROUP)
        key[0] = __hmax(key[0], row[k]);
    sort(storage).SortDescending(key, token);
    if (threadIdx.x == TOP_K - 1) {
        bar = key[0];
        pooled = TOP_K;
    }
    key[0] = least();
    __syncthreads(); /* The bar is set, and the sort's storage is free. */

    /* Threads below TOP_K hold the best so far. The others take what passes, until all has. */
    const __half lowest = bar;
    for (int k = begin, is_full = true; is_full;) {
#pragma unroll 10
        for (; k < end; k += GROUP)
            if (row[k] >= lowest) {
                const uint32_t place = atomicAdd(&pooled, 1);
                if (place >= GROUP)
                    break;
                pool[place] = k;
            }
        is_full = __syncthreads_or(k < end); /* The pool is filled. */
        if (threadIdx.x >= TOP_K) {
            token[0] = pool[threadIdx.x];
            key[0] = threadIdx.x < pooled ? row[token[0]] : least();
        }
        sort(storage).SortDescending(key, token);
        pooled = TOP_K;
        __syncthreads(); /* The pool is empty, and the sort's storage is free. */
    }
    if (threadIdx.x < TOP_K) {
        const int place = (blockIdx.y * PIECES + blockIdx.x) * TOP_K + threadIdx.x;
        finalists[place] = key[0];
        tokens[place] = token[0];
    }
}

template <int THREADS, int EACH>
__global__ __launch_bounds__(THREADS) void draw_token(const __half *finalists,
                                                      const uint32_t *tokens, int count,
                                                      const float *uniform, uint32_t *drawn)
{
    using sort = cub::BlockRadixSort<__half, THREADS, EACH, uint32_t>;
    using scan = cub::BlockScan<float, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename sort::TempStorage sorting;
    __shared__ typename scan::TempStorage scanning;
    __shared__ float greatest, sums[THREADS];
    __half keys[EACH];
    uint32_t own[EACH];
    for (int k = 0, at = threadIdx.x * EACH; k < EACH; k++, at++) {
        keys[k] = at < count ? finalists[blockIdx.x * count + at] : least();
        own[k] = at < count ? tokens[blockIdx.x * count + at] : 0;
    }
    sort(sorting).SortDescendingBlockedToStriped(keys, own);
    if (threadIdx.x == 0)
        greatest = keys[0];
    __syncthreads(); /* The greatest is set. */
    const bool is_kept = threadIdx.x < TOP_K;
    float sum = is_kept ? __expf((float{keys[0]} - greatest) / temperature) : 0, total;
    scan(scanning).InclusiveSum(sum, sum, total);
    sums[threadIdx.x] = sum;
    const int cut = __syncthreads_count(is_kept && sum < top_p * total); /* The sums are set. */
    if (threadIdx.x == __syncthreads_count(is_kept && sum < uniform[blockIdx.x] * sums[cut]))
        drawn[blockIdx.x] = own[0];
}

} // namespace

void cub_sampling(peer_call *call)
{
    const unsigned rows = call->numbers[SAMPLING_ROWS];
    const __half *const logits = input<__half>(call, SAMPLING_LOGITS);
    const float *const uniform = input<float>(call, SAMPLING_UNIFORM);
    scratch_parts scratch(call);
    __half *const finalists = scratch.take<__half>(rows * PIECES * TOP_K);
    uint32_t *const tokens = scratch.take<uint32_t>(rows * PIECES * TOP_K);

    if (rows == 1) {
        using namespace cuda::execution;
        cub::DeviceTopK::MaxPairs(CUB_REST(scratch), logits, finalists,
                                  thrust::make_counting_iterator(0U), tokens, count(call), TOP_K,
                                  require(determinism::not_guaranteed, output_ordering::unsorted));
        if (call->scratch)
            draw_token<64, 1><<<1, 64>>>(finalists, tokens, TOP_K, uniform, out(call));
    } else if (call->scratch) {
        sift<<<dim3(PIECES, rows), GROUP>>>(logits, count(call), call->numbers[SAMPLING_PITCH],
                                            finalists, tokens);
        draw_token<GROUP, 2>
            <<<rows, GROUP>>>(finalists, tokens, PIECES * TOP_K, uniform, out(call));
    }
}
