/* The item and value types that the sweep draws, which are those that peers are compiled for.
 * Each costs nvcc seconds for each primitive that lists it. A typed draw may have any other. */
#ifndef BENCH_DRAW_TYPES_H
#define BENCH_DRAW_TYPES_H

/* clang-format off */
#define SCALAR_TYPES(T) \
    T(u8, none) T(i16, none) T(u32, none) T(i64, none) T(f16, none) T(f32, none) T(f64, none)

#define MOVED_TYPES(T) \
    SCALAR_TYPES(T) T(u8x3, none) T(f32x3, none) T(u64x4, none) T(f32x25, none) T(u64x16, none)

#define ROW_SUM_TYPES(T) SCALAR_TYPES(T) T(f32x3, none) T(u32x8, none)

#define SUM_TYPES(T) ROW_SUM_TYPES(T) T(bf16, none) T(f64x2, none) T(f32x25, none) T(u64x16, none)

#define RUN_TYPES(T) \
    T(u8, none) T(i16, none) T(u32, none) T(i64, none) T(f32, none) T(u32x4, none)

#define UNIQUE_TYPES(T) RUN_TYPES(T) T(u32, u32) T(i64, f64) T(u32, u64x4)

#define BY_KEY_TYPES(T) \
    T(u32, u32) T(u32, f32) T(u32, f64) T(i64, f32) T(i64, i64) T(u8, u32) T(i16, i16) \
    T(u32, f32x3) T(i64, f64x8)

#define SEARCH_TYPES(T) T(i16, none) T(u32, none) T(i64, none) T(f32, none) T(f64, none) \
    T(u32x4, none)

#define MERGE_TYPES(T) \
    SEARCH_TYPES(T) T(u8, none) T(u64x8, none) T(u32, u32) T(i64, f64) T(f32, u32x4)

#define MULTISPLIT_TYPES(T) T(u16, none) T(u32, none) T(u64, none) T(u32, u32) T(u64, u32)

#define RADIX_SORT_TYPES(T) \
    MULTISPLIT_TYPES(T) T(f32, none) T(f64, none) T(f32, u32) T(u32, u64) T(u32, u32x4)

#define MERGE_SORT_TYPES(T) T(u32, none) T(u64, none) T(f32, u32) T(f32x3, none) T(u64x4, none)

#define ROW_ARGMAX_TYPES(T) T(u8, none) T(u32, none) T(f16, none) T(f32, none) T(f64, none)

#define ROW_SORT_TYPES(T) T(u32, none) T(f16, none) T(i64, none) T(f32, u32)

#define TOP_TYPES(T) T(u32, none) T(i64, none) T(bf16, none) T(f32, none) T(f64, none)

#define GROUP_TYPES(T) T(u32, f32) T(u32, f64) T(u64, u32)

#define NTH_TYPES(T) T(u16, none) T(u32, none) T(u64, none) T(f32, none) T(f64, none)

#define HISTOGRAM_TYPES(T) T(u8, none) T(u16, none) T(i32, none) T(f32, none) T(f64, none)
/* clang-format on */

#endif
