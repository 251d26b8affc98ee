/* Arrays of any type of a draw, on the host. These run for every item of a check, so are inline. */
#ifndef BENCH_ITEMS_H
#define BENCH_ITEMS_H

#include "row.h"

#include <string.h>

/* Returns false if `name` is no type of at most LARGEST_ITEM bytes. */
bool find_item_type(const char *name, item_type *type);
aw_type device_type(const item_type *type);

/* An item's lead is the number that it is tested and ordered by: itself, or a struct's first. */
typedef struct items {
    unsigned char *bytes;
    aw_type scalar;
    size_t size, members, width; /* A member has `width` bytes. */
    uint64_t all_bits, sign_bit; /* Of a member. An unsigned one has no sign bit. */
    bool is_float;
} items;

items items_of(const item_type *type, void *bytes);

/* Adds an input of `count` items, to be filled. */
items add_items(job *j, const item_type *type, uint64_t count);

/* Members are numbered through the whole array. */
static inline uint64_t member_bits(const items *a, uint64_t member)
{
    const void *const at = a->bytes + member * a->width;
    return a->width == 4   ? *(const uint32_t *)at
           : a->width == 8 ? *(const uint64_t *)at
           : a->width == 2 ? *(const uint16_t *)at
                           : *(const uint8_t *)at;
}

static inline void set_member(const items *a, uint64_t member, uint64_t bits)
{
    void *const at = a->bytes + member * a->width;
    if (a->width == 4)
        *(uint32_t *)at = (uint32_t)bits;
    else if (a->width == 8)
        *(uint64_t *)at = bits;
    else if (a->width == 2)
        *(uint16_t *)at = (uint16_t)bits;
    else
        *(uint8_t *)at = (uint8_t)bits;
}

static inline uint64_t lead_bits(const items *a, uint64_t i)
{
    return member_bits(a, i * a->members);
}

/* An unsigned number that is in the same order as the numbers with these bits. */
static inline uint64_t rank_of(const items *a, uint64_t bits)
{
    const uint64_t if_negative = 0 - (uint64_t)((bits & a->sign_bit) != 0);
    return bits ^ (a->sign_bit | (a->is_float ? a->all_bits & if_negative : 0));
}

static inline uint64_t rank_at(const items *a, uint64_t i)
{
    return rank_of(a, lead_bits(a, i));
}

static inline bool same_item(const items *a, uint64_t i, const items *b, uint64_t k)
{
    return a->members == 1 ? member_bits(a, i) == member_bits(b, k)
                           : !memcmp(a->bytes + i * a->size, b->bytes + k * a->size, a->size);
}

static inline uint64_t item_hash(const items *a, uint64_t i, uint64_t hash)
{
    for (size_t member = 0; member < a->members; member++)
        hash = scramble(hash ^ member_bits(a, i * a->members + member));
    return hash;
}

/* Between a float member's bits and its value. A short float is rounded towards zero. */
uint64_t float_bits(const items *a, double value);
double float_value(const items *a, uint64_t bits);

/* The bits of the number that is `fraction` / 2^64 of the way through an integer's range, or for a
 * float, through [0, 1). */
static inline uint64_t bits_of_fraction(const items *a, uint64_t fraction)
{
    return a->is_float ? float_bits(a, (double)(int64_t)(fraction >> 11) * 0x1p-53)
                       : (fraction >> (64 - 8 * a->width)) ^ a->sign_bit;
}

static inline uint64_t bits_of_whole(const items *a, int64_t whole)
{
    return a->is_float ? float_bits(a, (double)whole) : (uint64_t)whole & a->all_bits;
}

/* Sets an item's lead, and any other members to numbers that depend only on `seed`. */
static inline void set_item(const items *a, uint64_t i, uint64_t lead, uint64_t seed)
{
    set_member(a, i * a->members, lead);
    for (size_t member = 1; member < a->members; member++)
        set_member(a, i * a->members + member, bits_of_fraction(a, scramble(seed << 8 | member)));
}

/* The draw's items or values in an input or output of a job. */
#define ITEMS_IN(j, index) items_of(&(j)->drawn.item, (j)->host_in[index])
#define ITEMS_OUT(j, index) items_of(&(j)->drawn.item, (j)->host_out[index])
#define VALUES_IN(j, index) items_of(&(j)->drawn.value, (j)->host_in[index])
#define VALUES_OUT(j, index) items_of(&(j)->drawn.value, (j)->host_out[index])

#endif
