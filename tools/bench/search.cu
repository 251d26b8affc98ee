#include "peers.h"

#include "peer.cuh"

#include <thrust/binary_search.h>
#include <thrust/system/cuda/execution_policy.h>

void thrust_lower_bound(peer_call *call)
{
    const uint32_t *const sorted = in(call), *const needles = in(call, 1);
    if (call->scratch)
        thrust::lower_bound(thrust::cuda::par_nosync, sorted, sorted + call->n / 2, needles,
                            needles + call->n / 2, out(call));
}
