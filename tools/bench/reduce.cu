#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_reduce.cuh>

void cub_sum(peer_call *call)
{
    cub::DeviceReduce::Sum(CUB_SCRATCH(call), input<uint32_t>(call), output<uint32_t>(call),
                           count(call));
}

void cub_sum_of_squares(peer_call *call)
{
    cub::DeviceReduce::TransformReduce(CUB_SCRATCH(call), input<uint32_t>(call),
                                       output<uint32_t>(call), count(call), cuda::std::plus<>{},
                                       square{}, uint32_t{0});
}
