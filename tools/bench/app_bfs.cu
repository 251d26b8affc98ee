/* The method of docs/examples/search_graphs/bfs.h. CUB's calls take their lengths from the host, so
 * each level reads the frontier's size back. The edges are shared out by a kernel of its own, with
 * which the search takes half as long as with DeviceCopy::Batched. */
#include "apps.h"

#include "peer.cuh"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

constexpr uint32_t GROUP = 256, EACH = 4, TILE = GROUP * EACH, GROUPS = 2048;

__global__ void start(uint32_t *depths, uint32_t n, uint32_t source, uint32_t *frontier)
{
    const uint32_t v = blockIdx.x * GROUP + threadIdx.x;
    if (v < n)
        depths[v] = v == source ? 0 : ~0U;
    if (v == 0)
        frontier[0] = source;
}

struct degree {
    const uint32_t *offsets;
    __device__ uint32_t operator()(uint32_t v) const
    {
        return offsets[v + 1] - offsets[v];
    }
};

struct equals {
    uint32_t level;
    __device__ bool operator()(uint32_t depth) const
    {
        return depth == level;
    }
};

/* The first of the `count` rising `ends` that is above `edge`, which the last one is. */
__device__ uint32_t owner_of(const uint32_t *ends, uint32_t count, uint32_t edge)
{
    uint32_t at = 0;
    for (; count > 1; count -= count / 2)
        at += ends[at + count / 2 - 1] <= edge ? count / 2 : 0;
    return at;
}

/* Each block takes an equal run of the frontier's edges, whose running count is `ends`. It stages
 * GROUP vertices at a time, and its threads search those for the owners of their edges. */
__global__ void visit(const uint32_t *offsets, const uint32_t *targets, const uint32_t *frontier,
                      const uint32_t *ends, uint32_t size, uint32_t *depths, uint32_t level)
{
    __shared__ uint32_t staged_ends[GROUP], shifts[GROUP];
    const uint32_t total = ends[size - 1], share = max((total + GROUPS - 1) / GROUPS, TILE);
    uint32_t edge = blockIdx.x * share;
    if (edge >= total)
        return;
    const uint32_t last = min(edge + share, total);
    for (uint32_t first = owner_of(ends, size, edge); edge < last; first += GROUP) {
        const uint32_t own = min(first + threadIdx.x, size - 1);
        staged_ends[threadIdx.x] = ends[own];
        shifts[threadIdx.x] = offsets[frontier[own] + 1] - ends[own];
        __syncthreads(); /* The vertices are staged. */
        const uint32_t end = min(staged_ends[GROUP - 1], last);
        for (uint32_t base = edge + threadIdx.x; base < end; base += TILE) {
            uint32_t vertices[EACH], seen[EACH];
#pragma unroll
            for (uint32_t k = 0; k < EACH; k++) {
                const uint32_t at = min(base + k * GROUP, end - 1);
                vertices[k] = targets[at + shifts[owner_of(staged_ends, GROUP, at)]];
            }
#pragma unroll
            for (uint32_t k = 0; k < EACH; k++)
                seen[k] = depths[vertices[k]];
#pragma unroll
            for (uint32_t k = 0; k < EACH; k++)
                if (seen[k] > level)
                    depths[vertices[k]] = level;
        }
        edge = end;
        __syncthreads(); /* They are done with. */
    }
}

} // namespace

void cub_bfs(peer_call *call)
{
    const uint32_t n = call->numbers[BFS_VERTICES];
    const uint32_t *const offsets = in(call, BFS_OFFSETS), *const targets = in(call, BFS_TARGETS);
    uint32_t *const depths = out(call);
    scratch_parts scratch(call);
    uint32_t *const frontier = scratch.take<uint32_t>(n), *const ends = scratch.take<uint32_t>(n);
    uint32_t *const found = scratch.take<uint32_t>(1);

    if (call->scratch)
        start<<<(n + GROUP - 1) / GROUP, GROUP>>>(depths, n, call->numbers[BFS_SOURCE], frontier);
    for (uint32_t level = 1, size = call->scratch ? 1 : n; size > 0; level++) {
        const auto degrees = thrust::make_transform_iterator(frontier, degree{offsets});
        cub::DeviceScan::InclusiveSum(CUB_REST(scratch), degrees, ends, size);
        if (call->scratch)
            visit<<<GROUPS, GROUP>>>(offsets, targets, frontier, ends, size, depths, level);
        cub::DeviceSelect::FlaggedIf(CUB_REST(scratch), thrust::make_counting_iterator(0U), depths,
                                     frontier, found, n, equals{level});
        size = 0;
        if (call->scratch)
            cudaMemcpy(&size, found, sizeof size, cudaMemcpyDeviceToHost);
    }
}
