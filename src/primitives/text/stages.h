/* The text primitives as steps of a larger call. All ranges are bare scratch; see bytes.h. */
#ifndef AWI_TEXT_STAGES_H
#define AWI_TEXT_STAGES_H

#include "expr/range.h"

/* `suffixes` gets the suffix array, and `ranks` each suffix's place in it, counted from 1. Waits.
 */
void awi_plan_suffix_sort(awi_call *call, const awi_range *text, const awi_range *suffixes,
                          const awi_range *ranks);

/* Returns the primary index. Waits. */
uint32_t awi_plan_burrows_wheeler(awi_call *call, const awi_range *in, const awi_range *out);

/* `primary` is any range of one u64, and `out` may be `in`. The fault sites are for a primary index
 * outside the text, and for input that is not a transform. */
void awi_plan_undo_burrows_wheeler(awi_call *call, const awi_range *in, const awi_range *primary,
                                   const awi_range *out, uint32_t bad_primary, uint32_t broken);

/* `out` may be `in`. */
void awi_plan_move_to_front(awi_call *call, const awi_range *in, const awi_range *out, bool undoes);

/* The CRC-32 of `text`. Waits. */
uint32_t awi_checksum(awi_call *call, const awi_range *text);

#endif
