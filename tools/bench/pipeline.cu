#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>

struct is_odd {
    __device__ bool operator()(uint32_t a) const
    {
        return a & 1;
    }
};

/* The calls share their scratch memory. */
void cub_pipeline(peer_call *call)
{
    size_t bytes[4];
    std::fill_n(bytes, 4, call->scratch_bytes);
    const uint32_t *const sums = out(call, 1);
    cub::DeviceRadixSort::SortKeys(call->scratch, bytes[0], in(call), out(call), count(call));
    cub::DeviceScan::InclusiveSum(call->scratch, bytes[1], out(call), out(call, 1), count(call));
    cub::DeviceSelect::If(call->scratch, bytes[2], sums, out(call, 2), out(call, 3), count(call),
                          is_odd{});
    cub::DeviceReduce::Sum(call->scratch, bytes[3], sums, out(call, 4), count(call));
    call->scratch_bytes = *std::max_element(bytes, bytes + 4);
}
