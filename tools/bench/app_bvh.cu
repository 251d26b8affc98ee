/* The steps and the kernel of docs/examples/write_kernels/bvh.h, in CUDA. */
#include "apps.h"

#include "peer.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

namespace
{

constexpr int GROUP = 256, GROW_GROUP = 64, CODE_BITS = 30;

struct alignas(8) box {
    float low[3], high[3];
};

struct alignas(32) branch {
    box bounds;
    uint32_t target, leaves;
};

struct enclose {
    __device__ box operator()(box a, const box &b) const
    {
        for (int k = 0; k < 3; k++) {
            a.low[k] = fminf(a.low[k], b.low[k]);
            a.high[k] = fmaxf(a.high[k], b.high[k]);
        }
        return a;
    }
};

__device__ uint32_t spread(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

__global__ void encode(const box *boxes, uint32_t n, const box *scene, uint32_t *codes,
                       uint32_t *indices, uint32_t *arrivals)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    const box item = boxes[i];
    uint32_t code = 0;
    for (int k = 0; k < 3; k++) {
        const float offset = (item.low[k] + item.high[k]) / 2 - scene->low[k];
        const float cell = __fdividef(1024 * offset, scene->high[k] - scene->low[k]);
        code |= spread(fminf(cell, 1023)) << k;
    }
    codes[i] = code;
    indices[i] = i;
    arrivals[i] = 0;
}

__device__ uint64_t gap_after(const uint32_t *codes, uint32_t k)
{
    return uint64_t{codes[k] ^ codes[k + 1]} << 32 | (k ^ (k + 1));
}

__global__ void grow(const box *boxes, uint32_t n, const uint32_t *codes, const uint32_t *order,
                     uint32_t *arrivals, branch *branches)
{
    uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;
    if (first >= n)
        return;
    branch subtree = {boxes[order[first]], order[first], 1};
    while (subtree.leaves < n) {
        const uint32_t last = first + subtree.leaves - 1;
        const bool is_left =
            first == 0 || (last < n - 1 && gap_after(codes, last) < gap_after(codes, first - 1));
        const uint32_t node = is_left ? last : first - 1;
        branches[2 * node + !is_left] = subtree;
        __threadfence(); /* The branch is written before its arrival is counted. */
        if (atomicAdd(&arrivals[node], 1) == 0)
            return;
        __threadfence(); /* The sibling's arrival is seen before its branch is read. */
        const branch other = branches[2 * node + is_left];
        subtree = {enclose{}(subtree.bounds, other.bounds), node, subtree.leaves + other.leaves};
        first -= is_left ? 0 : other.leaves;
    }
    branches[2 * (n - 1)] = subtree;
}

} // namespace

void cub_bvh(peer_call *call)
{
    const int n = count(call);
    const box *const boxes = input<box>(call);
    const box nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    scratch_parts scratch(call);
    box *const scene = scratch.take<box>(1);
    uint32_t *const codes = scratch.take<uint32_t>(n), *const sorted = out(call, BVH_CODES);
    uint32_t *const indices = scratch.take<uint32_t>(n), *const arrivals =
                                                             scratch.take<uint32_t>(n);

    cub::DeviceReduce::Reduce(CUB_REST(scratch), boxes, scene, n, enclose{}, nothing);
    if (call->scratch)
        encode<<<(n + GROUP - 1) / GROUP, GROUP>>>(boxes, n, scene, codes, indices, arrivals);
    cub::DeviceRadixSort::SortPairs(CUB_REST(scratch), codes, sorted, indices, out(call, BVH_ORDER),
                                    n, 0, CODE_BITS);
    if (call->scratch)
        grow<<<(n + GROW_GROUP - 1) / GROW_GROUP, GROW_GROUP>>>(
            boxes, n, sorted, out(call, BVH_ORDER), arrivals, output<branch>(call, BVH_BRANCHES));
}
