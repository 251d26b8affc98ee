#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/reverse.h>

namespace
{

template <uint32_t bit> struct has_bit {
    __device__ bool operator()(uint32_t a) const
    {
        return a & bit;
    }
};

/* Hands Thrust the call's scratch, so that it allocates nothing while it is timed. */
struct lent_scratch {
    using value_type = char;
    enum { BYTES = 16 << 20 };
    char *next;

    char *allocate(std::ptrdiff_t bytes)
    {
        char *const taken = next;
        next += (bytes + 255) / 256 * 256;
        return taken;
    }

    void deallocate(char *taken, size_t)
    {
        next = taken;
    }
};

const uint32_t *in(const peer_call *call, int index = 0)
{
    return input<uint32_t>(call, index);
}

uint32_t *out(const peer_call *call, int index = 0)
{
    return output<uint32_t>(call, index);
}

} // namespace

void cub_unique(peer_call *call)
{
    cub::DeviceSelect::Unique(CUB_SCRATCH(call), in(call), out(call), out(call, 1), count(call));
}

void cub_run_lengths(peer_call *call)
{
    cub::DeviceRunLengthEncode::Encode(CUB_SCRATCH(call), in(call), out(call), out(call, 2),
                                       out(call, 1), count(call));
}

void cub_reduce_by_key(peer_call *call)
{
    cub::DeviceReduce::ReduceByKey(CUB_SCRATCH(call), in(call), out(call), in(call, 1),
                                   out(call, 2), out(call, 1), cuda::std::plus<>{}, count(call));
}

void cub_scan_by_key(peer_call *call)
{
    cub::DeviceScan::InclusiveSumByKey(CUB_SCRATCH(call), in(call), in(call, 1), out(call),
                                       count(call));
}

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

void cub_differences(peer_call *call)
{
    cub::DeviceAdjacentDifference::SubtractLeftCopy(CUB_SCRATCH(call), in(call), out(call),
                                                    count(call));
}

void thrust_fill(peer_call *call)
{
    if (call->scratch)
        thrust::fill_n(thrust::cuda::par_nosync, out(call), count(call),
                       static_cast<uint32_t>(call->parameter));
}

void thrust_reverse(peer_call *call)
{
    if (call->scratch)
        thrust::reverse_copy(thrust::cuda::par_nosync, in(call), in(call) + call->n, out(call));
}

void thrust_gather(peer_call *call)
{
    if (call->scratch)
        thrust::gather(thrust::cuda::par_nosync, in(call, 1), in(call, 1) + call->n, in(call),
                       out(call));
}

void cub_argmin(peer_call *call)
{
    cub::DeviceReduce::ArgMin(CUB_SCRATCH(call), in(call), out(call, 1), output<int64_t>(call),
                              count(call));
}

void cub_count_odd(peer_call *call)
{
    cub::DeviceReduce::TransformReduce(CUB_SCRATCH(call), in(call), out(call), count(call),
                                       cuda::std::plus<>{}, has_bit<1>{}, uint32_t{0});
}

/* Thrust returns the place to the host, so the row's output stays unwritten. */
void thrust_find_zero(peer_call *call)
{
    lent_scratch scratch{static_cast<char *>(call->scratch)};
    if (call->scratch)
        thrust::find(thrust::cuda::par(scratch), in(call), in(call) + call->n, uint32_t{0});
    else
        call->scratch_bytes = lent_scratch::BYTES;
}
