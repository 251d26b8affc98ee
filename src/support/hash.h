/* Hashes for cache keys, by xxHash. Each takes the hash so far, so that they chain. */
#ifndef AWI_SUPPORT_HASH_H
#define AWI_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t awi_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t awi_hash_number(uint64_t hash, uint64_t number);

/* A hash of many numbers. Hashing them a batch at a time is several times faster than a chain of
 * awi_hash_number(). Starts zeroed. */
typedef struct awi_hasher {
    uint64_t hash;
    size_t count;
    uint64_t batch[30]; /* XXH3 has short code for up to 240 bytes. */
} awi_hasher;

/* The hash of the numbers so far. It depends on where among them it was asked for before. */
uint64_t awi_hash_so_far(awi_hasher *hasher);

static inline void awi_add_to_hash(awi_hasher *hasher, uint64_t number)
{
    if (hasher->count == sizeof hasher->batch / sizeof number)
        awi_hash_so_far(hasher);
    hasher->batch[hasher->count++] = number;
}

/* NULL hashes as "". */
uint64_t awi_hash_string(uint64_t hash, const char *chars);

#endif
