#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/find.h>

void cub_argmin(peer_call *call)
{
    cub::DeviceReduce::ArgMin(CUB_SCRATCH(call), in(call), out(call, 1), output<int64_t>(call),
                              count(call));
}

void cub_count_odd(peer_call *call)
{
    cub::DeviceReduce::TransformReduce(CUB_SCRATCH(call), in(call), out(call), count(call),
                                       cuda::std::plus<>{}, has_bit<1>{}, uint32_t{0});
}

/* Thrust returns the place to the host, so the row's output stays unwritten. */
void thrust_find_zero(peer_call *call)
{
    scratch_allocator scratch{static_cast<char *>(call->scratch), call->scratch_bytes};
    if (call->scratch)
        thrust::find(thrust::cuda::par(scratch), in(call), in(call) + call->n, uint32_t{0});
    else
        call->scratch_bytes = 16 << 20;
}
