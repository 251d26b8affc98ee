/* Device scratch memory. A context's work runs in order, so a block that one planned step is done
 * with can go to the next at once, with no event between them. */
#ifndef AWI_RUNTIME_POOL_H
#define AWI_RUNTIME_POOL_H

#include "runtime/buffers.h"

typedef struct awi_block {
    struct awi_block *next;
    cl_mem buffer;
    uint64_t bytes;
    uint64_t lease; /* The pool's `leases` when the current call took it; 0 if it is free. */
    uint64_t
        needed; /* The bytes that the current call asked of it; 0 if no planned step uses it. */
} awi_block;

typedef struct awi_pool {
    awi_buffers *buffers;
    awi_block *blocks;
    uint64_t leases, blocks_made; /* So far. */
    uint64_t bytes;               /* Of all blocks. */
    uint64_t limit;               /* On `bytes`; 0 for none. */
    uint64_t peak;                /* The most that the current call has needed at once. */

    /* One block keeps its contents from call to call, for tile_state.h. */
    awi_block *kept;
    uint32_t epoch; /* The tag of the latest launch that used it; 0 if it must be cleared. */

    /* An imaginary pool only counts: its blocks' buffers are made-up handles. */
    bool is_imaginary;
    uint64_t real_limit; /* The `limit` of the pool that it replaced, for messages. */
} awi_pool;

/* Leases a block until the end of the call, or until awi_pool_release(). */
aw_status awi_pool_take(awi_pool *pool, uint64_t bytes, awi_block **block);

/* Makes sure that `kept` has `bytes` for the current call. If it is replaced, `epoch` becomes 0. */
aw_status awi_pool_keep(awi_pool *pool, uint64_t bytes);

/* Frees, for later steps, the blocks taken since `pool->leases` was `mark`. */
void awi_pool_release(awi_pool *pool, uint64_t mark);

/* Says that every planned step has been queued, so free blocks may go back to the driver. */
void awi_pool_settle(awi_pool *pool);

/* Frees every lease. Returns the bytes that the call needed. */
uint64_t awi_pool_end_call(awi_pool *pool);

/* Gives the driver back every block that nothing refers to. */
void awi_pool_trim(awi_pool *pool);

/* As awi_create_buffer(), but if memory runs out, trims the pool and tries again. */
aw_status awi_pool_create_buffer(awi_pool *pool, uint64_t bytes, cl_mem *buffer);

/* The part of the limit that a call can count on, whatever blocks the pool has. */
uint64_t awi_pool_assured_limit(const awi_pool *pool);

/* The bytes that the call can still take, in any pieces, within the limit and `device_bytes`. */
uint64_t awi_pool_room(const awi_pool *pool, uint64_t device_bytes);

/* Replaces `*pool` by an empty imaginary one, and returns the original for awi_pool_restore(). */
awi_pool awi_pool_imagine(awi_pool *pool, uint64_t limit);
void awi_pool_restore(awi_pool *pool, awi_pool original);

#endif
