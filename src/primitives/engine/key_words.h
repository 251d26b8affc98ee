/* The host's side of cl/device/engine/key_words.cl. */
#ifndef AWI_ENGINE_KEY_WORDS_H
#define AWI_ENGINE_KEY_WORDS_H

#include "expr/range.h"

/* The bits of all the scalars of a key. */
uint32_t awi_key_bits(aw_type key);

/* Refuses keys that are too large to pack. */
void awi_require_packable(awi_call *call, const char *label, aw_type key);

/* The type of a key's words. A key of one word has its low awi_key_bits(). */
aw_type awi_words_type(aw_type key);

/* The words of each of `keys`. NaNs come last, also if the words will be sorted `descending`. */
const awi_range *awi_packed_keys(awi_call *call, const awi_range *keys, bool descending);

/* An output of words that were not packed for descending, which writes their keys to `out`. */
const awi_range *awi_unpacked_keys(awi_call *call, const awi_range *out);

/* A planner's function whose `expression` uses key_words.cl. */
const awi_function *awi_words_expr(awi_call *call, const char *expression);

#endif
