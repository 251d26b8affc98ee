/* Program binaries on disk. The cache only saves time, so every failure here is a miss.
 * A binary is code, so a directory that another user could write is neither read nor written. */
#ifndef AWI_RUNTIME_DISK_CACHE_H
#define AWI_RUNTIME_DISK_CACHE_H

#include "support/text.h"

/* Appends the binary stored under `key` to `binary`, if it is there and whole. */
bool awi_cache_load(const char *dir, uint64_t key, awi_text *binary);

/* Stores a binary, then removes the least recently used until the rest are within `limit` bytes.
 * Returns false if the directory is of no use. */
bool awi_cache_store(const char *dir, uint64_t limit, uint64_t key, const void *binary,
                     size_t size);

#endif
