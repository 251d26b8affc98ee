#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_scan.cuh>

template <typename T> static void scan(peer_call *call)
{
    cub::DeviceScan::ExclusiveSum(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call));
}

void cub_scan_u8(peer_call *call)
{
    scan<uint8_t>(call);
}

void cub_scan_u32(peer_call *call)
{
    scan<uint32_t>(call);
}

void cub_scan_f32(peer_call *call)
{
    scan<float>(call);
}
