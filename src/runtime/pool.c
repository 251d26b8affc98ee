#include "runtime/pool.h"

#include "runtime/context.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PAGE_BYTES = 4096, SIZE_STEPS = 128 };

/* Slightly different lengths share a block, at under 1% waste. */
static uint64_t block_size(uint64_t bytes)
{
    return awi_round_up(awi_max(bytes, 1),
                        awi_max(PAGE_BYTES, awi_floor_power_of_two(bytes) / SIZE_STEPS));
}

static bool is_free(const awi_block *block)
{
    return !block->lease && !block->kept;
}

/* Releases the unused blocks of `smallest` to `largest` bytes. */
static void drop_blocks(aw_context *context, uint64_t smallest, uint64_t largest)
{
    for (awi_block **link = &context->pool.blocks; *link;) {
        awi_block *const block = *link;
        if (!is_free(block) || block->needed || block->bytes < smallest || block->bytes > largest) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        context->pool.bytes -= block->bytes;
        if (!context->pool.is_imaginary)
            awi_retire(&context->retired, block->buffer, block->bytes);
        free(block);
    }
}

void awi_pool_trim(aw_context *context)
{
    awi_block *const state = context->tile_state.block;
    if (state && !state->needed)
        awi_forget_tile_state(&context->tile_state);
    drop_blocks(context, 0, UINT64_MAX);
}

static aw_status find_memory(const aw_context *context, cl_mem buffer)
{
    const cl_int code = clEnqueueMigrateMemObjects(
        context->queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (code != CL_SUCCESS || !context->out_of_order)
        return awi_cl_status(code, "clEnqueueMigrateMemObjects");
    /* Overtaken by the buffer's first use, the migration would discard what that wrote. */
    return awi_cl_status(clEnqueueBarrierWithWaitList(context->queue, 0, NULL, NULL),
                         "clEnqueueBarrierWithWaitList");
}

static aw_status try_create_buffer(const aw_context *context, uint64_t bytes, cl_mem *buffer)
{
    cl_int code;
    *buffer = clCreateBuffer(context->cl, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateBuffer");
    const aw_status status = find_memory(context, *buffer);
    if (status != AW_OK) {
        clReleaseMemObject(*buffer);
        *buffer = NULL;
    }
    return status;
}

static aw_status check_buffer_size(const aw_context *context, uint64_t bytes)
{
    const uint64_t limit = context->facts.info.max_buffer_bytes;
    return bytes <= limit
               ? AW_OK
               : awi_fail(AW_ERROR_LIMIT,
                          "needs a buffer of %" PRIu64 " bytes, and the device's limit is %" PRIu64,
                          bytes, limit);
}

aw_status awi_create_buffer(aw_context *context, uint64_t bytes, cl_mem *buffer)
{
    aw_status status = check_buffer_size(context, bytes);
    if (status == AW_OK)
        status = awi_bound_retired(&context->retired, context->queue);
    if (status != AW_OK)
        return status;
    status = try_create_buffer(context, bytes, buffer);
    if (status != AW_ERROR_NO_MEMORY)
        return status;
    awi_pool_trim(context);
    return awi_await_retired(&context->retired, context->queue)
               ? try_create_buffer(context, bytes, buffer)
               : status;
}

/* The blocks that the current call refers to: their bytes, and how many of those it asked for. */
typedef struct usage {
    uint64_t held, needed;
} usage;

static usage usage_of(const awi_pool *pool)
{
    usage sum = {0};
    for (const awi_block *block = pool->blocks; block; block = block->next) {
        sum.held += block->needed ? block->bytes : 0;
        sum.needed += block->needed;
    }
    return sum;
}

static uint64_t what_is_left(uint64_t whole, uint64_t used)
{
    return whole - awi_min(whole, used);
}

/* Under a limit, a call's blocks may together be larger than it asked by a fixed share of the
 * limit. What the call can get then does not depend on which blocks earlier calls left behind. */
static uint64_t slack_of(const awi_pool *pool)
{
    return pool->is_imaginary ? 0 : pool->limit / SIZE_STEPS;
}

uint64_t awi_pool_assured_limit(const awi_pool *pool)
{
    return pool->limit - slack_of(pool);
}

static uint64_t largest_block_for(const awi_pool *pool, uint64_t bytes)
{
    if (!pool->limit)
        return UINT64_MAX;
    const usage used = usage_of(pool);
    const uint64_t spare = what_is_left(slack_of(pool), used.held - used.needed);
    return awi_min(bytes + spare, what_is_left(pool->limit, used.held));
}

bool awi_pool_allows(const awi_pool *pool, const awi_block *block, uint64_t bytes)
{
    return block->bytes <= largest_block_for(pool, bytes);
}

uint64_t awi_pool_room(const aw_context *context)
{
    const awi_pool *const pool = &context->pool;
    const usage used = usage_of(pool);
    const uint64_t unallocated =
        what_is_left(context->facts.info.global_bytes, context->allocations.bytes + used.held);
    if (!pool->limit)
        return unallocated;
    const uint64_t assured = what_is_left(awi_pool_assured_limit(pool), used.needed);
    return awi_min(unallocated, awi_min(assured, what_is_left(pool->limit, used.held)));
}

static aw_status add_block(aw_context *context, uint64_t size, awi_block **added)
{
    /* The new block can do these blocks' work, so growing inputs do not pile them up. */
    drop_blocks(context, size / 2, size);
    if (context->pool.limit && context->pool.bytes + size > context->pool.limit)
        awi_pool_trim(context);

    awi_block *const block = calloc(1, sizeof *block);
    if (!block)
        return awi_out_of_memory();
    block->buffer = (cl_mem)block;
    const aw_status status = context->pool.is_imaginary
                                 ? check_buffer_size(context, size)
                                 : awi_create_buffer(context, size, &block->buffer);
    if (status != AW_OK) {
        free(block);
        return status;
    }
    block->bytes = size;
    block->next = context->pool.blocks;
    *added = context->pool.blocks = block;
    context->statistics.scratch_allocations += !context->pool.is_imaginary;
    context->pool.bytes += size;
    return AW_OK;
}

/* The smallest free block of `smallest` to `largest` bytes, among those that this call has used,
 * measured by what it used of them, or among the others. */
static awi_block *best_fit(const awi_pool *pool, bool used, uint64_t smallest, uint64_t largest)
{
    awi_block *best = NULL;
    for (awi_block *at = pool->blocks; at; at = at->next) {
        const uint64_t size = used ? at->needed : at->bytes;
        if (is_free(at) && used == (at->needed != 0) && size >= smallest && size <= largest) {
            best = at;
            largest = size - 1;
        }
    }
    return best;
}

static aw_status find_block(aw_context *context, uint64_t bytes, awi_block **block)
{
    const awi_pool *const pool = &context->pool;
    const uint64_t allowed = largest_block_for(pool, bytes);
    const uint64_t loosest = allowed < bytes ? UINT64_MAX : 2 * block_size(bytes);
    *block = best_fit(pool, true, bytes, loosest);
    if (!*block)
        *block = best_fit(pool, false, bytes, awi_min(loosest, allowed));
    if (*block)
        return AW_OK;
    if (allowed < bytes)
        return awi_fail(AW_ERROR_NO_MEMORY,
                        "needs at least %" PRIu64
                        " bytes of scratch memory, and the context's limit is %" PRIu64,
                        usage_of(pool).held + bytes,
                        pool->is_imaginary ? context->set_aside.pool.limit : pool->limit);
    const uint64_t largest = awi_min(allowed, context->facts.info.max_buffer_bytes);
    return add_block(context, awi_max(bytes, awi_min(block_size(bytes), largest)), block);
}

aw_status awi_pool_take(aw_context *context, uint64_t bytes, awi_block **block)
{
    bytes = awi_min(awi_max(bytes, 1), UINT64_MAX / 4);
    const aw_status status = find_block(context, bytes, block);
    if (status == AW_OK) {
        (*block)->lease = ++context->pool.leases;
        (*block)->needed = awi_max((*block)->needed, bytes);
    }
    return status;
}

void awi_pool_release(awi_pool *pool, uint64_t mark)
{
    for (awi_block *block = pool->blocks; block; block = block->next)
        if (block->lease > mark)
            block->lease = 0;
}

void awi_pool_settle(awi_pool *pool)
{
    pool->peak = awi_max(pool->peak, usage_of(pool).needed);
    for (awi_block *block = pool->blocks; block; block = block->next)
        if (is_free(block))
            block->needed = 0;
}

uint64_t awi_pool_end_call(awi_pool *pool)
{
    const uint64_t needed = awi_max(pool->peak, usage_of(pool).needed);
    pool->peak = 0;
    for (awi_block *block = pool->blocks; block; block = block->next)
        block->lease = block->needed = 0;
    return needed;
}
