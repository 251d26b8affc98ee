#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/set_operations.h>
#include <thrust/system/cuda/execution_policy.h>

#include <new>

using key = uint32_t;

static int side_count(const peer_call *call)
{
    return count(call) / 2;
}

void cub_merge_keys(peer_call *call)
{
    cub::DeviceMerge::MergeKeys(CUB_SCRATCH(call), input<key>(call), side_count(call),
                                input<key>(call, 1), side_count(call), output<key>(call));
}

void cub_merge_pairs(peer_call *call)
{
    cub::DeviceMerge::MergePairs(CUB_SCRATCH(call), input<key>(call), input<key>(call, 2),
                                 side_count(call), input<key>(call, 1), input<key>(call, 3),
                                 side_count(call), output<key>(call), output<key>(call, 1));
}

void cub_merge_sort(peer_call *call)
{
    cub::DeviceMergeSort::StableSortKeysCopy(CUB_SCRATCH(call), input<key>(call), output<key>(call),
                                             count(call), cuda::std::less<key>{});
}

/* Hands Thrust the call's scratch memory, so that it allocates none. */
struct scratch_allocator {
    using value_type = char;
    char *next;
    size_t left;

    char *allocate(std::ptrdiff_t bytes)
    {
        const size_t taken = (static_cast<size_t>(bytes) + 255) / 256 * 256;
        if (taken > left)
            throw std::bad_alloc();
        left -= taken;
        next += taken;
        return next - taken;
    }

    void deallocate(char *, size_t)
    {
    }
};

template <typename Operation> static void set_operation(peer_call *call, Operation operation)
{
    if (!call->scratch) {
        call->scratch_bytes = call->n / 4 + (1 << 20);
        return;
    }
    scratch_allocator allocator{static_cast<char *>(call->scratch), call->scratch_bytes};
    const key *const a = input<key>(call), *const b = input<key>(call, 1);
    operation(thrust::cuda::par_nosync(allocator), a, a + side_count(call), b, b + side_count(call),
              output<key>(call));
}

void thrust_set_intersection(peer_call *call)
{
    set_operation(call, [](auto... arguments) { thrust::set_intersection(arguments...); });
}

void thrust_set_union(peer_call *call)
{
    set_operation(call, [](auto... arguments) { thrust::set_union(arguments...); });
}

void thrust_lower_bound(peer_call *call)
{
    const key *const sorted = input<key>(call), *const needles = input<key>(call, 1);
    if (call->scratch)
        thrust::lower_bound(thrust::cuda::par_nosync, sorted, sorted + side_count(call), needles,
                            needles + side_count(call), output<uint32_t>(call));
}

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
