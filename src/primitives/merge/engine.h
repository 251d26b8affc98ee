/* The host's side of cl/device/merge/order.cl and stage.cl, and what its planners share. */
#ifndef AWI_MERGE_ENGINE_H
#define AWI_MERGE_ENGINE_H

#include "primitives/chain.h"
#include "primitives/core.h"

/* Larger entries are not worth their room in local memory. */
enum { AWI_MAX_STAGED_BYTES = 64 };

/* The keys, or if there are values, a zip of both. */
const awi_range *awi_entries(awi_call *call, awi_pairs pairs);

/* 0, 1, 2, and so on, as long as `model`. */
const awi_range *awi_indices_of(awi_call *call, const awi_range *model);

/* A tile for entries of `type`, with an odd number of rows. The second stretches a serial tile,
 * whose lone work-item would otherwise spend its time searching. */
awi_tile awi_stage_tile(awi_call *call, const awi_family *family, aw_type type);
awi_tile awi_merge_tile(awi_call *call, const awi_family *family, aw_type type);

/* A tile for kernels in which each work-item makes one search among keys of `type`. */
awi_tile awi_seeker_tile(awi_call *call, aw_type type);

typedef struct awi_order {
    const awi_function *less; /* NULL for AW_LESS. */
    bool reverses;
    const awi_range *keys; /* If not NULL, entries' keys are indices into these. */
} awi_order;

/* A program for a file that includes order.cl, for entries like `model`. */
awi_program *awi_order_program(awi_call *call, const char *file, awi_tile tile, awi_order order,
                               awi_pairs model, aw_type index_type);

/* Refuses one of two options that belong together, if it comes without the other. */
void awi_require_both(awi_call *call, const char *first_label, const awi_range *first,
                      const char *second_label, const awi_range *second);

/* Keys and their optional values, cut to one length. */
awi_pairs awi_pair_up(awi_call *call, const awi_range *keys, const awi_range *values);

/* awi_fills_counted() for outputs that stop where the shorter of them does. */
void awi_fills_pairs(awi_call *call, awi_pairs out, const awi_range *count);

#endif
