/* What the planners of ragged and of even segmented sorts share. */
#ifndef AWI_SEGMENTS_SORT_PARTS_H
#define AWI_SEGMENTS_SORT_PARTS_H

#include "expr/program.h"
#include "primitives/sort/radix.h"

/* The keys that a worker sorts. The upper limit keeps places in a tile within 16 bits. */
enum { AWI_MIN_RUN = 4, AWI_MAX_RUN = 16 };

/* Segments are merged up to these lengths for each pass that digits would take. */
enum { AWI_MERGED_LENGTH_A_PASS = 160, AWI_MERGED_BARE_LENGTH_A_PASS = 1024 };

/* Whether merges must carry places, as keys alone cannot be rebuilt from their sorted bits. */
bool awi_keeps_places(const awi_radix_sort *sort);

/* The longest segment that one work-group sorts faster by merges than by digits. */
uint64_t awi_most_merged(const awi_radix_sort *sort);

/* A tile for cl/device/segments/sort_batch.cl, to suit segments of up to `length` keys. Unless that
 * `is_certain`, there may be longer ones. The kernel needs `more_per_warp` bytes of local memory.
 */
awi_tile awi_batch_tile(awi_call *call, const awi_radix_sort *sort, uint64_t length,
                        bool is_certain, uint32_t more_per_warp);

/* A program for a file that includes it. */
awi_program *awi_batch_program(awi_call *call, const char *file, awi_tile tile,
                               const awi_radix_sort *sort);

/* Long segments, cut into stretches; see cl/device/segments/sort_lists.cl. */
typedef struct awi_stretches {
    awi_tile tile;
    uint32_t items;           /* Of a whole stretch. */
    const awi_range *entries; /* One for each stretch that there may be. */
    const awi_range *count;   /* One item: how many there are. */
    bool may_overlap;
} awi_stretches;

#define AWI_STRETCH_TYPE AW_VECTOR(AW_U64, 4)

/* Fills in `tile` and `items`. */
awi_stretches awi_choose_stretches(awi_call *call, const awi_radix_sort *sort);

/* Sorts all those segments together, a digit a pass. */
uint32_t awi_stretch_passes(const awi_radix_sort *sort);
void awi_plan_stretch_passes(awi_call *call, const awi_radix_sort *sort,
                             const awi_stretches *stretches);

#endif
