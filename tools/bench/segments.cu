#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/iterator/transform_iterator.h>

static int segments(const peer_call *call)
{
    return static_cast<int>(call->numbers[SEGMENT_COUNT]);
}

void cub_segmented_sum(peer_call *call)
{
    const int *const offsets = input<int>(call, 1);
    cub::DeviceSegmentedReduce::Sum(CUB_SCRATCH(call), input<uint32_t>(call),
                                    output<uint32_t>(call), segments(call), offsets, offsets + 1);
}

void cub_segmented_sort(peer_call *call)
{
    const int *const offsets = input<int>(call, 1);
    cub::DeviceSegmentedSort::SortKeys(CUB_SCRATCH(call), input<uint32_t>(call),
                                       output<uint32_t>(call), count(call), segments(call), offsets,
                                       offsets + 1);
}

struct word_at {
    uint32_t *words;
    __host__ __device__ void *operator()(int index) const
    {
        return words + index;
    }
};

struct in_bytes {
    __host__ __device__ uint32_t operator()(uint32_t words) const
    {
        return words * sizeof(uint32_t);
    }
};

void cub_batched_copy(peer_call *call)
{
    using thrust::make_transform_iterator;
    cub::DeviceMemcpy::Batched(
        CUB_SCRATCH(call),
        make_transform_iterator(input<int>(call, 1), word_at{static_cast<uint32_t *>(call->in[0])}),
        make_transform_iterator(input<int>(call, 3), word_at{output<uint32_t>(call)}),
        make_transform_iterator(input<uint32_t>(call, 2), in_bytes{}), segments(call));
}
