/* The buffers that aw_alloc() gave out. Views carry a handle, so one that was freed, or is from
 * another context, is recognised without passing its dead cl_mem to the driver. */
#ifndef AWI_RUNTIME_ALLOCATIONS_H
#define AWI_RUNTIME_ALLOCATIONS_H

#include "runtime/buffers.h"

typedef struct awi_allocation {
    cl_mem buffer; /* NULL in a free slot. */
    uint64_t bytes;
    uint32_t serial;    /* Counts the allocations of all contexts. */
    uint32_t next_free; /* One more than the next free slot; 0 for none. */
} awi_allocation;

typedef struct awi_allocations {
    awi_allocation *slots;
    uint32_t count, capacity, first_free;
    uint64_t bytes; /* Of all buffers. */
} awi_allocations;

/* Takes ownership of `buffer`, even on error. No handle is 0. */
aw_status awi_allocation_add(awi_allocations *all, cl_mem buffer, uint64_t bytes, uint64_t *handle);
bool awi_allocation_exists(const awi_allocations *all, uint64_t handle, const void *buffer);
void awi_allocation_remove(awi_allocations *all, uint64_t handle, awi_buffers *buffers);
void awi_allocations_free(awi_allocations *all);

#endif
