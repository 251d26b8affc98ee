/* Sorted inputs, and comparators, for the cases of this directory. */
#ifndef CONFORMANCE_SORTED_H
#define CONFORMANCE_SORTED_H

#include "fixtures.h"

/* Keys of any scalar type in order. `variety` picks how often they repeat, from hardly ever to
 * always. */
enum { VARIETIES = 4 };
void *sorted_keys(trial *t, aw_type type, uint64_t count, uint64_t variety, bool descending);

bool key_precedes(aw_type type, const void *a, uint64_t i, const void *b, uint64_t j,
                  bool descending);

/* The items of `a`, then those of `b`. */
void *joined_items(trial *t, aw_type type, const void *a, uint64_t a_count, const void *b,
                   uint64_t b_count);

/* Structs of words_type(words) whose first word is the u32 key, and whose others are random. */
void *keyed_words(trial *t, uint32_t words, const uint32_t *keys, uint64_t count);
aw_function by_first_word(void);

/* Comparisons of u32 keys. Only the first is a strict weak order. All share one program. */
typedef enum chaos {
    NO_CHAOS,
    OR_EQUAL,
    ALWAYS,
    AMONG_NANS,
    CYCLIC,
    HASHED,
    SELDOM_WRONG,
    BY_WORK_ITEM,
    CHAOS_KINDS
} chaos;

#define FICKLE_FORMULA                                                         \
    "  chaos == 0 ? a < b : chaos == 1 ? a <= b : chaos == 2 ? true"           \
    ": chaos == 3 ? as_float(a) < as_float(b) : chaos == 4 ? (int)(a - b) < 0" \
    ": chaos == 5 ? (a * 2654435761U ^ b * 40503U) >> 13 & 1"                  \
    ": chaos == 6 ? a < b != ((a * 2654435761U ^ b * 40503U) >> 20 == 1)"      \
    ": a < b != (get_global_id(0) % 5 == 1)"

aw_function fickle_less(chaos kind);

/* The index that cl/device/top/sample.cl draws from a stretch of keys. */
uint64_t drawn_from(uint32_t stretch, uint64_t spacing);

#endif
