/* The parameters of `cliff/` rows: plain rows again, with what often makes a library slower. */
#ifndef BENCH_CLIFFS_H
#define BENCH_CLIFFS_H

#include "row.h"

enum { PLAIN, ODD_LENGTH, OFFSET, OWN_OPERATOR };

static inline uint64_t first_item(const job *j)
{
    return j->parameter == OFFSET;
}

static inline uint64_t item_count(const job *j)
{
    return j->n - (j->parameter == OFFSET || j->parameter == ODD_LENGTH);
}

static inline aw_view part(const job *j, aw_view view)
{
    return aw_slice(view, first_item(j), item_count(j));
}

static inline aw_function plus(const job *j)
{
    return j->parameter == OWN_OPERATOR ? aw_expr("a + b") : AW_PLUS;
}

#endif
