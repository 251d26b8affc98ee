/* These are sized from the compiler's reports (`tools/check targets --shape`), and not timed.
 *
 * Each is about the largest tile of which a compute unit holds three, or for sorts two. A unit has
 * 64 KiB of local memory, and 256 registers for each lane of a group of 256, or from CDNA 2 and
 * RDNA on, 512. What OpenCL calls a unit on RDNA is a pair of them.
 *
 * Beside a row are its registers and KiB of local memory on gfx906, gfx90a or gfx1030.
 */
#include "device/amd_rows.h"

#include <string.h>

/* clang-format off */
static const awi_tuning_row reduce[] = {
    {"amd",  1, {256,  2, 16, 8}},
    {"amd",  4, {256,  8, 16, 8}}, /*  47,  0 */
};

static const awi_tuning_row scan[] = {
    {"gcn",  1, {256,  2, 16, 3}},
    {"gcn",  4, {256,  8, 16, 3}}, /*  79,  0 */
    {"gcn",  8, {256,  4, 16, 3}}, /*  68,  0 */
    {"cdna", 1, {256,  2, 16, 4}},
    {"cdna", 4, {256,  8, 16, 6}}, /*  80,  0 */
    {"cdna", 8, {256,  8, 16, 4}}, /* 100,  0 */
    {"rdna", 1, {256,  2, 16, 6}},
    {"rdna", 4, {256,  8, 16, 6}}, /*  76,  0 */
    {"rdna", 8, {256,  4, 16, 8}}, /*  62,  0 */
};

static const awi_tuning_row selection[] = {
    {"amd",  1, {256,  2, 16, 6}},
    {"amd",  4, {256,  5, 16, 6}}, /*  53, 20 */
};

static const awi_tuning_row radix_pass[] = {
    {"amd",  4, {256, 15,  4, 2}}, /* 126, 20 */
    {"amd",  8, {256, 12,  8, 2}}, /* 115, 29 */
    {"rdna", 4, {256, 12,  4, 4}}, /*  87, 21 */
    {"rdna", 8, {256,  8,  8, 4}}, /* 104, 25 */
};

static const awi_tuning_row merge[] = {
    {"amd",  4, {256, 19,  4, 8}}, /*  36, 19 */
    {"amd",  8, {256,  9,  8, 8}}, /*  43, 18 */
    {"amd", 16, {128,  7, 16, 8}},
};
/* clang-format on */

awi_family awi_amd_rows(const char *family)
{
    static const awi_family families[] = {
        AWI_FAMILY("reduce", reduce),         AWI_FAMILY("scan", scan),
        AWI_FAMILY("select", selection),      AWI_FAMILY("partition", selection),
        AWI_FAMILY("unique", selection),      AWI_FAMILY("merge", merge),
        AWI_FAMILY("radix_pass", radix_pass),
    };
    for (size_t i = 0; i < AWI_COUNT_OF(families); i++)
        if (strcmp(families[i].name, family) == 0)
            return families[i];
    return (awi_family){family};
}
