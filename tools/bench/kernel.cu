#include "peers.h"

#include "peer.cuh"

#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

using tile = uint32_t[TILE_EACH];

struct scan_tile {
    using collective = cub::BlockScan<uint32_t, TILE_GROUP, cub::BLOCK_SCAN_WARP_SCANS>;
    __device__ static void apply(collective team, tile &items)
    {
        team.InclusiveSum(items, items);
    }
};

struct radix_sort_tile {
    using collective = cub::BlockRadixSort<uint32_t, TILE_GROUP, TILE_EACH>;
    __device__ static void apply(collective team, tile &items)
    {
        team.Sort(items);
    }
};

struct merge_sort_tile {
    using collective = cub::BlockMergeSort<uint32_t, TILE_GROUP, TILE_EACH>;
    __device__ static void apply(collective team, tile &items)
    {
        team.Sort(items, [](uint32_t a, uint32_t b) { return a < b; });
    }
};

template <typename Work>
__global__ __launch_bounds__(TILE_GROUP) void each_tile(const uint32_t *in, uint32_t *out)
{
    using load = cub::BlockLoad<uint32_t, TILE_GROUP, TILE_EACH, cub::BLOCK_LOAD_TRANSPOSE>;
    using store = cub::BlockStore<uint32_t, TILE_GROUP, TILE_EACH, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        typename load::TempStorage loading;
        typename Work::collective::TempStorage working;
        typename store::TempStorage storing;
    } storage;
    const size_t first = size_t{blockIdx.x} * TILE_ITEMS;
    tile items;
    load(storage.loading).Load(in + first, items);
    __syncthreads();
    Work::apply(typename Work::collective(storage.working), items);
    __syncthreads();
    store(storage.storing).Store(out + first, items);
}

template <typename Work> static void launch(peer_call *call)
{
    if (call->scratch && call->n >= TILE_ITEMS)
        each_tile<Work><<<count(call) / TILE_ITEMS, TILE_GROUP>>>(input<uint32_t>(call),
                                                                  output<uint32_t>(call));
}

void cub_block_scan(peer_call *call)
{
    launch<scan_tile>(call);
}

void cub_block_radix_sort(peer_call *call)
{
    launch<radix_sort_tile>(call);
}

void cub_block_merge_sort(peer_call *call)
{
    launch<merge_sort_tile>(call);
}
