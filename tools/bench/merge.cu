#include "peers.h"

#include "items.cuh"

#include <cub/device/device_merge.cuh>
#include <thrust/set_operations.h>
#include <thrust/system/cuda/execution_policy.h>

template <typename Key, typename Value> static void merge(peer_call *call)
{
    const Key *const a = input<Key>(call), *const b = input<Key>(call, 1);
    const int a_count = static_cast<int>(call->numbers[0]), b_count = count(call) - a_count;
    if constexpr (is_none<Value>)
        cub::DeviceMerge::MergeKeys(CUB_SCRATCH(call), a, a_count, b, b_count, output<Key>(call),
                                    order_of<Key>{});
    else
        cub::DeviceMerge::MergePairs(CUB_SCRATCH(call), a, input<Value>(call, 2), a_count, b,
                                     input<Value>(call, 3), b_count, output<Key>(call),
                                     output<Value>(call, 1), order_of<Key>{});
}

peer_function cub_merge(const draw *d)
{
    return FOR_TYPES(d, MERGE_TYPES, merge);
}

template <typename Operation> static void set_operation(peer_call *call, Operation operation)
{
    if (!call->scratch) {
        call->scratch_bytes = call->n / 4 + (1 << 20);
        return;
    }
    scratch_allocator allocator{static_cast<char *>(call->scratch), call->scratch_bytes};
    const u32 *const a = in(call), *const b = in(call, 1);
    const int half = count(call) / 2;
    operation(thrust::cuda::par_nosync(allocator), a, a + half, b, b + half, out(call));
}

void thrust_set_intersection(peer_call *call)
{
    set_operation(call, [](auto... arguments) { thrust::set_intersection(arguments...); });
}

void thrust_set_union(peer_call *call)
{
    set_operation(call, [](auto... arguments) { thrust::set_union(arguments...); });
}
