#include "sorted.h"

#include <string.h>

void *sorted_keys(trial *t, aw_type type, uint64_t count, uint64_t variety, bool descending)
{
    enum { SPARSE, FEW_VALUES, SHORT_RUNS, ALL_EQUAL };
    variety %= VARIETIES;
    void *const keys = random_items(t, type, count, variety == FEW_VALUES ? AWKWARD : ANY_BITS);
    for (uint64_t i = 0; variety >= SHORT_RUNS && i < count; i++)
        set_number(type, keys, i,
                   variety == ALL_EQUAL ? 1 : random_below(&t->random, count / 3 + 1));
    return reordered(t, type, keys, stable_order(t, type, keys, count, descending), count);
}

bool key_precedes(aw_type type, const void *a, uint64_t i, const void *b, uint64_t j,
                  bool descending)
{
    return sorts_before(number_at(type, a, i), number_at(type, b, j), descending);
}

void *joined_items(trial *t, aw_type type, const void *a, uint64_t a_count, const void *b,
                   uint64_t b_count)
{
    const size_t size = aw_type_size(type);
    char *const both = host_items(t, type, a_count + b_count);
    memcpy(both, a, a_count * size);
    memcpy(both + a_count * size, b, b_count * size);
    return both;
}

void *keyed_words(trial *t, uint32_t words, const uint32_t *keys, uint64_t count)
{
    uint32_t *const items = random_items(t, words_type(words), count, ANY_BITS);
    for (uint64_t i = 0; i < count; i++)
        items[i * words] = keys[i];
    return items;
}

aw_function by_first_word(void)
{
    return aw_expr("a.word[0] < b.word[0]");
}

aw_function fickle_less(chaos kind)
{
    return aw_bind(aw_expr(FICKLE_FORMULA), "chaos", aw_u32(kind));
}

uint64_t drawn_from(uint32_t stretch, uint64_t spacing)
{
    uint32_t word = ~stretch;
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return stretch * spacing + ((word ^ word >> 16) * spacing >> 32);
}
