#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/reverse.h>

void cub_transform(peer_call *call)
{
    if (call->scratch)
        cub::DeviceTransform::Transform(input<uint32_t>(call), output<uint32_t>(call), count(call),
                                        square{});
}

void cub_differences(peer_call *call)
{
    cub::DeviceAdjacentDifference::SubtractLeftCopy(CUB_SCRATCH(call), in(call), out(call),
                                                    count(call));
}

void thrust_fill(peer_call *call)
{
    if (call->scratch)
        thrust::fill_n(thrust::cuda::par_nosync, out(call), count(call),
                       static_cast<uint32_t>(call->parameter));
}

void thrust_reverse(peer_call *call)
{
    if (call->scratch)
        thrust::reverse_copy(thrust::cuda::par_nosync, in(call), in(call) + call->n, out(call));
}

void thrust_gather(peer_call *call)
{
    if (call->scratch)
        thrust::gather(thrust::cuda::par_nosync, in(call, 1), in(call, 1) + call->n, in(call),
                       out(call));
}
