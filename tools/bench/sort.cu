#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

template <typename T> static void sort_keys(peer_call *call)
{
    cub::DeviceRadixSort::SortKeys(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call));
}

void cub_sort_u32(peer_call *call)
{
    sort_keys<uint32_t>(call);
}

void cub_sort_u64(peer_call *call)
{
    sort_keys<uint64_t>(call);
}

void cub_sort_f32(peer_call *call)
{
    sort_keys<float>(call);
}

void cub_sort_pairs(peer_call *call)
{
    cub::DeviceRadixSort::SortPairs(CUB_SCRATCH(call), input<uint32_t>(call),
                                    output<uint32_t>(call), input<uint32_t>(call, 1),
                                    output<uint32_t>(call, 1), count(call));
}

void cub_merge_sort(peer_call *call)
{
    cub::DeviceMergeSort::StableSortKeysCopy(CUB_SCRATCH(call), input<uint32_t>(call),
                                             output<uint32_t>(call), count(call),
                                             cuda::std::less<uint32_t>{});
}
