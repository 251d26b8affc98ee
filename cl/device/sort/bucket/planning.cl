/* The three kernels that make the plan, as one program; see plan.cl. Slots: keys, length. */
#include "histogram.cl"
#include "lay_out.cl"
#include "sample.cl"
