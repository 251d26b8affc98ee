/* The iterator that replaces Thrust's tabulating one is not in older CCCL. */
#define CCCL_IGNORE_DEPRECATED_API

#include "peers.h"

#include "items.cuh"

#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>

static int segments(const peer_call *call)
{
    return static_cast<int>(call->numbers[SEGMENT_COUNT]);
}

/* `rows` is a row's length, or where rows begin and where they end. */
template <typename T, typename... Rows> static void sums(peer_call *call, Rows... rows)
{
    if constexpr (is_short_float<T>)
        cub::DeviceSegmentedReduce::Reduce(CUB_SCRATCH(call), input<T>(call), output<T>(call),
                                           segments(call), rows..., cuda::std::plus<f32>{}, 0.0F);
    else
        cub::DeviceSegmentedReduce::Sum(CUB_SCRATCH(call), input<T>(call), output<T>(call),
                                        segments(call), rows...);
}

template <typename T, typename> static void even_sums(peer_call *call)
{
    sums<T>(call, setting_of(call, SET_ROW));
}

template <typename T, typename> static void ragged_sums(peer_call *call)
{
    sums<T>(call, input<int>(call, 1), input<int>(call, 1) + 1);
}

static bool has_offsets(const draw *d)
{
    return d->of[SET_RAGGED] || d->of[SET_POWER_LAW] || d->of[SET_ENDS];
}

peer_function cub_segmented_reduce(const draw *d)
{
    return has_offsets(d) ? FOR_TYPES(d, ROW_SUM_TYPES, ragged_sums)
                          : FOR_TYPES(d, ROW_SUM_TYPES, even_sums);
}

/* CUB gives a pair for each row, of one kind for offsets and of another for a fixed length. */
template <typename T> struct unzip {
    T *items;
    u32 *indices;

    __host__ __device__ void operator()(ptrdiff_t row, cuda::std::pair<int, T> pair) const
    {
        indices[row] = pair.first;
        items[row] = pair.second;
    }

    __host__ __device__ void operator()(ptrdiff_t row, cub::KeyValuePair<int, T> pair) const
    {
        indices[row] = pair.key;
        items[row] = pair.value;
    }
};

template <typename T, typename... Rows> static void argmax(peer_call *call, Rows... rows)
{
    cub::DeviceSegmentedReduce::ArgMax(
        CUB_SCRATCH(call), input<T>(call),
        thrust::make_tabulate_output_iterator(unzip<T>{output<T>(call), out(call, 1)}),
        segments(call), rows...);
}

template <typename T, typename> static void even_argmax(peer_call *call)
{
    argmax<T>(call, setting_of(call, SET_ROW));
}

template <typename T, typename> static void ragged_argmax(peer_call *call)
{
    argmax<T>(call, input<int>(call, 1), input<int>(call, 1) + 1);
}

peer_function cub_segmented_argmax(const draw *d)
{
    return has_offsets(d) ? FOR_TYPES(d, ROW_ARGMAX_TYPES, ragged_argmax)
                          : FOR_TYPES(d, ROW_ARGMAX_TYPES, even_argmax);
}

template <typename Key, typename Value> static void sort_rows(peer_call *call)
{
    const int *const offsets = input<int>(call, 1);
    if constexpr (is_none<Value>)
        cub::DeviceSegmentedSort::StableSortKeys(CUB_SCRATCH(call), input<Key>(call),
                                                 output<Key>(call), count(call), segments(call),
                                                 offsets, offsets + 1);
    else
        cub::DeviceSegmentedSort::StableSortPairs(
            CUB_SCRATCH(call), input<Key>(call), output<Key>(call), input<Value>(call, 2),
            output<Value>(call, 1), count(call), segments(call), offsets, offsets + 1);
}

peer_function cub_segmented_sort(const draw *d)
{
    if (d->of[SET_DESCENDING] || d->of[SET_COMPARATOR])
        return nullptr;
    return FOR_NAMES(d->item.name, d->of[SET_INDICES] ? "u32" : d->value.name, ROW_SORT_TYPES,
                     sort_rows);
}

struct address_of {
    void *items;
    size_t size;
    __host__ __device__ void *operator()(int index) const
    {
        return static_cast<char *>(items) + index * size;
    }
};

struct in_bytes {
    u32 size;
    __host__ __device__ u32 operator()(u32 items) const
    {
        return items * size;
    }
};

static void copy_pieces(peer_call *call)
{
    using thrust::make_transform_iterator;
    const u32 size = call->drawn->item.size;
    cub::DeviceMemcpy::Batched(
        CUB_SCRATCH(call),
        make_transform_iterator(input<int>(call, 1), address_of{call->in[0], size}),
        make_transform_iterator(input<int>(call, 3), address_of{call->out[0], size}),
        make_transform_iterator(in(call, 2), in_bytes{size}), segments(call));
}

peer_function cub_batched_copy(const draw *)
{
    return copy_pieces;
}
