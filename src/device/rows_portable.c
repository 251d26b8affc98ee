/* Tile shapes for any GPU, and for the serial path.
 *
 * Beside each row is the evidence for it:
 *     H200 NAME    The benchmark NAME was timed with this row on that card.
 *     H100 WORK    The same, for a benchmark or a kind of work.
 *     PoCL NAME    The same, on PoCL 3.1 with two cores of an AMD EPYC.
 *     untimed      No timing of its own is on record. It is a first estimate, or is derived "from"
 *                  the family's row for 4-byte items.
 */
#include "device/rows.h"

/* clang-format off */
static const awi_tuning_row rows[] = {
    AWI_ROW(COPY,                 "",        4, 256,  2,  16, 1024), /* H200 transform/u32 */
    AWI_ROW(COPY,                 "serial",  4,   1,  1,  64,    4), /* untimed */
    AWI_ROW(EACH,                 "",        4, 256,  1,   4,   64), /* H200 hash/find-u32 */
    AWI_ROW(EACH,                 "serial",  4,   1,  1,   4,    4), /* untimed */
    AWI_ROW(SEEK,                 "",        4,  64,  1,   1, 1024), /* H200 merge/keys */
    AWI_ROW(SEEK,                 "serial",  4,   1,  1,   1,    4), /* untimed */
    AWI_ROW(FIXED_TREE,           "",        4, 256,  4,  16,    1), /* H200 limits/reproducible */
    AWI_ROW(FIXED_TREE,           "serial",  4,   1, 16,  32,    1), /* untimed */
    AWI_ROW(DIFFERENCES,          "",        4, 256,  2,  16, 1024), /* H200 differences/u32 */
    AWI_ROW(DIFFERENCES,          "serial",  4,   1,  1, 256,    4), /* untimed */
    AWI_ROW(REDUCE,               "serial",  4,   1,  8, 256,    4), /* PoCL boost/reduce */
    AWI_ROW(SCAN,                 "serial",  4,   1,  8, 256,    4), /* PoCL boost/scan */
    AWI_ROW(SCAN_ROUNDING,        "serial",  4,   1,  8, 256,    4), /* untimed; copy of SCAN */
    AWI_ROW(EXTREMES,             "serial",  4,   1,  1, 256,    4), /* untimed */
    AWI_ROW(FIND,                 "serial",  4,   1,  1, 256,    1), /* untimed */
    AWI_ROW(SEARCH,               "",        4, 256,  4,  32,    8), /* untimed */
    AWI_ROW(SEARCH,               "",       16, 256,  4,  64,    8), /* untimed; from 4 bytes */
    AWI_ROW(SEARCH,               "serial",  4,   1,  1,  64,    4), /* untimed */
    AWI_ROW(MERGE,                "",        4, 256, 11,   4,    8), /* untimed */
    AWI_ROW(MERGE,                "",       16, 128,  7,  16,    8), /* untimed; from 4 bytes */
    AWI_ROW(SETS,                 "",        4, 256, 11,   4,    4), /* untimed; MERGE's tile */
    AWI_ROW(SETS,                 "",       16, 128,  7,  16,    4), /* untimed; MERGE's tile */
    AWI_ROW(SET_UNIONS,           "",        4, 256, 11,   4,    4), /* untimed; MERGE's tile */
    AWI_ROW(SET_UNIONS,           "",       16, 128,  7,  16,    4), /* untimed; MERGE's tile */
    AWI_ROW(RADIX_SMALL,          "",        4, 256,  4,   8,    1), /* untimed */
    AWI_ROW(RADIX_INTERLEAVE,     "",        4, 256,  8,   8,    1), /* H200 sort/u32 at 2^16 */
    AWI_ROW(RADIX_PASS,           "",        4, 256, 24,   4,    4), /* H100 plain lanes, f32 */
    AWI_ROW(RADIX_PASS,           "",        8, 256, 18,   8,    4), /* H100 plain lanes, pairs */
    AWI_ROW(RADIX_PASS,           "serial",  4,   1,  8,  16,    1), /* PoCL boost/sort */
    AWI_ROW(RADIX_SHORT_PASS,     "",        4, 256,  8,   8,    8), /* untimed; as RADIX_PASS */
    AWI_ROW(BUCKET_HISTOGRAM,     "",        4, 256,  4,  16,    2), /* untimed */
    AWI_ROW(BUCKET_PARTITION,     "",        4, 256, 16,   4,    8), /* untimed */
    AWI_ROW(BUCKET_PARTITION,     "",        8, 256, 12,   8,    8), /* untimed; from 4 bytes */
    AWI_ROW(BUCKET_LOCAL_SORT,    "",        4, 256, 18,   4,    8), /* untimed */
    AWI_ROW(BUCKET_LOCAL_SORT,    "",        8, 256, 10,   8,    8), /* untimed; from 4 bytes */
    AWI_ROW(MERGE_SORT_TILES,     "",        4, 256, 11,   4,    2), /* untimed */
    AWI_ROW(MERGE_SORT_TILES,     "",       16, 128,  7,  16,    2), /* untimed; from 4 bytes */
    AWI_ROW(MERGE_SORT_TILES,     "serial",  4,   1, 15,  64,    4), /* untimed */
    AWI_ROW(MERGE_SORT_PASS,      "",        4, 256, 11,   4,    4), /* untimed */
    AWI_ROW(MERGE_SORT_PASS,      "",       16, 128,  7,  16,    4), /* untimed; from 4 bytes */
    AWI_ROW(MULTISPLIT,           "",        4, 256,  8,   4,    4), /* untimed */
    AWI_ROW(MULTISPLIT,           "serial",  4,   1,  8,  16,    1), /* untimed */
    AWI_ROW(MULTISPLIT_WIDE,      "",        4, 256,  8,   4,    4), /* untimed */
    AWI_ROW(SEGMENTED_REDUCE,     "serial",  4,   1,  2,  64,    4), /* untimed */
    AWI_ROW(SEGMENTED_EXTREMES,   "serial",  4,   1,  2,  64,    4), /* untimed */
    AWI_ROW(SEGMENTED_SCAN,       "serial",  4,   1,  2,  64,    4), /* untimed */
    AWI_ROW(SEGMENTED_SORT_SHORT, "",        4, 256,  1,  64,    2), /* untimed */
    AWI_ROW(SEGMENTED_SORT_SHORT, "serial",  4,   1,  1,  32,    1), /* untimed */
    AWI_ROW(SEGMENTED_SORT_LONG,  "",        4, 256,  8,   8,    2), /* untimed */
    AWI_ROW(SEGMENTED_SORT_LONG,  "serial",  4,   1,  8,  16,    1), /* untimed */
    AWI_ROW(EVEN_REDUCE,          "",        4, 256,  4,  16,    8), /* tuned, H100 row sums */
    AWI_ROW(EVEN_REDUCE,          "",        1, 256,  4,   8,    8), /* tuned, H100 row sums */
    AWI_ROW(EVEN_REDUCE,          "",        2, 256,  4,  16,    8), /* H100 row sums */
    AWI_ROW(EVEN_REDUCE,          "serial",  4,   1,  4,  64,    4), /* untimed */
    AWI_ROW(COLUMN_REDUCE,        "",        4, 256,  4,  16,   16), /* H100 column sums */
    AWI_ROW(COLUMN_REDUCE,        "",        1, 256,  4,  16,    2), /* tuned, H200 u8 */
    AWI_ROW(COLUMN_REDUCE,        "",        2, 256,  8,  16,    4), /* tuned, H200 f16 */
    AWI_ROW(COLUMN_REDUCE,        "serial",  4,   1,  4, 256,    4), /* untimed */
    AWI_ROW(COLUMN_SCAN,          "",        4, 256,  8,  16,    4), /* H100 column scans */
    AWI_ROW(COLUMN_SCAN,          "",        1, 256,  8,   4,    4), /* untimed */
    AWI_ROW(COLUMN_SCAN,          "",        2, 256,  8,   8,    4), /* untimed */
    AWI_ROW(COLUMN_SCAN,          "serial",  4,   1,  4, 256,    1), /* untimed */
    AWI_ROW(MATRIX_PATCH,         "",        4, 256,  7,  16,    3), /* untimed; to fit 32 KiB */
    AWI_ROW(EVEN_SORT,            "",        4, 256, 16,   8,    1), /* untimed */
    AWI_ROW(SPREAD,               "",        4, 256,  4,  16,    8), /* untimed */
    AWI_ROW(SPREAD,               "serial",  4,   1,  4,  16,    4), /* untimed */
    AWI_ROW(COPY_WORDS,           "",       16, 256,  4,  16,    4), /* H100 batched-copy */
    AWI_ROW(COPY_WORDS,           "serial", 16,   1,  4,  16,    4), /* untimed */
    AWI_ROW(TOP,                  "",        4, 256,  8,   8,    2), /* untimed */
    AWI_ROW(TOP,                  "serial",  4,   1, 32,  64,    4), /* untimed */
    AWI_ROW(TOP_SIEVE,            "",        4, 256,  4,  16,    4), /* untimed */
    AWI_ROW(PROBE_TOP,            "",        4, 256,  2,  32,    6), /* untimed */
    AWI_ROW(TOP_FILTER,           "",        4, 256,  8,   4,    4), /* untimed */
    AWI_ROW(TOP_FILTER,           "serial",  4,   1, 32,  64,    4), /* untimed */
    AWI_ROW(HISTOGRAM,            "",        4, 256,  4,  16,    4), /* untimed */
    AWI_ROW(HISTOGRAM,            "serial",  4,   1,  1,  64,    1), /* untimed */
    AWI_ROW(GROUP,                "",        4, 256,  4,  16,    4), /* untimed */
    AWI_ROW(GROUP,                "serial",  4,   1,  1,  64,    2), /* untimed */
    AWI_ROW(GROUP_KEYS,           "",        4, 256,  2,  16,    4), /* untimed */
    AWI_ROW(GROUP_KEYS,           "serial",  4,   1,  1,  64,    2), /* untimed */
    AWI_ROW(CSR_MULTIPLY,         "serial",  4,   1,  2,  64,    4), /* untimed */
    AWI_ROW(MULTIPLY,             "",        4, 256,  2,  16,    2), /* untimed */
    AWI_ROW(MULTIPLY,             "",        8, 256,  2,  16,    1), /* untimed; from 4 bytes */
    AWI_ROW(MULTIPLY,             "serial",  4,   1,  8,  16,    1), /* untimed */
    AWI_ROW(TRANSPOSE,            "",        4, 256, 16,   4,    8), /* H200 transpose/f32 */
    AWI_ROW(TRANSPOSE,            "",        8, 128,  8,   8,    8), /* untimed; from 4 bytes */
    AWI_ROW(TRANSPOSE,            "serial",  4,   1, 64,   8,    8), /* untimed */
    AWI_ROW(TRIDIAGONAL,          "",        4, 128,  1,  32,    8), /* H200 tridiagonal */
    AWI_ROW(TRIDIAGONAL,          "",        8, 128,  1,  64,    8), /* untimed; from 4 bytes */
    AWI_ROW(HASH_BUILD,           "",        4, 256,  5,   8,    4), /* H100 hash/build-u32 */
    AWI_ROW(HASH_SORT,            "",        4, 512,  9,   8,    2), /* H100 hash/build-u32 at 2^20 */
    AWI_ROW(RANDOM,               "",        4, 256,  8,  16, 1024), /* untimed */
    AWI_ROW(RANDOM,               "serial",  4,   1,  8,  16,    4), /* untimed */
    AWI_ROW(HUFFMAN,              "",        4,  64,  1,   4,    1), /* H200 text/huffman */
    AWI_ROW(MOVE_TO_FRONT,        "",        4,  64,  1,   4,   64), /* H200 text/move-to-front */
    AWI_ROW(MOVE_TO_FRONT,        "serial",  4,   1,  1,   4,    4), /* untimed */
};
/* clang-format on */

const awi_tuning_table awi_portable_rows = {rows, AWI_COUNT_OF(rows)};
