/* Program binaries on disk. The cache only saves time, so every failure here is a miss. */
#ifndef AWI_DISK_CACHE_H
#define AWI_DISK_CACHE_H

#include "support/text.h"

/* Appends the binary stored under `key` to `binary`, if it is there and whole. */
bool awi_cache_load(const char *dir, uint64_t key, awi_text *binary);

void awi_cache_store(const char *dir, uint64_t key, const void *binary, size_t size);

#endif
