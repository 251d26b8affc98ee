#include "peers.h"

#include "items.cuh"

#include <cub/device/device_select.cuh>

template <typename T, typename> static void select_if(peer_call *call)
{
    cub::DeviceSelect::If(CUB_SCRATCH(call), input<T>(call), output<T>(call), out(call, 1),
                          count(call), is_below<T>(call->numbers[LIMIT]));
}

template <typename T, typename> static void select_flagged(peer_call *call)
{
    cub::DeviceSelect::Flagged(CUB_SCRATCH(call), input<T>(call), input<u8>(call, 1),
                               output<T>(call), out(call, 1), count(call));
}

peer_function cub_select(const draw *d)
{
    return d->of[SET_STENCIL] ? FOR_TYPES(d, SCALAR_TYPES, select_flagged)
                              : FOR_TYPES(d, MOVED_TYPES, select_if);
}
