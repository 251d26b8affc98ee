#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 128 << 10 };

/* What is not in use is zero, so that the many small requests of a call need no clearing. */
typedef struct awi_arena_chunk {
    awi_arena before; /* As it was when the chunk was added. */
    max_align_t memory[];
} chunk;

bool awi_arena_grow(awi_arena *arena, size_t size)
{
    size = awi_max(size, CHUNK_BYTES);
    chunk *const added = calloc(1, sizeof *added + size);
    if (added) {
        added->before = *arena;
        *arena = (awi_arena){added, (char *)added->memory, size};
    }
    return added != NULL;
}

static void drop_chunk(awi_arena *arena)
{
    chunk *const dropped = arena->newest;
    *arena = dropped->before;
    free(dropped);
}

void awi_arena_reset(awi_arena *arena)
{
    if (!arena->newest)
        return;
    while (arena->newest->before.newest)
        drop_chunk(arena);
    char *const first = (char *)arena->newest->memory;
    const size_t used = (size_t)(arena->next - first);
    arena->next = memset(first, 0, used);
    arena->left += used;
}

void awi_arena_free(awi_arena *arena)
{
    while (arena->newest)
        drop_chunk(arena);
}
