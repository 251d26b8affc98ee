/* Host memory that lasts for one call. */
#ifndef AWI_SUPPORT_ARENA_H
#define AWI_SUPPORT_ARENA_H

#include "support/numbers.h"

#include <stddef.h>

/* Starts zeroed. */
typedef struct awi_arena {
    struct awi_arena_chunk *newest;
    char *next; /* The newest chunk has `left` bytes from here on. */
    size_t left;
} awi_arena;

/* Makes `left` at least `size`. Returns false if memory ran out. */
bool awi_arena_grow(awi_arena *arena, size_t size);

/* Zeroed memory, aligned for any type, or NULL. Inline, since even a small call asks dozens of
 * times. */
static inline void *awi_arena_take(awi_arena *arena, size_t size)
{
    size = awi_round_up(awi_max(size, 1), _Alignof(max_align_t));
    if (size > arena->left && !awi_arena_grow(arena, size))
        return NULL;
    char *const taken = arena->next;
    arena->next += size;
    arena->left -= size;
    return taken;
}

/* Takes everything back, keeping the first chunk for the next call. */
void awi_arena_reset(awi_arena *arena);
void awi_arena_free(awi_arena *arena);

#endif
