#include "peers.h"

#include "items.cuh"

#include <cub/device/device_topk.cuh>
#include <thrust/iterator/counting_iterator.h>

/* The only kind of result that CUB offers. */
static auto in_any_order()
{
    using namespace cuda::execution;
    return require(determinism::not_guaranteed, output_ordering::unsorted);
}

template <typename Key, typename> static void greatest_keys(peer_call *call)
{
    cub::DeviceTopK::MaxKeys(CUB_SCRATCH(call), input<Key>(call), output<Key>(call), count(call),
                             setting_of(call, SET_K), in_any_order());
}

template <typename Key, typename> static void with_indices(peer_call *call)
{
    const auto indices = thrust::make_counting_iterator(u32{0});
    if (setting_of(call, SET_SMALLEST))
        cub::DeviceTopK::MinPairs(CUB_SCRATCH(call), input<Key>(call), output<Key>(call), indices,
                                  out(call, 1), count(call), setting_of(call, SET_K),
                                  in_any_order());
    else
        cub::DeviceTopK::MaxPairs(CUB_SCRATCH(call), input<Key>(call), output<Key>(call), indices,
                                  out(call, 1), count(call), setting_of(call, SET_K),
                                  in_any_order());
}

/* CUB 3.2 has no top-k of each row. */
peer_function cub_top(const draw *d)
{
    if (d->of[SET_ROW])
        return nullptr;
    if (d->of[SET_INDICES])
        return FOR_TYPES(d, TOP_TYPES, with_indices);
    return d->of[SET_SMALLEST] ? nullptr : FOR_TYPES(d, TOP_TYPES, greatest_keys);
}
