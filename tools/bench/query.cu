#include "peers.h"

#include "items.cuh"

#include <cub/device/device_reduce.cuh>

template <typename T, typename> static void argmin(peer_call *call)
{
    cub::DeviceReduce::ArgMin(CUB_SCRATCH(call), input<T>(call), output<T>(call, 1),
                              output<i64>(call), count(call));
}

peer_function cub_argmin(const draw *d)
{
    return FOR_TYPES(d, SCALAR_TYPES, argmin);
}

template <typename T> static void count_among(peer_call *call, uint64_t items)
{
    cub::DeviceReduce::TransformReduce(CUB_SCRATCH(call), input<T>(call), out(call),
                                       static_cast<int>(items), cuda::std::plus<u32>{},
                                       is_below<T>(call->numbers[LIMIT]), u32{0});
}

template <typename T, typename> static void count_all(peer_call *call)
{
    count_among<T>(call, call->n);
}

peer_function cub_count(const draw *d)
{
    return FOR_TYPES(d, SCALAR_TYPES, count_all);
}

/* CUB 3.2 has no find. This reads just the items that any find must, by being told where to stop.
 */
template <typename T, typename> static void count_to_match(peer_call *call)
{
    count_among<T>(call, call->numbers[ITEMS_TO_MATCH]);
}

peer_function cub_count_to_match(const draw *d)
{
    return FOR_TYPES(d, SCALAR_TYPES, count_to_match);
}
