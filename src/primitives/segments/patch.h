/* The host's side of cl/device/segments/patch.cl, which scans along either axis share. */
#ifndef AWI_SEGMENTS_PATCH_H
#define AWI_SEGMENTS_PATCH_H

#include "expr/program.h"
#include "primitives/engine/accumulator.h"

enum { AWI_SECTOR_BYTES = 32, AWI_BANK_BYTES = 4 };

/* The kernel's `patch_layout`. */
typedef struct awi_patch_layout {
    uint64_t in_leading, out_leading;
    uint32_t stride, head, each, ahead;
} awi_patch_layout;

typedef struct awi_patches {
    awi_scan scan; /* Its `in` and `out` are of the cells' type. */
    aw_type sum;
    awi_tile tile;
    awi_patch_layout layout;
    uint32_t cell_bytes;
    bool is_one_run, has_long_runs;
} awi_patches;

/* For a scan of items that are in the accumulator's type and in their stored places. Each patch is
 * one run, of rows that are `out_leading` long. */
awi_patches awi_patches_of(awi_call *call, awi_scan scan, uint64_t in_leading,
                           uint64_t out_leading);

/* Makes each row of a patch a run: `width` items, of the `columns` that the matrix has. */
void awi_cut_into_runs(awi_patches *p, uint64_t columns, uint32_t width);

/* The cells that a patch should use, so that `total` of them fill the device. */
uint32_t awi_patch_size(const awi_patches *p, uint64_t total);

/* Adds the slots of patch.cl, and `init`. The program has the patches' tile. */
void awi_patch_slots(awi_call *call, awi_program *program, const awi_patches *p);

#endif
