/* What the host knows of the numbers in a range, without reading the device. */
#ifndef AWI_EXPR_KNOWN_H
#define AWI_EXPR_KNOWN_H

#include "expr/range.h"

/* A double cannot hold every integer, so those keep their bits too, extended to 64. */
typedef struct awi_known {
    double real;
    bool is_integer;
    uint64_t bits;
} awi_known;

/* Test numbers for scalar `index` of `range`: if they all fit a type, so does anything it can hold.
 * For a value, that is the number itself. Otherwise they are the finite extremes of its type, and
 * for a float, a fraction too. */
typedef struct awi_witnesses {
    uint32_t count;
    awi_known list[3];
} awi_witnesses;

awi_witnesses awi_witnesses_of(const awi_range *range, uint32_t index);

/* No finite number of `range` is further from zero than this, once rounded to a double. */
double awi_reach(const awi_range *range);

#endif
