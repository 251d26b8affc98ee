#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_select.cuh>

void cub_select_odd(peer_call *call)
{
    cub::DeviceSelect::If(CUB_SCRATCH(call), input<uint32_t>(call), output<uint32_t>(call),
                          output<uint32_t>(call, 1), count(call), has_bit<1>{});
}
