#include "peers.h"

#include "peer.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

struct square {
    __device__ uint32_t operator()(uint32_t a) const
    {
        return a * a;
    }
};

struct is_odd {
    __device__ bool operator()(uint32_t a) const
    {
        return a & 1;
    }
};

void cub_transform(peer_call *call)
{
    if (call->scratch)
        cub::DeviceTransform::Transform(input<uint32_t>(call), output<uint32_t>(call), count(call),
                                        square{});
}

void cub_sum(peer_call *call)
{
    cub::DeviceReduce::Sum(CUB_SCRATCH(call), input<uint32_t>(call), output<uint32_t>(call),
                           count(call));
}

void cub_sum_of_squares(peer_call *call)
{
    cub::DeviceReduce::TransformReduce(CUB_SCRATCH(call), input<uint32_t>(call),
                                       output<uint32_t>(call), count(call), cuda::std::plus<>{},
                                       square{}, uint32_t{0});
}

template <typename T> static void scan(peer_call *call)
{
    cub::DeviceScan::ExclusiveSum(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call));
}

void cub_scan_u8(peer_call *call)
{
    scan<uint8_t>(call);
}

void cub_scan_u32(peer_call *call)
{
    scan<uint32_t>(call);
}

void cub_scan_f32(peer_call *call)
{
    scan<float>(call);
}

void cub_select_odd(peer_call *call)
{
    cub::DeviceSelect::If(CUB_SCRATCH(call), input<uint32_t>(call), output<uint32_t>(call),
                          output<uint32_t>(call, 1), count(call), is_odd{});
}

template <typename T> static void sort_keys(peer_call *call)
{
    cub::DeviceRadixSort::SortKeys(CUB_SCRATCH(call), input<T>(call), output<T>(call), count(call));
}

void cub_sort_u32(peer_call *call)
{
    sort_keys<uint32_t>(call);
}

void cub_sort_u64(peer_call *call)
{
    sort_keys<uint64_t>(call);
}

void cub_sort_f32(peer_call *call)
{
    sort_keys<float>(call);
}

void cub_sort_pairs(peer_call *call)
{
    cub::DeviceRadixSort::SortPairs(CUB_SCRATCH(call), input<uint32_t>(call),
                                    output<uint32_t>(call), input<uint32_t>(call, 1),
                                    output<uint32_t>(call, 1), count(call));
}
