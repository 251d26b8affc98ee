/* As in the first renderer of Gaussian splats (Kerbl and others, 2023), but that counting is fused
 * into the scan, and the tiles' ranges are searched for. */
#include "apps.h"

#include "peer.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/transform_iterator.h>

namespace
{

constexpr int GROUP = 256, ACROSS = 120, DOWN = 68, TILES = ACROSS * DOWN, KEY_BITS = 32 + 13;

__device__ int2 tiles_along(float centre, float radius, float tiles)
{
    return make_int2(fminf(fmaxf(floorf((centre - radius) / 16), 0), tiles),
                     fminf(fmaxf(ceilf((centre + radius) / 16), 0), tiles));
}

struct area {
    __device__ uint32_t operator()(float4 splat) const
    {
        const int2 x = tiles_along(splat.x, splat.z, ACROSS),
                   y = tiles_along(splat.y, splat.z, DOWN);
        return (x.y - x.x) * (y.y - y.x);
    }
};

/* A warp lists its 32 splats together, so that its stores are coalesced whatever their sizes. */
__global__ void expand(const float4 *splats, const uint32_t *ends, uint32_t n, uint64_t *keys,
                       uint32_t *owners)
{
    const uint32_t lane = threadIdx.x % 32, first = blockIdx.x * GROUP + threadIdx.x - lane;
    if (first >= n)
        return;
    const uint32_t own = min(first + lane, n - 1), end = ends[own], begin = own ? ends[own - 1] : 0;
    const float4 splat = splats[own];
    const int2 x = tiles_along(splat.x, splat.z, ACROSS), y = tiles_along(splat.y, splat.z, DOWN);
    const uint32_t corner = y.x * ACROSS + x.x, width = x.y - x.x, last = __shfl_sync(~0U, end, 31);
    for (uint32_t at = __shfl_sync(~0U, begin, 0) + lane; at - lane < last; at += 32) {
        uint32_t owner = 0;
        for (uint32_t step = 16; step; step /= 2)
            owner += __shfl_sync(~0U, end, owner + step - 1) <= at ? step : 0;
        const uint32_t rank = at - __shfl_sync(~0U, begin, owner);
        const uint32_t across = max(__shfl_sync(~0U, width, owner), 1U);
        const uint32_t tile =
            __shfl_sync(~0U, corner, owner) + rank / across * ACROSS + rank % across;
        const uint32_t depth = __float_as_uint(__shfl_sync(~0U, splat.w, owner));
        if (at < last) {
            keys[at] = uint64_t{tile} << 32 | depth;
            owners[at] = first + owner;
        }
    }
}

__global__ void find_starts(const uint64_t *keys, uint32_t count, uint32_t *starts)
{
    const uint32_t tile = blockIdx.x * GROUP + threadIdx.x;
    if (tile > TILES)
        return;
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (keys[middle] >> 32 < tile)
            low = middle + 1;
        else
            high = middle;
    }
    starts[tile] = low;
}

} // namespace

void cub_splat(peer_call *call)
{
    const int n = count(call);
    const float4 *const splats = input<float4>(call);
    uint32_t total = call->numbers[SPLAT_ROOM];
    scratch_parts scratch(call);
    uint64_t *const keys = scratch.take<uint64_t>(total), *const sorted =
                                                              scratch.take<uint64_t>(total);
    uint32_t *const owners = scratch.take<uint32_t>(total), *const ends = scratch.take<uint32_t>(n);

    cub::DeviceScan::InclusiveSum(CUB_REST(scratch),
                                  thrust::make_transform_iterator(splats, area{}), ends, n);
    if (call->scratch) {
        /* The sort takes its length from the host, which waits for it while the device expands. */
        static uint32_t *pinned;
        static cudaEvent_t copied;
        if (!pinned) {
            cudaMallocHost(&pinned, sizeof *pinned);
            cudaEventCreateWithFlags(&copied, cudaEventDisableTiming);
        }
        cudaMemcpyAsync(pinned, ends + n - 1, sizeof *pinned, cudaMemcpyDeviceToHost);
        cudaEventRecord(copied);
        expand<<<(n + GROUP - 1) / GROUP, GROUP>>>(splats, ends, n, keys, owners);
        cudaEventSynchronize(copied);
        total = *pinned;
    }
    cub::DeviceRadixSort::SortPairs(CUB_REST(scratch), keys, sorted, owners,
                                    out(call, SPLAT_LISTED), total, 0, KEY_BITS);
    if (call->scratch)
        find_starts<<<TILES / GROUP + 1, GROUP>>>(sorted, total, out(call, SPLAT_STARTS));
}
