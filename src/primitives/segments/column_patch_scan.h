/* Scans whose patches look back. The device must be able to post their sums. */
#ifndef AWI_SEGMENTS_COLUMN_PATCH_SCAN_H
#define AWI_SEGMENTS_COLUMN_PATCH_SCAN_H

#include "primitives/segments/columns.h"
#include "primitives/segments/patch.h"

/* The length of the last argument is the number of scans. */
void awi_plan_column_patch_scan(awi_call *call, awi_patches patches, uint64_t rows,
                                const awi_range *columns);
void awi_plan_long_row_scan(awi_call *call, awi_patches patches, uint64_t length,
                            const awi_range *rows);

#endif
