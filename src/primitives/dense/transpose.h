/* Copies that go down the columns of a matrix. */
#ifndef AWI_DENSE_TRANSPOSE_H
#define AWI_DENSE_TRANSPOSE_H

#include "expr/range.h"

/* awi_plan_copy_where(), in an order that coalesces if either range is a matrix's columns. */
void awi_plan_coalesced_copy(awi_call *call, const awi_range *in, const awi_range *out,
                             const awi_range *where);

#endif
