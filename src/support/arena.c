#include "support/arena.h"

#include "support/numbers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 128 << 10 };

typedef struct awi_arena_chunk {
    struct awi_arena_chunk *older;
    size_t used, size;
    max_align_t memory[];
} chunk;

/* What is not in use is zero, so that the many small requests of a call need no clearing. */
static bool add_chunk(awi_arena *arena, size_t size)
{
    chunk *const added = calloc(1, sizeof *added + size);
    if (added) {
        *added = (chunk){.older = arena->newest, .size = size};
        arena->newest = added;
    }
    return added != NULL;
}

void *awi_arena_take(awi_arena *arena, size_t size)
{
    size = awi_round_up(size, _Alignof(max_align_t));
    const bool has_room = arena->newest && arena->newest->size - arena->newest->used >= size;
    if (!has_room && !add_chunk(arena, awi_max(size, CHUNK_BYTES)))
        return NULL;
    arena->newest->used += size;
    return (char *)arena->newest->memory + (arena->newest->used - size);
}

void awi_arena_reset(awi_arena *arena)
{
    while (arena->newest && arena->newest->older) {
        chunk *const older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    if (arena->newest) {
        memset(arena->newest->memory, 0, arena->newest->used);
        arena->newest->used = 0;
    }
}

void awi_arena_free(awi_arena *arena)
{
    awi_arena_reset(arena);
    free(arena->newest);
    arena->newest = NULL;
}
