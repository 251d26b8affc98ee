/* Tile shapes for AMD's GPUs. None has been timed: they are derived from the compiler's reports
 * (`tools/check targets --shape`).
 *
 * Each is about the largest tile of which a compute unit holds three, or for sorts two. A unit has
 * 64 KiB of local memory, and 256 registers for each lane of a group of 256, or from CDNA 2 and
 * RDNA on, 512. What OpenCL calls a unit on RDNA is a pair of them.
 *
 * Beside a row are the registers and local memory reported for gfx906, gfx90a or gfx1030.
 */
#include "device/rows.h"

/* clang-format off */
static const awi_tuning_row rows[] = {
    AWI_ROW(REDUCE,     "amd",   1, 256,  2, 16, 8), /* from 4 bytes; no report */
    AWI_ROW(REDUCE,     "amd",   4, 256,  8, 16, 8), /* 47 registers, 0 KiB */
    AWI_ROW(SCAN,       "gcn",   1, 256,  2, 16, 3), /* from 4 bytes; no report */
    AWI_ROW(SCAN,       "gcn",   4, 256,  8, 16, 3), /* 79 registers, 0 KiB */
    AWI_ROW(SCAN,       "gcn",   8, 256,  4, 16, 3), /* 68 registers, 0 KiB */
    AWI_ROW(SCAN,       "cdna",  1, 256,  2, 16, 4), /* from 4 bytes; no report */
    AWI_ROW(SCAN,       "cdna",  4, 256,  8, 16, 6), /* 80 registers, 0 KiB */
    AWI_ROW(SCAN,       "cdna",  8, 256,  8, 16, 4), /* 100 registers, 0 KiB */
    AWI_ROW(SCAN,       "rdna",  1, 256,  2, 16, 6), /* from 4 bytes; no report */
    AWI_ROW(SCAN,       "rdna",  4, 256,  8, 16, 6), /* 76 registers, 0 KiB */
    AWI_ROW(SCAN,       "rdna",  8, 256,  4, 16, 8), /* 62 registers, 0 KiB */
    AWI_ROW(SELECT,     "amd",   1, 256,  2, 16, 6), /* from 4 bytes; no report */
    AWI_ROW(SELECT,     "amd",   4, 256,  5, 16, 6), /* 53 registers, 20 KiB */
    AWI_ROW(UNIQUE,     "amd",   1, 256,  2, 16, 6), /* from 4 bytes; no report */
    AWI_ROW(UNIQUE,     "amd",   4, 256,  5, 16, 6), /* 53 registers, 20 KiB */
    AWI_ROW(MERGE,      "amd",   4, 256, 19,  4, 8), /* 36 registers, 19 KiB */
    AWI_ROW(MERGE,      "amd",   8, 256,  9,  8, 8), /* 43 registers, 18 KiB */
    AWI_ROW(MERGE,      "amd",  16, 128,  7, 16, 8), /* from 4 bytes; no report */
    AWI_ROW(RADIX_PASS, "amd",   4, 256, 15,  4, 2), /* 126 registers, 20 KiB */
    AWI_ROW(RADIX_PASS, "amd",   8, 256, 12,  8, 2), /* 115 registers, 29 KiB */
    AWI_ROW(RADIX_PASS, "rdna",  4, 256, 12,  4, 4), /* 87 registers, 21 KiB */
    AWI_ROW(RADIX_PASS, "rdna",  8, 256,  8,  8, 4), /* 104 registers, 25 KiB */
    AWI_ROW(PARTITION,  "amd",   1, 256,  2, 16, 6), /* from 4 bytes; no report */
    AWI_ROW(PARTITION,  "amd",   4, 256,  5, 16, 6), /* 53 registers, 20 KiB */
};
/* clang-format on */

const awi_tuning_table awi_amd_rows = {rows, AWI_COUNT_OF(rows)};
