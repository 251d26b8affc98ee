#include "peers.h"

#include "peer.cuh"

#include <thrust/binary_search.h>
#include <thrust/system/cuda/execution_policy.h>

template <typename Key> static void search_keys(peer_call *call)
{
    const Key *const sought = input<Key>(call), *const sorted = input<Key>(call, 1);
    if (call->scratch)
        thrust::lower_bound(thrust::cuda::par_nosync, sorted, sorted + call->n, sought,
                            sought + call->n, output<uint32_t>(call));
}

void thrust_search_keys_u32(peer_call *call)
{
    search_keys<uint32_t>(call);
}

void thrust_search_keys_u64(peer_call *call)
{
    search_keys<uint64_t>(call);
}
