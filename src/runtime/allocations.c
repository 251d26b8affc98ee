#include "runtime/allocations.h"

#include "support/error.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_uint_least64_t serials;

/* A handle is the allocation's serial above its slot's index. */
static uint32_t slot_of(uint64_t handle)
{
    return (uint32_t)handle;
}

static bool add_free_slot(awi_allocations *all)
{
    if (all->count == all->capacity) {
        const uint32_t capacity = 2 * all->capacity + 16;
        awi_allocation *const grown = realloc(all->slots, capacity * sizeof *grown);
        if (!grown)
            return false;
        all->slots = grown;
        all->capacity = capacity;
    }
    all->slots[all->count] = (awi_allocation){0};
    all->first_free = ++all->count;
    return true;
}

aw_status awi_allocation_add(awi_allocations *all, cl_mem buffer, uint64_t bytes, uint64_t *handle)
{
    if (!all->first_free && !add_free_slot(all)) {
        clReleaseMemObject(buffer);
        return awi_out_of_memory();
    }
    const uint32_t index = all->first_free - 1;
    awi_allocation *const slot = &all->slots[index];
    all->first_free = slot->next_free;
    slot->buffer = buffer;
    slot->bytes = bytes;
    all->bytes += bytes;
    slot->serial = (uint32_t)(atomic_fetch_add(&serials, 1) % UINT32_MAX + 1);
    *handle = (uint64_t)slot->serial << 32 | index;
    return AW_OK;
}

bool awi_allocation_exists(const awi_allocations *all, uint64_t handle, const void *buffer)
{
    return slot_of(handle) < all->count && all->slots[slot_of(handle)].buffer == buffer &&
           all->slots[slot_of(handle)].serial == handle >> 32;
}

void awi_allocation_remove(awi_allocations *all, uint64_t handle, awi_buffers *buffers)
{
    awi_allocation *const slot = &all->slots[slot_of(handle)];
    awi_retire(buffers, slot->buffer, slot->bytes);
    slot->buffer = NULL;
    all->bytes -= slot->bytes;
    slot->next_free = all->first_free;
    all->first_free = slot_of(handle) + 1;
}

void awi_allocations_free(awi_allocations *all)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (all->slots[i].buffer)
            clReleaseMemObject(all->slots[i].buffer);
    free(all->slots);
}
