#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_partition.cuh>

void cub_partition_odd(peer_call *call)
{
    cub::DevicePartition::If(CUB_SCRATCH(call), in(call), out(call), out(call, 1), count(call),
                             has_bit<1>{});
}

void cub_partition_three_ways(peer_call *call)
{
    cub::DevicePartition::If(CUB_SCRATCH(call), in(call), out(call), out(call, 2), out(call, 3),
                             out(call, 1), count(call), has_bit<1>{}, has_bit<2>{});
}
