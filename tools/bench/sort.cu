#include "peers.h"

#include "items.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

/* A length that is on the device, in the last input, has to be read back. */
template <typename Value> static int length_of(const peer_call *call)
{
    int length = count(call);
    if (setting_of(call, SET_CAPACITY) && call->scratch)
        cudaMemcpy(&length, call->in[is_none<Value> ? 1 : 2], sizeof length,
                   cudaMemcpyDeviceToHost);
    return length;
}

template <typename Key, typename Value> static void ascending_from(peer_call *call, int first_bit)
{
    if constexpr (is_none<Value>)
        cub::DeviceRadixSort::SortKeys(CUB_SCRATCH(call), input<Key>(call), output<Key>(call),
                                       length_of<Value>(call), first_bit);
    else
        cub::DeviceRadixSort::SortPairs(CUB_SCRATCH(call), input<Key>(call), output<Key>(call),
                                        input<Value>(call, 1), output<Value>(call, 1),
                                        length_of<Value>(call), first_bit);
}

template <typename Key, typename Value> static void ascending(peer_call *call)
{
    ascending_from<Key, Value>(call, 0);
}

template <typename Key, typename Value> static void descending(peer_call *call)
{
    if constexpr (is_none<Value>)
        cub::DeviceRadixSort::SortKeysDescending(CUB_SCRATCH(call), input<Key>(call),
                                                 output<Key>(call), length_of<Value>(call));
    else
        cub::DeviceRadixSort::SortPairsDescending(CUB_SCRATCH(call), input<Key>(call),
                                                  output<Key>(call), input<Value>(call, 1),
                                                  output<Value>(call, 1), length_of<Value>(call));
}

template <typename Key, typename Value> static void by_comparator(peer_call *call)
{
    if constexpr (is_none<Value>)
        cub::DeviceMergeSort::StableSortKeysCopy(CUB_SCRATCH(call), input<Key>(call),
                                                 output<Key>(call), length_of<Value>(call),
                                                 order_of<Key>{});
    else
        cub::DeviceMergeSort::SortPairsCopy(
            CUB_SCRATCH(call), input<Key>(call), input<Value>(call, 1), output<Key>(call),
            output<Value>(call, 1), length_of<Value>(call), order_of<Key>{});
}

/* To give indices, CUB sorts values that were numbered beforehand. */
peer_function cub_sort(const draw *d)
{
    const char *const key = d->item.name, *const value = d->of[SET_INDICES] ? "u32" : d->value.name;
    if (d->of[SET_COMPARATOR] || d->item.members > 1)
        return d->of[SET_DESCENDING] ? nullptr
                                     : FOR_NAMES(key, value, MERGE_SORT_TYPES, by_comparator);
    return d->of[SET_DESCENDING] ? FOR_NAMES(key, value, RADIX_SORT_TYPES, descending)
                                 : FOR_NAMES(key, value, RADIX_SORT_TYPES, ascending);
}

/* `numbers[0]` is the lowest bit of a key's bucket. */
template <typename Key, typename Value> static void by_bucket(peer_call *call)
{
    ascending_from<Key, Value>(call, static_cast<int>(call->numbers[0]));
}

peer_function cub_sort_of_bucket_bits(const draw *d)
{
    return FOR_TYPES(d, MULTISPLIT_TYPES, by_bucket);
}

void cub_sort_on_host(peer_call *call)
{
    u32 *const keys = static_cast<u32 *>(call->state);
    cudaMemcpy(call->in[0], keys, call->n * sizeof *keys, cudaMemcpyHostToDevice);
    cub::DeviceRadixSort::SortKeys(CUB_SCRATCH(call), in(call), out(call), count(call));
    cudaMemcpy(keys + call->n, out(call), call->n * sizeof *keys, cudaMemcpyDeviceToHost);
}
