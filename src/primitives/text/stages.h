/* The text primitives as steps of a larger call. All ranges are bare scratch; see bytes.h. */
#ifndef AWI_TEXT_STAGES_H
#define AWI_TEXT_STAGES_H

#include "primitives/engine/each.h"

enum { AWI_CRC_STRETCH_BYTES = 1024, AWI_SUFFIX_FIRST_BYTES = 7 };

/* Of cl/device/text/stages.cl. */
awi_each awi_stages_program(awi_call *call);

/* A public call's views, as the job of awi_plan_stages(). `number` is one item, or NULL. */
typedef struct awi_text_job {
    const awi_range *in, *out, *number;
} awi_text_job;

/* `suffixes` gets the suffix array, and `ranks` each suffix's place in it, counted from 1. Waits.
 */
void awi_plan_suffix_sort(awi_call *call, const awi_range *text, const awi_range *suffixes,
                          const awi_range *ranks);

/* Returns the primary index. Waits. */
uint32_t awi_plan_burrows_wheeler(awi_call *call, const awi_range *in, const awi_range *out);

/* `primary` is one u64, and `out` may be `in`. The fault sites are for a primary index
 * outside the text, and for input that is not a transform. */
void awi_plan_undo_burrows_wheeler(awi_call *call, const awi_range *in, const awi_range *primary,
                                   const awi_range *out, uint32_t bad_primary, uint32_t broken);

/* `out` may be `in`. */
void awi_plan_move_to_front(awi_call *call, const awi_range *in, const awi_range *out, bool undoes);

/* The CRC-32 of `text`. Waits. */
uint32_t awi_checksum(awi_call *call, const awi_range *text);

#endif
