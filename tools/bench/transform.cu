#include "peers.h"

#include "items.cuh"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/reverse.h>

struct double_lead {
    template <typename T> __device__ T operator()(T item) const
    {
        lead(item) += lead(item);
        return item;
    }
};

template <typename T, typename> static void transform(peer_call *call)
{
    if (call->scratch)
        cub::DeviceTransform::Transform(input<T>(call), output<T>(call), count(call),
                                        double_lead{});
}

peer_function cub_transform(const draw *d)
{
    return FOR_TYPES(d, MOVED_TYPES, transform);
}

template <typename T, typename> static void differences(peer_call *call)
{
    cub::DeviceAdjacentDifference::SubtractLeftCopy(CUB_SCRATCH(call), input<T>(call),
                                                    output<T>(call), count(call));
}

peer_function cub_differences(const draw *d)
{
    return FOR_TYPES(d, SCALAR_TYPES, differences);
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
