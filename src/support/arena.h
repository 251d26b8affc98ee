/* Host memory that lasts for one call. */
#ifndef AWI_SUPPORT_ARENA_H
#define AWI_SUPPORT_ARENA_H

#include <stddef.h>

/* Starts zeroed. */
typedef struct awi_arena {
    struct awi_arena_chunk *newest;
} awi_arena;

/* Zeroed memory, aligned for any type, or NULL. */
void *awi_arena_take(awi_arena *arena, size_t size);

/* Takes everything back, keeping the first chunk for the next call. */
void awi_arena_reset(awi_arena *arena);
void awi_arena_free(awi_arena *arena);

#endif
