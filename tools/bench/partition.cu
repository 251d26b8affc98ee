#include "peers.h"

#include "items.cuh"

#include <cub/device/device_partition.cuh>

template <typename T, typename> static void two_ways(peer_call *call)
{
    cub::DevicePartition::If(CUB_SCRATCH(call), input<T>(call), output<T>(call), out(call, 1),
                             count(call), is_below<T>(call->numbers[LIMIT]));
}

template <typename T, typename> static void three_ways(peer_call *call)
{
    cub::DevicePartition::If(CUB_SCRATCH(call), input<T>(call), output<T>(call), output<T>(call, 2),
                             output<T>(call, 3), out(call, 1), count(call),
                             is_below<T>(call->numbers[LIMIT]),
                             is_below<T>(call->numbers[SECOND_LIMIT]));
}

peer_function cub_partition(const draw *d)
{
    return d->of[SET_THREE_WAYS] ? FOR_TYPES(d, SCALAR_TYPES, three_ways)
                                 : FOR_TYPES(d, MOVED_TYPES, two_ways);
}
