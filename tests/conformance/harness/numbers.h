/* Items of any scalar type on the host, for serial references. */
#ifndef CONFORMANCE_NUMBERS_H
#define CONFORMANCE_NUMBERS_H

#include <anywarp/type.h>

const char *type_name(aw_type scalar);
bool is_float(aw_type scalar);
bool is_signed(aw_type scalar);

/* An item's bits, zero-extended, and cut to fit. */
uint64_t bits_at(aw_type scalar, const void *items, uint64_t index);
void set_bits(aw_type scalar, void *items, uint64_t index, uint64_t bits);

/* Setting rounds a float to nearest, and wraps an integer. */
long double number_at(aw_type scalar, const void *items, uint64_t index);
void set_number(aw_type scalar, void *items, uint64_t index, long double number);

/* The order of aw_sort(): whether item `a` goes strictly before item `b`. */
bool sorts_before(long double a, long double b, bool descending);

/* SplitMix64 (Steele, Lea and Flood, 2014). */
uint64_t random_bits(uint64_t *state);
uint64_t random_below(uint64_t *state, uint64_t limit);

typedef enum number_spread {
    ANY_BITS,      /* Any type. Floats include NaNs and denormals. */
    SMALL_NUMBERS, /* Whole numbers within 3 of zero, so float sums are exact in any order. */
    AWKWARD        /* A few values: extremes, both zeros, infinities and NaNs. */
} number_spread;

void fill_random(uint64_t *state, aw_type type, void *items, uint64_t count, number_spread spread);

#endif
