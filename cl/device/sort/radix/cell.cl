/* An entry in local memory, with less padding, so that tiles are longer. */
#pragma once

#include "entry.cl"

#if RADIX_HAS_VALUES
enum { RADIX_PAIR_BYTES = sizeof(keys_t) + sizeof(values_t) };

/* A member that would need padding is split into 32-bit words. A packed struct will not do, nor a
 * copy of the words as one: Mesa's llvmpipe rounds a 64-bit access down to a multiple of 8. */
#define RADIX_IS_SPLIT(type) \
    (__alignof__(type) > sizeof(uint) && RADIX_PAIR_BYTES % __alignof__(type))
#define RADIX_ALIGNED_FOR(type) \
    __attribute__((aligned(RADIX_IS_SPLIT(type) ? sizeof(uint) : __alignof__(type))))

typedef struct radix_cell {
    uchar key[sizeof(keys_t)] RADIX_ALIGNED_FOR(keys_t);
    uchar value[sizeof(values_t)] RADIX_ALIGNED_FOR(values_t);
} __attribute__((aligned(RADIX_PAIR_BYTES % 8 ? 1 : RADIX_PAIR_BYTES % 16 ? 8 : 16))) radix_cell;

/* Defines radix_put_NAME() and radix_get_NAME(), for a member at `bytes`. */
#define RADIX_DEFINE_ACCESS(name, type)                           \
    typedef union {                                               \
        type item;                                                \
        uint words[AW_DIVIDE_UP(sizeof(type), sizeof(uint))];     \
    } radix_split_##name;                                         \
    AW_INLINE void radix_put_##name(local void *bytes, type item) \
    {                                                             \
        const radix_split_##name split = {item};                  \
        if (RADIX_IS_SPLIT(type))                                 \
            AW_EACH(w, sizeof(type) / sizeof(uint))               \
                ((local uint *)bytes)[w] = split.words[w];        \
        else                                                      \
            *(local type *)bytes = item;                          \
    }                                                             \
    AW_INLINE type radix_get_##name(local const void *bytes)      \
    {                                                             \
        if (!RADIX_IS_SPLIT(type))                                \
            return *(local const type *)bytes;                    \
        radix_split_##name split;                                 \
        AW_EACH(w, sizeof(type) / sizeof(uint))                   \
            split.words[w] = ((local const uint *)bytes)[w];      \
        return split.item;                                        \
    }

RADIX_DEFINE_ACCESS(key, keys_t)
RADIX_DEFINE_ACCESS(value, values_t)

AW_INLINE void radix_put(local radix_cell *cell, radix_entry entry)
{
    radix_put_key(cell->key, entry.key);
    radix_put_value(cell->value, entry.value);
}

AW_INLINE radix_entry radix_get(local const radix_cell *cell)
{
    radix_entry entry;
    entry.key = radix_get_key(cell->key);
    entry.value = radix_get_value(cell->value);
    return entry;
}
#else
typedef radix_entry radix_cell;
#define radix_put(cell, entry) (*(cell) = (entry))
#define radix_get(cell) (*(cell))
#endif
