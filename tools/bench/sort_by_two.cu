#include "sort_by_two.h"

#include "items.cuh"

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>

static __device__ u32 falling_bits(u32 key)
{
    return ~key;
}

static __device__ u32 falling_bits(f32 key)
{
    const u32 bits = __float_as_uint(key);
    return bits >> 31 ? bits : bits ^ 0x7fffffff;
}

template <typename Major, typename Minor> struct pack_keys {
    const Major *major;
    const Minor *minor;
    u64 *packed;
    u32 *indices;

    __device__ void operator()(int i) const
    {
        packed[i] = u64{falling_bits(major[i])} << 32 | minor[i];
        indices[i] = i;
    }
};

/* CUB sorts in one direction, and reads its keys from an array. */
template <typename Major, typename Minor> static void pack_and_sort(peer_call *call)
{
    scratch_parts scratch(call);
    u64 *const packed = scratch.take<u64>(call->n), *const sorted = scratch.take<u64>(call->n);
    u32 *const indices = scratch.take<u32>(call->n);
    if (call->scratch)
        cub::DeviceFor::Bulk(
            count(call),
            pack_keys<Major, Minor>{input<Major>(call), input<Minor>(call, 1), packed, indices});
    cub::DeviceRadixSort::SortPairs(CUB_REST(scratch), packed, sorted, indices, out(call),
                                    count(call));
}

peer_function cub_sort_by_two(const draw *d)
{
    return FOR_TYPES(d, TWO_KEY_TYPES, pack_and_sort);
}
