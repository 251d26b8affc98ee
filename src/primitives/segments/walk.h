/* The host's side of cl/device/segments/walk.cl and the files over it. */
#ifndef AWI_WALK_H
#define AWI_WALK_H

#include "expr/program.h"

typedef struct awi_segments {
    const awi_range *offsets;
    const awi_range *each; /* Has an item for each segment; see awi_segments_of(). */
} awi_segments;

awi_segments awi_segments_of(awi_call *call, const awi_range *offsets);

/* Takes an argument of integers. */
const awi_range *awi_integers_input(awi_call *call, const char *label, const aw_view *view);

/* A program that walks, with what its launches need. */
typedef struct awi_walk {
    awi_program *program;
    aw_type index;
    uint64_t groups, warps;
} awi_walk;

/* The local memory in which a warp marks its items. */
uint32_t awi_marks_bytes(const awi_call *call);

/* A tile for kernels in which each warp walks alone. */
awi_tile awi_walk_tile(awi_call *call, const awi_family *family, awi_demand demand);

/* Gives `program` the slots of walk.cl. `items` has an item for each that a segment may hold. */
awi_walk awi_walk_of(awi_call *call, awi_program *program, awi_tile tile, awi_segments segments,
                     const awi_range *items);

/* A slot whose item is the number of a fault site; see awi_fault(). */
void awi_site_slot(awi_call *call, awi_program *program, const char *name, uint32_t site);

/* The tile and the program for a file that includes sums.cl. */
awi_walk awi_sums_new(awi_call *call, const char *file, const awi_family *family,
                      awi_segments segments, const awi_range *items, const awi_function *op);

/* Launches the kernels of fold.cl, which sum in `type`. */
void awi_launch_fold(awi_call *call, awi_walk walk, aw_type type);

#endif
