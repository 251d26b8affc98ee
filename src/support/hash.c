#include "support/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t awi_hash(uint64_t hash, const void *bytes, size_t size)
{
    return XXH64(bytes, size, hash);
}

uint64_t awi_hash_number(uint64_t hash, uint64_t number)
{
    const uint64_t pair[2] = {hash, number};
    return XXH3_64bits(pair, sizeof pair);
}

uint64_t awi_hash_so_far(awi_hasher *hasher)
{
    if (hasher->count) {
        const size_t bytes = hasher->count * sizeof *hasher->batch;
        hasher->hash = awi_hash_number(hasher->hash, XXH3_64bits(hasher->batch, bytes));
        hasher->count = 0;
    }
    return hasher->hash;
}

uint64_t awi_hash_string(uint64_t hash, const char *chars)
{
    return chars ? awi_hash(hash, chars, strlen(chars)) : awi_hash(hash, "", 0);
}
