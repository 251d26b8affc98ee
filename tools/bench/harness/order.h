/* What the primitives that order or test items share. */
#ifndef BENCH_ORDER_H
#define BENCH_ORDER_H

#include "items.h"

/* The comparator for the draw's items. It is zeroed, so the default, for a scalar without one. */
aw_function comparator_of(const draw *d);

/* Sets `numbers[which]` to the bits of the lead that `percent` of uniform items are below. */
void set_limit(job *j, size_t which, uint64_t percent);

/* That test as a predicate, and on the host. */
aw_function is_below_limit(const job *j, size_t which);

static inline bool is_below(const items *a, uint64_t i, uint64_t limit_bits)
{
    return rank_at(a, i) < rank_of(a, limit_bits);
}

/* Adds values whose leads rise with their index, which shows whether they kept their order. */
void add_numbered_values(job *j, const item_type *type, uint64_t count);

/* A sort's indices are checked as values that were numbered. Only the peer reads those. */
item_type sorted_value_type(const draw *d);

typedef struct sorted_pairs {
    items keys_in, keys_out, values_in, values_out; /* Values may have no members. */
    bool descending;
} sorted_pairs;

/* Whether outputs `begin` to `end` - 1 are those inputs, in order. The values are numbered. */
bool is_sorted_range(const sorted_pairs *p, uint64_t begin, uint64_t end);

#endif
