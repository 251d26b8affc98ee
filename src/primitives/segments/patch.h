/* The host's side of cl/device/segments/patch.cl, which sums and scans of matrices share. */
#ifndef AWI_SEGMENTS_PATCH_H
#define AWI_SEGMENTS_PATCH_H

#include "expr/program.h"
#include "primitives/engine/accumulator.h"
#include "primitives/segments/even.h"

enum { AWI_SECTOR_BYTES = 32, AWI_BANK_BYTES = 4 };

/* The kernel's `patch_layout`. */
typedef struct awi_patch_layout {
    uint64_t in_leading, out_leading;
    uint32_t stride, head, each, ahead;
} awi_patch_layout;

typedef struct awi_patches {
    awi_scan scan; /* Its `in` and `out` are of the cells' type. With no `out`, it has just `in`. */
    aw_type sum;
    awi_tile tile;
    awi_patch_layout layout;
    uint32_t cell_bytes;
    bool is_one_run, has_long_runs;
    bool has_wide_edges; /* Whether they are of up to two packets, which fill a sector. */
} awi_patches;

/* These two make each patch one run, of rows and their gaps. The first is for memory whose items
 * are summed as a `sum`, and the second for items that are in the accumulator's type. */
awi_patches awi_patches_to_read(awi_call *call, awi_even_rows in, aw_type sum);
awi_patches awi_patches_to_scan(awi_call *call, awi_even_rows in, awi_even_rows out, awi_scan scan);

/* Makes each row of a patch a run: `width` items, of the `columns` that the matrix has. */
void awi_cut_into_runs(awi_patches *p, uint64_t columns, uint32_t width);

/* Whether every row starts at a multiple of so many bytes. If a packet is no shorter, it does so
 * among the cells too. */
bool awi_rows_start_at(const awi_patches *p, uint32_t bytes);

/* The cells that a patch should use, so that `total` of them fill the device. */
uint32_t awi_patch_size(const awi_patches *p, uint64_t total);

/* Adds the slots of patch.cl; for a scan, also those of patch_store.cl and `init`. The program has
 * the patches' tile. */
void awi_patch_slots(awi_call *call, awi_program *program, const awi_patches *p);

/* Such a program, for a kernel whose patches are whole rows, as many as `rows` has items. */
awi_program *awi_whole_rows_program(awi_call *call, const char *file, const awi_patches *p,
                                    const awi_function *op, const awi_range *rows);

/* The cells for each of `takers` work-items to take of `cells`: an odd number of words, so that
 * they start in different banks. */
uint32_t awi_odd_share(const awi_patches *p, uint64_t cells, uint64_t takers, uint32_t word_bytes);

#endif
