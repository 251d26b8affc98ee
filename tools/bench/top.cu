#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

using key = uint32_t;

/* Gives `sort` room for the sorted keys at the start of the scratch memory, and the rest. */
template <typename Sort> static void sort_into_scratch(peer_call *call, Sort sort)
{
    const size_t key_bytes = (call->n * sizeof(key) + 255) / 256 * 256;
    char *const scratch = static_cast<char *>(call->scratch);
    size_t rest = scratch ? call->scratch_bytes - key_bytes : 0;
    sort(scratch ? scratch + key_bytes : nullptr, rest, static_cast<key *>(call->scratch));
    call->scratch_bytes = key_bytes + rest;
}

void cub_sort_descending(peer_call *call)
{
    sort_into_scratch(call, [call](void *scratch, size_t &bytes, key *sorted) {
        cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, input<key>(call), sorted,
                                                 count(call));
    });
}

struct row_start {
    int length;
    __host__ __device__ int operator()(int row) const
    {
        return row * length;
    }
};

void cub_sort_rows_descending(peer_call *call)
{
    const int length = static_cast<int>(call->numbers[0]), rows = count(call) / length;
    const auto starts =
        thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_start{length});
    sort_into_scratch(call, [=](void *scratch, size_t &bytes, key *sorted) {
        cub::DeviceSegmentedRadixSort::SortKeysDescending(scratch, bytes, input<key>(call), sorted,
                                                          rows * length, rows, starts, starts + 1);
    });
}
