#include "peers.h"

#include "items.cuh"

#include <thrust/binary_search.h>
#include <thrust/system/cuda/execution_policy.h>

template <typename Key, typename> static void lower_bounds(peer_call *call)
{
    const Key *const sorted = input<Key>(call), *const needles = input<Key>(call, 1);
    if (call->scratch)
        thrust::lower_bound(thrust::cuda::par_nosync, sorted, sorted + call->n, needles,
                            needles + setting_of(call, SET_NEEDLES), out(call), order_of<Key>{});
}

peer_function thrust_lower_bound(const draw *d)
{
    return d->of[SET_ROW] ? nullptr : FOR_TYPES(d, SEARCH_TYPES, lower_bounds);
}
