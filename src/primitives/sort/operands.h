/* The arguments of a public sort, made into pairs of a key and a value. */
#ifndef AWI_SORT_OPERANDS_H
#define AWI_SORT_OPERANDS_H

#include "primitives/sort/sort.h"

typedef struct awi_sort_arguments {
    const aw_view *in, *out, *by, *values_in, *values_out, *indices;
    const aw_function *less;
    bool descending;
    aw_bit_range bits;
} awi_sort_arguments;

/* From options that have the fields of aw_sort_options. */
#define AWI_SORT_ARGUMENTS(in, out, own)                                                    \
    ((awi_sort_arguments){&(in), &(out), &(own)->by, &(own)->values_in, &(own)->values_out, \
                          &(own)->indices, &(own)->less, (own)->descending, (own)->bits})

/* A sort that `is_whole` fills its outputs, which may overlap its inputs freely. Any other may
 * leave gaps, and may only be in place. Refuses `bits` for keys that are not sorted by them. */
awi_sort awi_take_sort(awi_call *call, awi_sort_arguments given, bool is_whole);

#endif
