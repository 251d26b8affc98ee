#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_histogram.cuh>

void cub_histogram_u8(peer_call *call)
{
    const int bins = static_cast<int>(call->parameter);
    cub::DeviceHistogram::HistogramEven(CUB_SCRATCH(call), input<uint8_t>(call),
                                        output<uint32_t>(call), bins + 1, 0, bins, count(call));
}

void cub_histogram_f32(peer_call *call)
{
    const int bins = static_cast<int>(call->parameter);
    cub::DeviceHistogram::HistogramEven(CUB_SCRATCH(call), input<float>(call),
                                        output<uint32_t>(call), bins + 1, 0.0F, 1.0F, count(call));
}
