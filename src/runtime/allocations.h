/* The buffers that aw_alloc() gave out. Views carry a handle, so one that was freed, or is from
 * another OpenCL context, is recognised without passing its dead cl_mem to the driver.
 *
 * Only a context's own calls change its table, and they hold the process's lock to do so. So they
 * may read it freely, and other contexts may under that lock. */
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
    struct awi_allocations *next; /* Another context's. */
    cl_context cl;
    awi_allocation *slots;
    uint32_t count, capacity, first_free;
    uint64_t bytes; /* Of all buffers. */
} awi_allocations;

/* Shows the table to the other contexts on `cl`, until it is freed. */
void awi_allocations_open(awi_allocations *all, cl_context cl);
void awi_allocations_free(awi_allocations *all);

/* Takes ownership of `buffer`, even on error. No handle is 0. */
aw_status awi_allocation_add(awi_allocations *all, cl_mem buffer, uint64_t bytes, uint64_t *handle);
bool awi_allocation_exists(const awi_allocations *all, uint64_t handle, const void *buffer);
void awi_allocation_remove(awi_allocations *all, uint64_t handle, awi_buffers *buffers);

/* Retains a buffer of any context on `cl`, so that its owner's thread cannot free it under the
 * caller. */
aw_status awi_allocation_borrow(cl_context cl, uint64_t handle, cl_mem buffer);

#endif
