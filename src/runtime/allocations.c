#include "runtime/allocations.h"

#include "support/os.h"

#include <stdlib.h>

/* The process's lock guards these two. */
static awi_allocations *tables;
static uint64_t serials;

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

void awi_allocations_open(awi_allocations *all, cl_context cl)
{
    awi_lock_acquire(awi_process_lock());
    *all = (awi_allocations){tables, cl};
    tables = all;
    awi_lock_release(awi_process_lock());
}

void awi_allocations_free(awi_allocations *all)
{
    awi_lock_acquire(awi_process_lock());
    awi_allocations **link = &tables;
    while (*link && *link != all)
        link = &(*link)->next;
    if (*link)
        *link = all->next;
    awi_lock_release(awi_process_lock());
    for (const awi_allocation *slot = all->slots; all->count--; slot++)
        if (slot->buffer)
            clReleaseMemObject(slot->buffer);
    free(all->slots);
}

aw_status awi_allocation_add(awi_allocations *all, cl_mem buffer, uint64_t bytes, uint64_t *handle)
{
    awi_lock_acquire(awi_process_lock());
    const bool has_slot = all->first_free || add_free_slot(all);
    if (has_slot) {
        const uint32_t index = all->first_free - 1, serial = (uint32_t)(serials++ % UINT32_MAX + 1);
        all->first_free = all->slots[index].next_free;
        all->slots[index] = (awi_allocation){buffer, bytes, serial};
        all->bytes += bytes;
        *handle = (uint64_t)serial << 32 | index;
    }
    awi_lock_release(awi_process_lock());
    if (has_slot)
        return AW_OK;
    clReleaseMemObject(buffer);
    return awi_out_of_memory();
}

bool awi_allocation_exists(const awi_allocations *all, uint64_t handle, const void *buffer)
{
    return slot_of(handle) < all->count && all->slots[slot_of(handle)].buffer == buffer &&
           all->slots[slot_of(handle)].serial == handle >> 32;
}

void awi_allocation_remove(awi_allocations *all, uint64_t handle, awi_buffers *buffers)
{
    const awi_allocation removed = all->slots[slot_of(handle)];
    awi_lock_acquire(awi_process_lock());
    all->slots[slot_of(handle)] = (awi_allocation){.next_free = all->first_free};
    awi_lock_release(awi_process_lock());
    all->first_free = slot_of(handle) + 1;
    all->bytes -= removed.bytes;
    awi_retire(buffers, removed.buffer, removed.bytes);
}

aw_status awi_allocation_borrow(cl_context cl, uint64_t handle, cl_mem buffer)
{
    awi_lock_acquire(awi_process_lock());
    const awi_allocations *owner = tables;
    while (owner && !(owner->cl == cl && awi_allocation_exists(owner, handle, buffer)))
        owner = owner->next;
    const cl_int code = owner ? clRetainMemObject(buffer) : CL_SUCCESS;
    awi_lock_release(awi_process_lock());
    return owner ? awi_cl_status(code, "clRetainMemObject")
                 : awi_fail(AW_ERROR_ARGUMENT,
                            "the memory was freed, or belongs to another OpenCL context");
}
