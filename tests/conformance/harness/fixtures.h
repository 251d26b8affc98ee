/* Types, operators and references that many cases share. */
#ifndef CONFORMANCE_FIXTURES_H
#define CONFORMANCE_FIXTURES_H

#include "trial.h"

#define ALL_SCALARS                                                                              \
    TYPES(AW_U32, AW_I8, AW_U8, AW_I16, AW_U16, AW_I32, AW_I64, AW_U64, AW_F16, AW_BF16, AW_F32, \
          AW_F64)

/* The map x -> scale * x + shift. Composing maps is associative, and does not commute. */
typedef struct affine {
    uint32_t scale, shift;
} affine;

aw_type affine_type(void);
affine compose(affine first, affine second);

/* Random maps with odd scales, so that no composition forgets an earlier map. */
affine *random_affines(trial *t, uint64_t count);

/* Lets an operator or comparison set the u32 `flag`, on the device, with "RAISE(flag);". Such a
 * function may not bind memory to write, so this casts away a table's const. Unlike a poisoned
 * result, the flag also shows bad operands whose result is thrown away. */
aw_function with_flag(aw_function function, aw_view flag);

/* compose() on the device. An even scale, which the input never has, sets the u32 `flag`. */
aw_function compose_function(aw_view flag);

/* Structs of `words` (3, 4, 25, 33 or 64) u32 in an array member `word`. */
aw_type words_type(uint32_t words);

/* The indices of `keys` in the order of a stable sort. */
uint32_t *stable_order(trial *t, aw_type type, const void *keys, uint64_t count, bool descending);

/* `items[order[0]]`, `items[order[1]]`, and so on. */
void *reordered(trial *t, aw_type type, const void *items, const uint32_t *order, uint64_t count);

/* 0, 1, 2, and so on. */
uint32_t *index_items(trial *t, uint64_t count);

#endif
