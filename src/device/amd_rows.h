/* Tile shapes for AMD's GPUs, which join the rows that each family has of its own. */
#ifndef AWI_AMD_ROWS_H
#define AWI_AMD_ROWS_H

#include "device/tuning.h"

/* It has no rows if the family's own will do. */
awi_family awi_amd_rows(const char *family);

#endif
