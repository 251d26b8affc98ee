#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_merge.cuh>
#include <thrust/set_operations.h>
#include <thrust/system/cuda/execution_policy.h>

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
