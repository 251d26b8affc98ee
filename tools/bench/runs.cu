#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

void cub_unique(peer_call *call)
{
    cub::DeviceSelect::Unique(CUB_SCRATCH(call), in(call), out(call), out(call, 1), count(call));
}

void cub_run_lengths(peer_call *call)
{
    cub::DeviceRunLengthEncode::Encode(CUB_SCRATCH(call), in(call), out(call), out(call, 2),
                                       out(call, 1), count(call));
}

void cub_reduce_by_key(peer_call *call)
{
    cub::DeviceReduce::ReduceByKey(CUB_SCRATCH(call), in(call), out(call), in(call, 1),
                                   out(call, 2), out(call, 1), cuda::std::plus<>{}, count(call));
}

void cub_scan_by_key(peer_call *call)
{
    cub::DeviceScan::InclusiveSumByKey(CUB_SCRATCH(call), in(call), in(call, 1), out(call),
                                       count(call));
}
