#include "peers.h"

#include "items.cuh"

#include <cub/device/device_reduce.cuh>

template <typename T, typename> static void sum(peer_call *call)
{
    if constexpr (is_short_float<T>)
        cub::DeviceReduce::Reduce(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call),
                                  cuda::std::plus<f32>{}, 0.0F);
    else
        cub::DeviceReduce::Sum(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call));
}

template <typename T, typename> static void greatest(peer_call *call)
{
    cub::DeviceReduce::Max(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call));
}

peer_function cub_reduce(const draw *d)
{
    if (d->of[SET_REPRODUCIBLE])
        return nullptr;
    return d->of[SET_MAX] ? FOR_TYPES(d, SCALAR_TYPES, greatest) : FOR_TYPES(d, SUM_TYPES, sum);
}

struct square {
    __device__ u32 operator()(u32 a) const
    {
        return a * a;
    }
};

void cub_sum_of_squares(peer_call *call)
{
    cub::DeviceReduce::TransformReduce(CUB_SCRATCH(call), in(call), out(call), count(call),
                                       cuda::std::plus<>{}, square{}, u32{0});
}
