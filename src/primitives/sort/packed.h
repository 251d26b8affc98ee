/* Keys of several scalars as one unsigned integer, so that they can be sorted by their bits. */
#ifndef AWI_SORT_PACKED_H
#define AWI_SORT_PACKED_H

#include "expr/range.h"

/* The bits of all the scalars of `type`; 0 if that is more than 64. */
uint32_t awi_packed_bits(aw_type type);

/* Each key as a u32 or u64 that has its built-in order, and that many bits. The direction decides
 * only where NaNs go. */
const awi_range *awi_packed_keys(awi_call *call, const awi_range *keys, bool descending);

#endif
