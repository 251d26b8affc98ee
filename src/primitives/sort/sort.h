/* Sorting by any keys, as a step of a larger call. */
#ifndef AWI_SORT_SORT_H
#define AWI_SORT_SORT_H

#include "primitives/engine/pairs.h"
#include "primitives/sort/radix.h"

#include <anywarp/sort.h>

/* Stable. Outputs have the inputs' types, and may overlap them in any way. */
typedef struct awi_sort {
    awi_pairs in, out;
    const awi_function *less; /* NULL for AW_LESS. */
    bool descending;
    const awi_range *method; /* Gets an aw_sort_method, unless it is NULL. */
    /* These two are as in awi_radix_sort. */
    bool is_whole_call;
    const awi_range *out_as_words;
} awi_sort;

/* Whether `less` is NULL, AW_LESS or AW_GREATER; and for such a sort, whether the keys fall. */
bool awi_is_builtin_order(const awi_function *less);
bool awi_descends(awi_sort sort);

/* Whether the keys are scalars in a built-in order. */
bool awi_takes_scalar_sort(awi_sort sort);

/* Folds `descending` into `less` where that is a built-in order, which keeps NaNs last. */
awi_sort awi_settle_order(awi_call *call, awi_sort sort);

/* Takes the radix sort where it can, and otherwise the merge sort. */
void awi_plan_sort(awi_call *call, awi_sort sort);

void awi_plan_merge_sort(awi_call *call, awi_sort sort);

bool awi_are_bits_given(aw_bit_range bits);

/* Sets the bits of `sort`, whose keys are scalars, from a caller's option. Refuses a bad range. */
void awi_take_bits(awi_call *call, aw_bit_range bits, awi_radix_sort *sort);

#endif
