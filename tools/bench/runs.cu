#include "peers.h"

#include "items.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

template <typename Key, typename Value> static void unique(peer_call *call)
{
    if constexpr (is_none<Value>)
        cub::DeviceSelect::Unique(CUB_SCRATCH(call), input<Key>(call), output<Key>(call),
                                  out(call, 1), count(call));
    else
        cub::DeviceSelect::UniqueByKey(CUB_SCRATCH(call), input<Key>(call), input<Value>(call, 1),
                                       output<Key>(call), output<Value>(call, 2), out(call, 1),
                                       count(call));
}

peer_function cub_unique(const draw *d)
{
    return FOR_TYPES(d, UNIQUE_TYPES, unique);
}

template <typename Key, typename> static void run_lengths(peer_call *call)
{
    cub::DeviceRunLengthEncode::Encode(CUB_SCRATCH(call), input<Key>(call), output<Key>(call),
                                       out(call, 2), out(call, 1), count(call));
}

peer_function cub_run_lengths(const draw *d)
{
    return FOR_TYPES(d, RUN_TYPES, run_lengths);
}

template <typename Key, typename Value> static void reduce_by_key(peer_call *call)
{
    cub::DeviceReduce::ReduceByKey(CUB_SCRATCH(call), input<Key>(call), output<Key>(call),
                                   input<Value>(call, 1), output<Value>(call, 2), out(call, 1),
                                   cuda::std::plus<>{}, count(call));
}

peer_function cub_reduce_by_key(const draw *d)
{
    return FOR_TYPES(d, BY_KEY_TYPES, reduce_by_key);
}

template <typename Key, typename Value> static void scan_by_key(peer_call *call)
{
    cub::DeviceScan::InclusiveSumByKey(CUB_SCRATCH(call), input<Key>(call), input<Value>(call, 1),
                                       output<Value>(call), count(call));
}

peer_function cub_scan_by_key(const draw *d)
{
    return FOR_TYPES(d, BY_KEY_TYPES, scan_by_key);
}
