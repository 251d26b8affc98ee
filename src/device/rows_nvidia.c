/* Tile shapes for NVIDIA's GPUs. None has been timed on any but Hopper.
 *
 * Beside each row is the evidence for it:
 *     H200 NAME    The benchmark NAME was timed with this row on that card.
 *     H100 WORK    It was timed on that work, or on items of that type: f32x3 is three floats.
 *     tuned        The row was also set by tuning. For the others, no search is on record.
 *     untimed      No timing of its own is on record. It is derived "from" the family's row for
 *                  4-byte items, or serves the GPUs that the "sm_90" rows leave out, or is a copy
 *                  of a "nvidia" row, which the "sm_90" rows would otherwise hide.
 */
#include "device/rows.h"

/* clang-format off */
static const awi_tuning_row rows[] = {
    AWI_ROW(REDUCE,               "nvidia",  4,  512,  8, 16,  2), /* tuned, H200 reduce/u32 */
    AWI_ROW(REDUCE,               "nvidia",  1,  256,  2, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(REDUCE,               "nvidia",  2,  256,  2, 32,  4), /* tuned, H100 maximum of f16 */
    AWI_ROW(REDUCE,               "nvidia", 16,  256,  2, 64,  3), /* H100 f32x3 */
    AWI_ROW(REDUCE,               "nvidia", 32,  256,  1,128,  3), /* tuned, H100 f32x8 */
    AWI_ROW(REDUCE,               "nvidia", 64,  128,  1,256,  3), /* untimed; from 96 bytes */
    AWI_ROW(REDUCE,               "nvidia", 96,  128,  1,256,  3), /* tuned, H100 f32x25 */
    AWI_ROW(REDUCE,               "nvidia",128,  128,  1,256,  2), /* H100 f64x16 */
    AWI_ROW(SCAN,                 "nvidia",  4,  256,  9, 16,  4), /* tuned, H200 scan/u32 */
    AWI_ROW(SCAN,                 "nvidia",  2,  256,  5, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(SCAN,                 "nvidia",  1,  256,  4, 16,  3), /* tuned, H200 scan/u8 */
    AWI_ROW(SCAN,                 "nvidia",  8,  256,  3, 64,  3), /* H100 i64 */
    AWI_ROW(SCAN,                 "nvidia", 12,  256,  6, 64,  2), /* untimed; as for floats */
    AWI_ROW(SCAN,                 "nvidia", 16,  256,  2,128,  2), /* untimed; as for floats */
    AWI_ROW(SCAN,                 "nvidia", 32,  256,  1,128,  2), /* untimed; as for floats */
    AWI_ROW(SCAN,                 "nvidia", 64,  128,  1,256,  3), /* untimed; as for floats */
    AWI_ROW(SCAN,                 "nvidia", 96,  128,  1,256,  2), /* untimed; as for floats */
    AWI_ROW(SCAN_ROUNDING,        "nvidia",  4,  256, 12, 16,  3), /* tuned, H200 scan/f32 */
    AWI_ROW(SCAN_ROUNDING,        "nvidia",  2,  256,  4, 16,  3), /* untimed; from 4 bytes */
    AWI_ROW(SCAN_ROUNDING,        "nvidia",  8,  256,  3, 64,  3), /* tuned, H100 f64 */
    AWI_ROW(SCAN_ROUNDING,        "nvidia", 12,  256,  6, 64,  2), /* tuned, H200 f32x3 */
    AWI_ROW(SCAN_ROUNDING,        "nvidia", 16,  256,  2,128,  2), /* tuned, H100 f32x4 */
    AWI_ROW(SCAN_ROUNDING,        "nvidia", 32,  256,  1,128,  2), /* H100 f32x8 */
    AWI_ROW(SCAN_ROUNDING,        "nvidia", 64,  128,  1,256,  3), /* untimed; from 96 bytes */
    AWI_ROW(SCAN_ROUNDING,        "nvidia", 96,  128,  1,256,  2), /* H100 f32x25 */
    AWI_ROW(SELECT,               "sm_90",   4,  256, 20, 16,  2), /* tuned, H200 select/half */
    AWI_ROW(SELECT,               "sm_90",   1,  256,  2, 16,  4), /* untimed; copy of "nvidia" */
    AWI_ROW(SELECT,               "sm_90",   2,  256,  6, 16,  4), /* H100 i16 */
    AWI_ROW(SELECT,               "sm_90",   3,  256,  3, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(SELECT,               "sm_90",   8,  256,  8, 32,  2), /* H100 f64 */
    AWI_ROW(SELECT,               "nvidia",  4,  256,  8, 16,  4), /* untimed; was sm_90's shape */
    AWI_ROW(SELECT,               "nvidia",  1,  256,  2, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(PROBE_REDUCE,         "nvidia",  4,  512,  1,  4,  4), /* H100 hash/fused-sum */
    AWI_ROW(PROBE_SELECT,         "nvidia",  4,  512,  4, 16,  2), /* H200 hash/fused-select */
    AWI_ROW(EXTREMES,             "nvidia",  4,  512,  8, 16,  2), /* tuned, H200 argmin/u32 */
    AWI_ROW(EXTREMES,             "nvidia",  2,  256,  4, 16,  4), /* H100 i16 */
    AWI_ROW(EXTREMES,             "nvidia",  1,  256,  2, 16,  8), /* H100 u8 */
    AWI_ROW(FIND,                 "nvidia",  4,  256,  4, 16,  4), /* tuned, H200 find/last */
    AWI_ROW(UNIQUE,               "sm_90",   4,  256,  8, 32,  3), /* H200 unique */
    AWI_ROW(UNIQUE,               "sm_90",   1,  256,  2, 16,  4), /* untimed; copy of "nvidia" */
    AWI_ROW(UNIQUE,               "sm_90",   2,  256,  6, 16,  4), /* H100 i16 */
    AWI_ROW(UNIQUE,               "sm_90",  16,  256,  3, 64,  3), /* H100 u32x4 */
    AWI_ROW(UNIQUE,               "nvidia",  4,  256,  8, 16,  4), /* untimed; was sm_90's shape */
    AWI_ROW(UNIQUE,               "nvidia",  1,  256,  2, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(UNIQUE_PAIRS,         "sm_90",   4,  256,  8, 16,  2), /* untimed */
    AWI_ROW(UNIQUE_PAIRS,         "sm_90",   8,  256,  6, 32,  2), /* H100 i64 with f64 */
    AWI_ROW(UNIQUE_PAIRS,         "nvidia",  4,  256,  4, 16,  4), /* untimed; sm_90's, smaller */
    AWI_ROW(RUN_LENGTHS,          "sm_90",   4,  256,  8, 16,  4), /* H200 run-lengths */
    AWI_ROW(RUN_LENGTHS,          "sm_90",   1,  256,  2, 16,  4), /* untimed; copy of "nvidia" */
    AWI_ROW(RUN_LENGTHS,          "nvidia",  4,  256,  8, 16,  4), /* untimed; copy of "sm_90" */
    AWI_ROW(RUN_LENGTHS,          "sm_90",   2,  256,  4, 16,  4), /* H100 i16 */
    AWI_ROW(RUN_LENGTHS,          "sm_90",   8,  256,  6, 32,  3), /* H100 u64 */
    AWI_ROW(RUN_LENGTHS,          "nvidia",  1,  256,  2, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",   4,  256,  4, 32,  3), /* tuned, H200 reduce-by-key */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",   8,  256,  6, 32,  2), /* H200 f64 and i64 values */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",   1,  256,  2, 16,  3), /* untimed; copy of "nvidia" */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",   2,  256,  3, 32,  2), /* H100 i16 values */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",  12,  256,  2,128,  2), /* H100 f32x3 values */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",  32,  256,  1,128,  2), /* H100 f64x4 values */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",  64,  128,  1,256,  3), /* H100 f64x8 values */
    AWI_ROW(REDUCE_BY_KEY,        "sm_90",  96,  128,  1,256,  2), /* untimed; from 64 bytes */
    AWI_ROW(REDUCE_BY_KEY,        "nvidia",  4,  256,  5, 16,  2), /* untimed; sm_90's, smaller */
    AWI_ROW(REDUCE_BY_KEY,        "nvidia",  1,  256,  2, 16,  3), /* untimed; from 4 bytes */
    AWI_ROW(SCAN_BY_KEY,          "nvidia",  4,  256,  5, 32,  3), /* tuned, H100 scan-by-key */
    AWI_ROW(SCAN_BY_KEY,          "nvidia",  8,  256,  4, 64,  2), /* tuned, H100 f64 values */
    AWI_ROW(SCAN_BY_KEY,          "nvidia",  1,  256,  2, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(SCAN_BY_KEY,          "nvidia",  2,  256,  5, 16,  3), /* H100 i16 values */
    AWI_ROW(SCAN_BY_KEY,          "nvidia", 12,  256,  2,128,  2), /* H100 f32x3 values */
    AWI_ROW(SCAN_BY_KEY,          "nvidia", 32,  256,  1,128,  2), /* untimed; as for reduce */
    AWI_ROW(SCAN_BY_KEY,          "nvidia", 64,  128,  1,256,  3), /* H100 f64x8 values */
    AWI_ROW(SCAN_BY_KEY,          "nvidia", 96,  128,  1,256,  2), /* untimed; from 64 bytes */
    AWI_ROW(SEARCH,               "nvidia",  4,  512,  8, 32,  2), /* tuned, H100 u32 */
    AWI_ROW(SEARCH,               "nvidia",  8,  512,  4, 32,  3), /* tuned, H200 u64, f64 */
    AWI_ROW(SEARCH,               "nvidia", 16,  512,  2, 64,  2), /* untimed; from 4 bytes */
    AWI_ROW(MERGE,                "nvidia",  4,  256, 31,  4,  8), /* tuned, H200 merge/keys */
    AWI_ROW(MERGE,                "nvidia",  8,  256, 15,  8,  8), /* H200 merge/pairs */
    AWI_ROW(MERGE,                "nvidia", 16,  256,  9, 16,  8), /* untimed; from 4 bytes */
    AWI_ROW(MERGE,                "nvidia", 32,  256,  3, 32,  8), /* untimed; from 16 bytes */
    AWI_ROW(MERGE,                "nvidia", 64,  128,  3, 64,  8), /* H100 u64x8 */
    AWI_ROW(SETS,                 "nvidia",  4,  256, 47,  4,  4), /* tuned, H200 sets */
    AWI_ROW(SETS,                 "nvidia",  8,  256, 19,  8,  4), /* untimed; from 4 bytes */
    AWI_ROW(SETS,                 "nvidia", 16,  256,  9, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(SET_UNIONS,           "nvidia",  4,  256, 39,  4,  4), /* tuned, H100 sets/union */
    AWI_ROW(SET_UNIONS,           "nvidia",  8,  256, 19,  8,  4), /* untimed; from 4 bytes */
    AWI_ROW(SET_UNIONS,           "nvidia", 16,  256,  9, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(RADIX_SMALL,          "nvidia",  4,  512, 10, 16,  1), /* H100 sort/u32 at 2^16 */
    AWI_ROW(DIGIT_HISTOGRAM,      "nvidia",  4, 1024,  4, 16,  1), /* H100 multi-pass, pairs */
    AWI_ROW(RADIX_PASS,           "sm_90",   4,  512, 48,  4,  1), /* H200 sort/zipf */
    AWI_ROW(RADIX_PASS,           "sm_90",   8,  512, 32,  8,  1), /* H200 sort/pairs */
    AWI_ROW(RADIX_PASS,           "sm_90",  12,  512, 28, 16,  1), /* H100 u32 with u64 */
    AWI_ROW(RADIX_PASS,           "sm_90",  16,  512, 20, 16,  1), /* H100 u32 with u32x4 */
    AWI_ROW(RADIX_PASS,           "nvidia",  4,  256, 40,  4,  2), /* H100 with 48 KiB, f32 */
    AWI_ROW(RADIX_PASS,           "nvidia",  8,  256, 36,  8,  2), /* H200 with 48 KiB, pairs */
    AWI_ROW(RADIX_PASS,           "nvidia", 16,  256, 18, 16,  2), /* untimed; was sm_90's shape */
    AWI_ROW(RADIX_SHORT_PASS,     "nvidia",  4,  256, 10, 16,  3), /* untimed */
    AWI_ROW(BUCKET_HISTOGRAM,     "nvidia",  4, 1024,  4, 16,  1), /* H200 sort/u32 */
    AWI_ROW(BUCKET_PARTITION,     "nvidia",  4,  256, 40,  4,  2), /* tuned, H200 sort/u32 */
    AWI_ROW(BUCKET_PARTITION,     "nvidia",  8,  256, 22,  8,  2), /* H100 sort/u64 */
    AWI_ROW(BUCKET_LOCAL_SORT,    "nvidia",  4,  256, 26,  4,  2), /* untimed; sm_90's, smaller */
    AWI_ROW(BUCKET_LOCAL_SORT,    "nvidia",  8,  256, 14,  8,  2), /* untimed; sm_90's, smaller */
    AWI_ROW(BUCKET_LOCAL_SORT,    "sm_90",   4,  256, 38,  4,  2), /* H100 sort/normal-f32 */
    AWI_ROW(BUCKET_LOCAL_SORT,    "sm_90",   8,  256, 22,  8,  2), /* H200 sort/u64 */
    AWI_ROW(BUCKET_LOCAL_SORT,    "sm_90",  12,  256, 14, 16,  3), /* H100 sort u64 with u32 */
    AWI_ROW(MERGE_SORT_TILES,     "nvidia",  4,  512, 33,  4,  2), /* tuned, H200 sort/comparator */
    AWI_ROW(MERGE_SORT_TILES,     "nvidia",  8,  512, 17,  8,  2), /* untimed; from 4 bytes */
    AWI_ROW(MERGE_SORT_TILES,     "nvidia", 16,  512,  7, 16,  2), /* untimed; from 4 bytes */
    AWI_ROW(MERGE_SORT_TILES,     "nvidia", 32,  512,  7, 32,  1), /* H100 u64x4 */
    AWI_ROW(MERGE_SORT_PASS,      "nvidia",  4,  256, 43,  4,  4), /* H200 sort/comparator */
    AWI_ROW(MERGE_SORT_PASS,      "nvidia",  8,  256, 17,  8,  4), /* untimed; from 4 bytes */
    AWI_ROW(MERGE_SORT_PASS,      "nvidia", 16,  256,  9, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(MERGE_SORT_PASS,      "nvidia", 32,  256,  5, 32,  4), /* untimed; from 4 bytes */
    AWI_ROW(PARTITION,            "sm_90",   4,  256, 12, 16,  3), /* H200 partition/half */
    AWI_ROW(PARTITION,            "sm_90",   1,  256,  2, 16,  4), /* untimed; copy of "nvidia" */
    AWI_ROW(PARTITION,            "sm_90",   2,  256,  5, 16,  4), /* H100 i16 */
    AWI_ROW(PARTITION,            "nvidia",  4,  256,  8, 16,  4), /* untimed; was sm_90's shape */
    AWI_ROW(PARTITION,            "nvidia",  1,  256,  2, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(PARTITION_HEAVY,      "nvidia",  4,  256,  8, 16,  3), /* H200 partition/three-ways */
    AWI_ROW(PARTITION_HEAVY,      "nvidia",  2,  256,  4, 16,  4), /* tuned, H200 i16 */
    AWI_ROW(PARTITION_HEAVY,      "nvidia",  1,  256,  2, 16,  4), /* tuned, H200 u8 */
    AWI_ROW(MULTISPLIT,           "sm_90",   4,  256, 32,  4,  2), /* tuned, H100 multisplit */
    AWI_ROW(MULTISPLIT,           "sm_90",   8,  256, 32,  8,  2), /* H200 u32 with u32 */
    AWI_ROW(MULTISPLIT,           "sm_90",  16,  256, 16, 16,  2), /* H100 u64 with u32 */
    AWI_ROW(MULTISPLIT,           "nvidia",  4,  256, 24,  4,  3), /* untimed; was sm_90's shape */
    AWI_ROW(MULTISPLIT,           "nvidia",  8,  256, 12,  8,  4), /* untimed; from 4 bytes */
    AWI_ROW(MULTISPLIT,           "nvidia", 16,  256,  6, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(MULTISPLIT_WIDE,      "sm_90",   4,  512, 32,  4,  1), /* H100 u32 */
    AWI_ROW(MULTISPLIT_WIDE,      "sm_90",   8,  512, 24,  8,  1), /* H100 u32 with u32 */
    AWI_ROW(MULTISPLIT_WIDE,      "sm_90",  16,  512, 16, 16,  1), /* H100 u64 with u32 */
    AWI_ROW(SEGMENTED_REDUCE,     "nvidia",  4,  256,  4, 16,  4), /* tuned, H100 segmented-reduce */
    AWI_ROW(SEGMENTED_EXTREMES,   "nvidia",  8,  256,  2, 32,  4), /* tuned, H200 ragged argmax */
    AWI_ROW(MATRIX_PATCH,         "sm_90",   4,  256, 18, 16,  3), /* H200 matrix-scan */
    AWI_ROW(SEGMENTED_SCAN,       "nvidia",  4,  256,  4, 16,  8), /* H200 segmented-scan */
    AWI_ROW(SEGMENTED_SORT_SHORT, "nvidia",  4,  256,  1, 64,  4), /* H200 segmented-sort/16 */
    AWI_ROW(SEGMENTED_SORT_LONG,  "sm_90",   4,  512, 32,  4,  1), /* H200 segmented-sort/2^22 */
    AWI_ROW(SEGMENTED_SORT_LONG,  "sm_90",   8,  512, 20,  8,  1), /* untimed; from 4 bytes */
    AWI_ROW(SEGMENTED_SORT_LONG,  "sm_90",  16,  512, 14, 16,  1), /* untimed; from 4 bytes */
    AWI_ROW(SEGMENTED_SORT_LONG,  "nvidia",  4,  256, 32,  4,  2), /* untimed; was sm_90's shape */
    AWI_ROW(SEGMENTED_SORT_LONG,  "nvidia",  8,  256, 24,  8,  2), /* untimed; was sm_90's shape */
    AWI_ROW(SEGMENTED_SORT_LONG,  "nvidia", 16,  256, 14, 16,  2), /* untimed; was sm_90's shape */
    AWI_ROW(EVEN_SORT,            "nvidia",  4,  512, 32,  8,  1), /* H100 sorts of rows */
    AWI_ROW(SPREAD,               "nvidia",  4,  256, 12, 16,  4), /* H200 run-length-decode */
    AWI_ROW(SPREAD,               "nvidia",  8,  256, 12, 16,  4), /* untimed; from 4 bytes */
    AWI_ROW(SPREAD,               "nvidia", 16,  256,  6, 16,  4), /* H200 app/splat */
    AWI_ROW(TOP,                  "nvidia",  4,  512, 16,  4,  2), /* H100 top/batched */
    AWI_ROW(TOP_SIEVE,            "nvidia",  4,  512,  4, 16,  2), /* H200 app/sampling */
    AWI_ROW(PROBE_TOP,            "nvidia",  4,  256,  2, 32,  5), /* tuned, H200 app/query */
    AWI_ROW(TOP_FILTER,           "nvidia",  4,  256, 16,  4,  4), /* H100 top/1000 */
    AWI_ROW(HISTOGRAM,            "nvidia",  4, 1024,  8, 16,  1), /* H200 histogram */
    AWI_ROW(GROUP,                "nvidia",  4, 1024,  3, 16,  1), /* H200 group/numbered-1000 */
    AWI_ROW(GROUP,                "nvidia", 32,  512,  4, 64,  1), /* untimed; from group_keys */
    AWI_ROW(GROUP_KEYS,           "nvidia",  4, 1024,  2, 16,  1), /* H200 group/keys-1000 */
    AWI_ROW(GROUP_KEYS,           "nvidia", 32,  512,  5, 64,  1), /* tuned, H200 app/query */
    AWI_ROW(CSR_MULTIPLY,         "nvidia",  4,  256,  2, 16, 10), /* H200 sparse/stencil-f32 */
    AWI_ROW(CSR_MULTIPLY,         "nvidia",  8,  256,  4, 16,  8), /* H200 sparse/stencil-f64 */
    AWI_ROW(MULTIPLY,             "nvidia",  4,  256,  4, 16,  2), /* H200 multiply/f32 */
    AWI_ROW(MULTIPLY,             "nvidia",  8,  256,  8, 16,  1), /* H200 multiply/f64 */
    AWI_ROW(HASH_LONG_SORT,       "sm_90",   4, 1024,  9,  8,  1), /* H100 4M u32 keys */
    AWI_ROW(HASH_LONG_SORT,       "sm_90",   8, 1024,  7,  8,  1), /* H100 4M u64 keys */
    AWI_ROW(RANDOM,               "nvidia",  4,  256, 16, 16, 1024), /* H200 random/u32 */
    AWI_ROW(RANDOM,               "nvidia",  8,  256,  8, 16, 1024), /* H200 random/uniform-f64 */
};
/* clang-format on */

const awi_tuning_table awi_nvidia_rows = {rows, AWI_COUNT_OF(rows)};
