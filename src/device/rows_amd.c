/* These are sized from the compiler's reports (`tools/check targets --shape`), and not timed.
 *
 * Each is about the largest tile of which a compute unit holds three, or for sorts two. A unit has
 * 64 KiB of local memory, and 256 registers for each lane of a group of 256, or from CDNA 2 and
 * RDNA on, 512. What OpenCL calls a unit on RDNA is a pair of them.
 *
 * Beside a row are its registers and KiB of local memory on gfx906, gfx90a or gfx1030.
 */
#include "device/rows.h"

/* clang-format off */
static const awi_tuning_row rows[] = {
    {AWI_FAMILY_REDUCE,                "amd",     1, { 256,  2,  16,    8}},
    {AWI_FAMILY_REDUCE,                "amd",     4, { 256,  8,  16,    8}}, /*  47,  0 */
    {AWI_FAMILY_SCAN,                  "gcn",     1, { 256,  2,  16,    3}},
    {AWI_FAMILY_SCAN,                  "gcn",     4, { 256,  8,  16,    3}}, /*  79,  0 */
    {AWI_FAMILY_SCAN,                  "gcn",     8, { 256,  4,  16,    3}}, /*  68,  0 */
    {AWI_FAMILY_SCAN,                  "cdna",    1, { 256,  2,  16,    4}},
    {AWI_FAMILY_SCAN,                  "cdna",    4, { 256,  8,  16,    6}}, /*  80,  0 */
    {AWI_FAMILY_SCAN,                  "cdna",    8, { 256,  8,  16,    4}}, /* 100,  0 */
    {AWI_FAMILY_SCAN,                  "rdna",    1, { 256,  2,  16,    6}},
    {AWI_FAMILY_SCAN,                  "rdna",    4, { 256,  8,  16,    6}}, /*  76,  0 */
    {AWI_FAMILY_SCAN,                  "rdna",    8, { 256,  4,  16,    8}}, /*  62,  0 */
    {AWI_FAMILY_SELECT,                "amd",     1, { 256,  2,  16,    6}},
    {AWI_FAMILY_SELECT,                "amd",     4, { 256,  5,  16,    6}}, /*  53, 20 */
    {AWI_FAMILY_UNIQUE,                "amd",     1, { 256,  2,  16,    6}},
    {AWI_FAMILY_UNIQUE,                "amd",     4, { 256,  5,  16,    6}}, /*  53, 20 */
    {AWI_FAMILY_MERGE,                 "amd",     4, { 256, 19,   4,    8}}, /*  36, 19 */
    {AWI_FAMILY_MERGE,                 "amd",     8, { 256,  9,   8,    8}}, /*  43, 18 */
    {AWI_FAMILY_MERGE,                 "amd",    16, { 128,  7,  16,    8}},
    {AWI_FAMILY_RADIX_PASS,            "amd",     4, { 256, 15,   4,    2}}, /* 126, 20 */
    {AWI_FAMILY_RADIX_PASS,            "amd",     8, { 256, 12,   8,    2}}, /* 115, 29 */
    {AWI_FAMILY_RADIX_PASS,            "rdna",    4, { 256, 12,   4,    4}}, /*  87, 21 */
    {AWI_FAMILY_RADIX_PASS,            "rdna",    8, { 256,  8,   8,    4}}, /* 104, 25 */
    {AWI_FAMILY_PARTITION,             "amd",     1, { 256,  2,  16,    6}},
    {AWI_FAMILY_PARTITION,             "amd",     4, { 256,  5,  16,    6}}, /*  53, 20 */
};
/* clang-format on */

const awi_tuning_table awi_amd_rows = {rows, AWI_COUNT_OF(rows)};
