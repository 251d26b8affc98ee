/* Hashes for cache keys, by xxHash. Each takes the hash so far, so that they chain. */
#ifndef AWI_SUPPORT_HASH_H
#define AWI_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t awi_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t awi_hash_number(uint64_t hash, uint64_t number);

/* NULL hashes as "". */
uint64_t awi_hash_string(uint64_t hash, const char *chars);

#endif
