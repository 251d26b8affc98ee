/* Tile shapes for AMD's GPUs. None has been timed: they are derived from the compiler's reports
 * (`tools/check targets --shape`).
 *
 * Each is about the largest tile of which a compute unit holds three, or for sorts two. A unit has
 * 64 KiB of local memory, and 256 registers for each lane of a group of 256, or from CDNA 2 and
 * RDNA on, 512. What OpenCL calls a unit on RDNA is a pair of them. Most rows ask for enough
 * work-groups to fill such a pair, and on the others the surplus waits its turn. Kernels that
 * divide their work among resident groups have rows for each design.
 *
 * Beside a row are the registers and local memory reported for one of its kernels: for gfx906 in a
 * "gcn" row, gfx1030 in an "rdna" row, and otherwise gfx90a.
 */
#include "device/rows.h"

/* clang-format off */
static const awi_tuning_row rows[] = {
    AWI_ROW(COPY,                 "amd",   4,  256,  2, 16, 1024), /* 32 registers, 0 KiB */
    AWI_ROW(EACH,                 "amd",   4,  256,  1,  4,   64), /* 19 registers, 0 KiB */
    AWI_ROW(SEEK,                 "amd",   4,   64,  1,  1, 1024), /* 18 registers, 0 KiB */
    AWI_ROW(FIXED_TREE,           "amd",   4,  256,  4, 16,    1), /* 51 registers, 8 KiB */
    AWI_ROW(DIFFERENCES,          "amd",   4,  256,  2, 16, 1024), /* 37 registers, 0 KiB */
    AWI_ROW(REDUCE,               "amd",   1,  256,  2, 16,    8), /* from 4 bytes; no report */
    AWI_ROW(REDUCE,               "amd",   4,  256,  8, 16,    8), /* 54 registers, 0 KiB */
    AWI_ROW(SCAN,                 "gcn",   1,  256,  2, 16,    3), /* from 4 bytes; no report */
    AWI_ROW(SCAN,                 "gcn",   4,  256,  8, 16,    3), /* 66 registers, 0 KiB */
    AWI_ROW(SCAN,                 "gcn",   8,  256,  4, 16,    3), /* 50 registers, 0 KiB */
    AWI_ROW(SCAN,                 "cdna",  1,  256,  2, 16,    4), /* from 4 bytes; no report */
    AWI_ROW(SCAN,                 "cdna",  4,  256,  8, 16,    6), /* 66 registers, 0 KiB */
    AWI_ROW(SCAN,                 "cdna",  8,  256,  8, 16,    4), /* 93 registers, 0 KiB */
    AWI_ROW(SCAN,                 "rdna",  1,  256,  2, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(SCAN,                 "rdna",  4,  256,  8, 16,    6), /* 66 registers, 0 KiB */
    AWI_ROW(SCAN,                 "rdna",  8,  256,  4, 16,    8), /* 51 registers, 0 KiB */
    AWI_ROW(SCAN_ROUNDING,        "amd",   2,  256,  4, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(SCAN_ROUNDING,        "amd",   4,  256,  8, 16,    6), /* 67 registers, 0 KiB */
    AWI_ROW(SELECT,               "amd",   1,  256,  2, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(SELECT,               "amd",   4,  256,  5, 16,    6), /* 46 registers, 20 KiB */
    AWI_ROW(PROBE_REDUCE,         "amd",   8,  512,  1,  4,    4), /* 32 registers, 0 KiB */
    AWI_ROW(PROBE_SELECT,         "amd",   4,  512,  2, 16,    4), /* 28 registers, 16 KiB */
    AWI_ROW(EXTREMES,             "amd",   1,  256,  2, 16,    8), /* from 4 bytes; no report */
    AWI_ROW(EXTREMES,             "amd",   4,  256,  5, 16,    8), /* 62 registers, 0 KiB */
    AWI_ROW(FIND,                 "amd",   4,  256,  4, 16,    4), /* 30 registers, 0 KiB */
    AWI_ROW(UNIQUE,               "amd",   1,  256,  2, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(UNIQUE,               "amd",   4,  256,  5, 16,    6), /* 41 registers, 20 KiB */
    AWI_ROW(UNIQUE_PAIRS,         "amd",   4,  256,  2, 16,    6), /* 29 registers, 16 KiB */
    AWI_ROW(RUN_LENGTHS,          "amd",   1,  256,  1,  8,    6), /* from 4 bytes; no report */
    AWI_ROW(RUN_LENGTHS,          "amd",   4,  256,  3, 16,    6), /* 39 registers, 18 KiB */
    AWI_ROW(REDUCE_BY_KEY,        "amd",   4,  256,  2, 16,    6), /* 32 registers, 16 KiB */
    AWI_ROW(SCAN_BY_KEY,          "amd",   1,  256,  2, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(SCAN_BY_KEY,          "amd",   4,  256,  5, 32,    6), /* 65 registers, 9 KiB */
    AWI_ROW(SEARCH,               "amd",   4,  512,  5, 32,    4), /* 42 registers, 16 KiB */
    AWI_ROW(SEARCH,               "amd",  16,  512,  2, 64,    4), /* from 4 bytes; no report */
    AWI_ROW(MERGE,                "amd",   4,  256, 19,  4,    8), /* 37 registers, 20 KiB */
    AWI_ROW(MERGE,                "amd",   8,  256,  9,  8,    8), /* 44 registers, 19 KiB */
    AWI_ROW(MERGE,                "amd",  16,  128,  7, 16,    8), /* from 4 bytes; no report */
    AWI_ROW(SETS,                 "amd",   4,  256, 19,  4,    6), /* 40 registers, 20 KiB */
    AWI_ROW(SETS,                 "amd",   8,  256,  9,  8,    6), /* from 4 bytes; no report */
    AWI_ROW(SETS,                 "amd",  16,  128,  7, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(SET_UNIONS,           "amd",   4,  256, 19,  4,    6), /* 58 registers, 20 KiB */
    AWI_ROW(SET_UNIONS,           "amd",   8,  256,  9,  8,    6), /* from 4 bytes; no report */
    AWI_ROW(SET_UNIONS,           "amd",  16,  128,  7, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(RADIX_SMALL,          "amd",   4,  512, 10, 16,    1), /* 23 registers, 22 KiB */
    AWI_ROW(RADIX_INTERLEAVE,     "amd",   4,  256,  8,  8,    1), /* as for any GPU; no report */
    AWI_ROW(DIGIT_HISTOGRAM,      "amd",   4,  256,  4, 16,    8), /* as FIND; no report */
    AWI_ROW(RADIX_PASS,           "amd",   4,  256, 22,  4,    2), /* 80 registers, 27 KiB */
    AWI_ROW(RADIX_PASS,           "amd",   8,  256, 11,  8,    2), /* 71 registers, 27 KiB */
    AWI_ROW(RADIX_PASS,           "rdna",  4,  256, 20,  4,    4), /* 72 registers, 29 KiB */
    AWI_ROW(RADIX_PASS,           "rdna",  8,  256, 10,  8,    4), /* 66 registers, 29 KiB */
    AWI_ROW(RADIX_SHORT_PASS,     "amd",   4,  256,  8,  8,    6), /* as for any GPU; no report */
    AWI_ROW(BUCKET_HISTOGRAM,     "amd",   1, 1024,  2, 16,    1), /* 56 registers, 60 KiB */
    AWI_ROW(BUCKET_HISTOGRAM,     "amd",   4, 1024,  4, 16,    1), /* 84 registers, 60 KiB */
    AWI_ROW(BUCKET_HISTOGRAM,     "gcn",   4,  512,  4, 16,    1), /* 84 registers, 60 KiB */
    AWI_ROW(BUCKET_PARTITION,     "amd",   4,  256, 16,  4,    2), /* 86 registers, 25 KiB */
    AWI_ROW(BUCKET_PARTITION,     "amd",   8,  256,  9,  8,    2), /* 94 registers, 27 KiB */
    AWI_ROW(BUCKET_PARTITION,     "rdna",  4,  256, 16,  4,    4), /* 82 registers, 25 KiB */
    AWI_ROW(BUCKET_PARTITION,     "rdna",  8,  256,  9,  8,    4), /* 94 registers, 27 KiB */
    AWI_ROW(BUCKET_LOCAL_SORT,    "amd",   4,  256, 18,  4,    2), /* 132 registers, 31 KiB */
    AWI_ROW(BUCKET_LOCAL_SORT,    "amd",   8,  256,  8,  8,    2), /* 100 registers, 24 KiB */
    AWI_ROW(BUCKET_LOCAL_SORT,    "rdna",  4,  256, 12,  4,    4), /* 111 registers, 26 KiB */
    AWI_ROW(BUCKET_LOCAL_SORT,    "rdna",  8,  256,  8,  8,    4), /* 101 registers, 28 KiB */
    AWI_ROW(MERGE_SORT_TILES,     "amd",   4,  512, 15,  4,    2), /* 48 registers, 31 KiB */
    AWI_ROW(MERGE_SORT_TILES,     "amd",   8,  512,  7,  8,    2), /* 48 registers, 29 KiB */
    AWI_ROW(MERGE_SORT_TILES,     "amd",  16,  256,  7, 16,    2), /* from 4 bytes; no report */
    AWI_ROW(MERGE_SORT_PASS,      "amd",   4,  256, 31,  4,    4), /* 60 registers, 32 KiB */
    AWI_ROW(MERGE_SORT_PASS,      "amd",   8,  256, 13,  8,    4), /* 66 registers, 27 KiB */
    AWI_ROW(MERGE_SORT_PASS,      "amd",  16,  256,  7, 16,    4), /* from 4 bytes; no report */
    AWI_ROW(PARTITION,            "amd",   1,  256,  2, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(PARTITION,            "amd",   4,  256,  5, 16,    6), /* 50 registers, 20 KiB */
    AWI_ROW(PARTITION_HEAVY,      "amd",   1,  256,  2, 16,    6), /* from 4 bytes; no report */
    AWI_ROW(PARTITION_HEAVY,      "amd",   4,  256,  5, 16,    6), /* 65 registers, 20 KiB */
    AWI_ROW(MULTISPLIT,           "amd",   4,  256, 24,  4,    4), /* 92 registers, 31 KiB */
    AWI_ROW(MULTISPLIT,           "amd",   8,  256, 11,  8,    4), /* from 4 bytes; no report */
    AWI_ROW(MULTISPLIT,           "amd",  16,  256,  6, 16,    4), /* from 4 bytes; no report */
    AWI_ROW(MULTISPLIT_WIDE,      "amd",   4,  256, 24,  4,    2), /* 92 registers, 56 KiB */
    AWI_ROW(SEGMENTED_REDUCE,     "amd",   4,  256,  4, 16,    6), /* 65 registers, 18 KiB */
    AWI_ROW(SEGMENTED_EXTREMES,   "amd",   8,  256,  2, 32,    6), /* 77 registers, 17 KiB */
    AWI_ROW(SEGMENTED_SCAN,       "amd",   4,  256,  4, 16,    6), /* 56 registers, 17 KiB */
    AWI_ROW(SEGMENTED_SORT_SHORT, "amd",   4,  256,  1, 64,    3), /* 188 registers, 26 KiB */
    AWI_ROW(SEGMENTED_SORT_LONG,  "amd",   4,  256, 20,  4,    2), /* as RADIX_PASS; no report */
    AWI_ROW(SEGMENTED_SORT_LONG,  "amd",   8,  256, 10,  8,    2), /* as RADIX_PASS; no report */
    AWI_ROW(EVEN_REDUCE,          "amd",   1,  256,  4,  8,    8), /* from 4 bytes; no report */
    AWI_ROW(EVEN_REDUCE,          "amd",   2,  256,  4, 16,    8), /* from 4 bytes; no report */
    AWI_ROW(EVEN_REDUCE,          "amd",   4,  256,  4, 16,    8), /* 42 registers, 0 KiB */
    AWI_ROW(COLUMN_REDUCE,        "amd",   4,  256,  4, 16,   16), /* 58 registers, 1 KiB */
    AWI_ROW(COLUMN_SCAN,          "amd",   1,  256,  4,  4,    6), /* from 4 bytes; no report */
    AWI_ROW(COLUMN_SCAN,          "amd",   2,  256,  4,  8,    6), /* from 4 bytes; no report */
    AWI_ROW(COLUMN_SCAN,          "amd",   4,  256,  4, 16,    6), /* 64 registers, 18 KiB */
    AWI_ROW(MATRIX_PATCH,         "amd",   4,  256,  4, 16,    3), /* 68 registers, 18 KiB */
    AWI_ROW(EVEN_SORT,            "amd",   8,  256, 16,  8,    1), /* 152 registers, 19 KiB */
    AWI_ROW(SPREAD,               "amd",   4,  256,  9, 16,    6), /* 68 registers, 19 KiB */
    AWI_ROW(COPY_WORDS,           "amd",  16,  256,  4, 16,    6), /* 75 registers, 17 KiB */
    AWI_ROW(TOP,                  "amd",   4,  256,  8,  8,    2), /* 72 registers, 28 KiB */
    AWI_ROW(TOP_SIEVE,            "amd",   4,  256,  4, 16,    2), /* 66 registers, 28 KiB */
    AWI_ROW(PROBE_TOP,            "amd",   4,  256,  2, 32,    6), /* 38 registers, 12 KiB */
    AWI_ROW(TOP_FILTER,           "amd",   4,  256, 10,  4,    4), /* 32 registers, 30 KiB */
    AWI_ROW(HISTOGRAM,            "amd",   4, 1024,  8, 16,    1), /* 44 registers, 62 KiB */
    AWI_ROW(HISTOGRAM,            "rdna",  4, 1024,  8, 16,    2), /* 43 registers, 62 KiB */
    AWI_ROW(GROUP,                "amd",   4,  256,  4, 16,    4), /* 120 registers, 19 KiB */
    AWI_ROW(GROUP_KEYS,           "amd",   4,  256,  2, 16,    4), /* 208 registers, 52 KiB */
    AWI_ROW(CSR_MULTIPLY,         "amd",   4,  256,  2, 16,    8), /* 42 registers, 9 KiB */
    AWI_ROW(MULTIPLY,             "amd",   4,  256,  2, 16,    2), /* 224 registers, 16 KiB */
    AWI_ROW(MULTIPLY,             "amd",   8,  256,  2, 16,    1), /* from 4 bytes; no report */
    AWI_ROW(TRANSPOSE,            "amd",   4,  256, 16,  4,    8), /* 65 registers, 16 KiB */
    AWI_ROW(TRANSPOSE,            "amd",   8,  128,  8,  8,    8), /* 36 registers, 8 KiB */
    AWI_ROW(TRIDIAGONAL,          "amd",   4,  128,  1, 32,   12), /* 79 registers, 0 KiB */
    AWI_ROW(TRIDIAGONAL,          "amd",   8,  128,  1, 64,    8), /* from 4 bytes; no report */
    AWI_ROW(HASH_BUILD,           "amd",   4,  256,  5,  8,    4), /* 45 registers, 16 KiB */
    AWI_ROW(HASH_SORT,            "amd",   4,  512,  5,  8,    2), /* 47 registers, 31 KiB */
    AWI_ROW(HASH_LONG_SORT,       "amd",   4,  512,  9,  8,    1), /* from HASH_SORT; no report */
    AWI_ROW(RANDOM,               "amd",   4,  256, 16, 16, 1024), /* 24 registers, 0 KiB */
    AWI_ROW(RANDOM,               "amd",   8,  256,  8, 16, 1024), /* 24 registers, 0 KiB */
    AWI_ROW(HUFFMAN,              "amd",   4,   64,  1,  4,    1), /* 24 registers, 9 KiB */
    AWI_ROW(MOVE_TO_FRONT,        "amd",   4,   64,  1,  4,   64), /* 108 registers, 16 KiB */
};
/* clang-format on */

const awi_tuning_table awi_amd_rows = {rows, AWI_COUNT_OF(rows)};
