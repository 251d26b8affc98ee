/* Device scratch memory. A context's work runs in order, so a block that one planned step is done
 * with can go to the next at once, with no event between them. */
#ifndef AWI_RUNTIME_POOL_H
#define AWI_RUNTIME_POOL_H

#include <anywarp/base.h>

typedef struct awi_block {
    struct awi_block *next;
    cl_mem buffer;
    uint64_t bytes;
    uint64_t lease;  /* When the current call took it; 0 if it is free. */
    uint64_t needed; /* What the current call asked of it; 0 if no planned step refers to it. */
    bool kept;       /* Holds state between calls, so is never free. */
} awi_block;

typedef struct awi_pool {
    awi_block *blocks;
    uint64_t leases;
    uint64_t bytes;    /* Of all blocks. */
    uint64_t limit;    /* On `bytes`; 0 for none. */
    uint64_t peak;     /* The most that the current call has needed at once. */
    bool is_imaginary; /* Its buffers only tell blocks apart, and never go to the driver. */
} awi_pool;

/* Creates a buffer, and has the driver find its memory now and not at first use. It may wait for
 * released buffers to go; see retired.h. */
aw_status awi_create_buffer(aw_context *context, uint64_t bytes, cl_mem *buffer);

/* Leases a block until the end of the call, or until awi_pool_release(). */
aw_status awi_pool_take(aw_context *context, uint64_t bytes, awi_block **block);

/* The part of the limit that a call can count on, whatever blocks the pool has. */
uint64_t awi_pool_assured_limit(const awi_pool *pool);

/* Whether the limit lets the current call use all of `block` where it needs `bytes`. */
bool awi_pool_allows(const awi_pool *pool, const awi_block *block, uint64_t bytes);

/* The bytes that awi_pool_take() is sure not to refuse for the limit's sake, however divided. */
uint64_t awi_pool_room(const aw_context *context);

/* Frees, for later steps, the blocks taken since `pool->leases` was `mark`. */
void awi_pool_release(awi_pool *pool, uint64_t mark);

/* Says that every planned step has been queued, so free blocks may go back to the driver. */
void awi_pool_settle(awi_pool *pool);

/* Frees every lease. Returns the bytes that the call needed. */
uint64_t awi_pool_end_call(awi_pool *pool);

/* Gives the driver back every block that nothing refers to. */
void awi_pool_trim(aw_context *context);

#endif
