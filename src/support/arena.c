#include "support/arena.h"

#include "support/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 128 << 10 };

typedef struct awi_arena_chunk {
    struct awi_arena_chunk *older;
    size_t used, size;
    max_align_t memory[];
} chunk;

void *awi_arena_take(awi_arena *arena, size_t size)
{
    size = awi_round_up(size, _Alignof(max_align_t));
    if (!arena->newest || arena->newest->size - arena->newest->used < size) {
        const size_t room = awi_max(size, CHUNK_BYTES);
        chunk *const added = malloc(sizeof *added + room);
        if (!added)
            return NULL;
        *added = (chunk){.older = arena->newest, .size = room};
        arena->newest = added;
    }
    char *const memory = (char *)arena->newest->memory + arena->newest->used;
    arena->newest->used += size;
    return memset(memory, 0, size);
}

void awi_arena_reset(awi_arena *arena)
{
    while (arena->newest && arena->newest->older) {
        chunk *const older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    if (arena->newest)
        arena->newest->used = 0;
}

void awi_arena_free(awi_arena *arena)
{
    awi_arena_reset(arena);
    free(arena->newest);
    arena->newest = NULL;
}
