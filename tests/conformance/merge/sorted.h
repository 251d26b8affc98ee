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

/* For u32 keys: `a < b` if `chaos` is 0, and otherwise no order at all. All share one program. */
aw_function fickle_less(uint32_t chaos);

#endif
