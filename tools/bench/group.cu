/* CUB groups by a sort, and then a reduce by key. */
#include "peers.h"

#include "items.cuh"

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

template <typename Key, typename Value>
static void sort_and_reduce(peer_call *call, scratch_parts &scratch, int bits, Key *keys_out,
                            Value *sums, u32 *groups)
{
    Key *const keys = scratch.take<Key>(call->n);
    Value *const values = scratch.take<Value>(call->n);
    cub::DeviceRadixSort::SortPairs(CUB_REST(scratch), input<Key>(call), keys,
                                    input<Value>(call, 1), values, count(call), 0, bits);
    cub::DeviceReduce::ReduceByKey(CUB_REST(scratch), keys, keys_out, values, sums, groups,
                                   cuda::std::plus<>{}, count(call));
}

template <typename Key, typename Value> static void group_by(peer_call *call)
{
    scratch_parts scratch(call);
    sort_and_reduce(call, scratch, 8 * sizeof(Key), output<Key>(call, 1), output<Value>(call),
                    out(call, 2));
}

peer_function cub_group_by(const draw *d)
{
    return FOR_TYPES(d, GROUP_TYPES, group_by);
}

template <typename Key, typename Value> struct scatter_sum {
    const Key *numbers;
    const Value *sums;
    const u32 *groups;
    Value *out;

    __device__ void operator()(u32 i) const
    {
        if (i < *groups)
            out[numbers[i]] = sums[i];
    }
};

/* Only the bits that the numbers have are sorted. */
template <typename Key, typename Value> static void reduce_by_group(peer_call *call)
{
    const u32 bins = setting_of(call, SET_BINS);
    scratch_parts scratch(call);
    Key *const numbers = scratch.take<Key>(bins);
    Value *const sums = scratch.take<Value>(bins);
    u32 *const groups = scratch.take<u32>(1);
    sort_and_reduce(call, scratch, 32 - __builtin_clz((bins - 1) | 1), numbers, sums, groups);
    if (!call->scratch)
        return;
    cudaMemsetAsync(call->out[0], 0, bins * sizeof(Value));
    cub::DeviceFor::Bulk(bins, scatter_sum<Key, Value>{numbers, sums, groups, output<Value>(call)});
}

peer_function cub_reduce_by_group(const draw *d)
{
    return FOR_TYPES(d, GROUP_TYPES, reduce_by_group);
}
