#include "peers.h"

#include "items.cuh"

#include <cub/device/device_scan.cuh>

template <typename T, typename> static void inclusive(peer_call *call)
{
    if constexpr (is_short_float<T>)
        cub::DeviceScan::InclusiveScanInit(CUB_SCRATCH(call), input<T>(call), output<T>(call),
                                           cuda::std::plus<f32>{}, 0.0F, count(call));
    else
        cub::DeviceScan::InclusiveSum(CUB_SCRATCH(call), input<T>(call), output<T>(call),
                                      count(call));
}

template <typename T, typename> static void exclusive(peer_call *call)
{
    if constexpr (is_short_float<T>)
        cub::DeviceScan::ExclusiveScan(CUB_SCRATCH(call), input<T>(call), output<T>(call),
                                       cuda::std::plus<f32>{}, 0.0F, count(call));
    else
        cub::DeviceScan::ExclusiveSum(CUB_SCRATCH(call), input<T>(call), output<T>(call),
                                      count(call));
}

peer_function cub_scan(const draw *d)
{
    if (d->of[SET_REPRODUCIBLE])
        return nullptr;
    return d->of[SET_EXCLUSIVE] ? FOR_TYPES(d, SCALAR_TYPES, exclusive)
                                : FOR_TYPES(d, SUM_TYPES, inclusive);
}
