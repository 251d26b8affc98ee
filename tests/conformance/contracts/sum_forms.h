/* Every primitive that can sum a whole input, behind one call. */
#ifndef CONFORMANCE_SUM_FORMS_H
#define CONFORMANCE_SUM_FORMS_H

#include "trial.h"

typedef enum sum_form {
    BY_REDUCE,
    BY_SCAN,
    BY_FIXED_REDUCE,
    BY_FIXED_SCAN,
    BY_SEGMENTED_REDUCE,
    BY_SEGMENTED_SCAN,
    BY_EVEN_REDUCE,
    BY_KEYED_SCAN,
    BY_NUMBERED_GROUP,
    BY_KEYED_REDUCE, /* From here on there is no `init`, */
    BY_KEYED_GROUP,
    BY_HISTOGRAM, /* and from here on no `op`. */
    BY_ATOMIC_HISTOGRAM,
    BY_SPARSE_ROW,
    SUM_FORMS
} sum_form;

const char *name_of_form(sum_form form);

/* The outputs for `count` items: that many for a scan, or one. The last is the sum. */
uint64_t outputs_of_form(sum_form form, uint64_t count);

/* Treats `in` as one segment, run, group, bin or row. */
aw_status sum_by(aw_context *aw, sum_form form, aw_view in, aw_view out,
                 const aw_reduce_options *options);

#endif
