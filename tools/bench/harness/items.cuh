/* The types of draws in CUDA C++, and how a peer is chosen by them. */
#ifndef BENCH_ITEMS_CUH
#define BENCH_ITEMS_CUH

#include "../draw_types.h"
#include "peer.cuh"

#include <cuda/std/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <type_traits>

template <typename T, int members> struct record {
    T v[members];

    friend __host__ __device__ record operator+(record a, const record &b)
    {
        for (int i = 0; i < members; i++)
            a.v[i] += b.v[i];
        return a;
    }

    friend __host__ __device__ bool operator==(const record &a, const record &b)
    {
        bool equal = true;
        for (int i = 0; i < members; i++)
            equal &= a.v[i] == b.v[i];
        return equal;
    }
};

struct none {
};
using u8 = uint8_t;
using i16 = int16_t;
using u16 = uint16_t;
using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;
using u64 = uint64_t;
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using f64 = double;
using u8x3 = record<u8, 3>;
using u32x4 = record<u32, 4>;
using u32x8 = record<u32, 8>;
using u64x4 = record<u64, 4>;
using u64x8 = record<u64, 8>;
using u64x16 = record<u64, 16>;
using f32x3 = record<f32, 3>;
using f32x25 = record<f32, 25>;
using f64x2 = record<f64, 2>;
using f64x8 = record<f64, 8>;

template <typename T> constexpr bool is_none = std::is_same_v<T, none>;
template <typename T> constexpr bool is_struct = false;
template <typename T, int members> constexpr bool is_struct<record<T, members>> = true;

/* Sums of these are made in f32, on both sides. */
template <typename T>
constexpr bool is_short_float = std::is_same_v<T, f16> || std::is_same_v<T, bf16>;

/* The number that an item is tested and ordered by: itself, or a struct's first. */
template <typename T> __host__ __device__ auto &lead(T &item)
{
    if constexpr (is_struct<std::remove_const_t<T>>)
        return item.v[0];
    else
        return item;
}

struct lead_is_less {
    template <typename T> __host__ __device__ bool operator()(const T &a, const T &b) const
    {
        return lead(a) < lead(b);
    }
};

template <typename T>
using order_of = std::conditional_t<is_struct<T>, lead_is_less, cuda::std::less<T>>;

template <typename T> struct is_below {
    std::remove_reference_t<decltype(lead(std::declval<T &>()))> limit;

    explicit is_below(uint64_t bits)
    {
        memcpy(static_cast<void *>(&limit), &bits, sizeof limit);
    }

    __device__ bool operator()(const T &item) const
    {
        return lead(item) < limit;
    }
};

inline int setting_of(const peer_call *call, setting which)
{
    return static_cast<int>(call->drawn->of[which]);
}

#define TRY_TYPES(Item, Value)                                    \
    if (!strcmp(item_name, #Item) && !strcmp(value_name, #Value)) \
        return instance(static_cast<Item *>(nullptr), static_cast<Value *>(nullptr));

/* `function<Item, Value>` for the types of these names, if `LIST` has them, or else NULL. */
#define FOR_NAMES(item, value, LIST, function)                           \
    [](const char *item_name, const char *value_name) -> peer_function { \
        const auto instance = [](auto *i, auto *v) -> peer_function {    \
            return function<std::remove_pointer_t<decltype(i)>,          \
                            std::remove_pointer_t<decltype(v)>>;         \
        };                                                               \
        LIST(TRY_TYPES)                                                  \
        return nullptr;                                                  \
    }(item, value)

#define FOR_TYPES(d, LIST, function) FOR_NAMES((d)->item.name, (d)->value.name, LIST, function)

#endif
