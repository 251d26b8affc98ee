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
static bool drop_blocks(aw_context *context, uint64_t smallest, uint64_t largest)
{
    bool dropped = false;
    for (awi_block **link = &context->pool.blocks; *link;) {
        awi_block *const block = *link;
        if (!is_free(block) || block->needed || block->bytes < smallest || block->bytes > largest) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        context->statistics.scratch_bytes -= block->bytes;
        clReleaseMemObject(block->buffer);
        free(block);
        dropped = true;
    }
    return dropped;
}

bool awi_pool_trim(aw_context *context)
{
    return drop_blocks(context, 0, UINT64_MAX);
}

static aw_status try_create_buffer(const aw_context *context, uint64_t bytes, cl_mem *buffer)
{
    cl_int code;
    *buffer = clCreateBuffer(context->cl, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateBuffer");
    code = clEnqueueMigrateMemObjects(context->queue, 1, buffer,
                                      CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (code != CL_SUCCESS) {
        clReleaseMemObject(*buffer);
        *buffer = NULL;
    }
    return awi_cl_status(code, "clEnqueueMigrateMemObjects");
}

aw_status awi_create_buffer(aw_context *context, uint64_t bytes, cl_mem *buffer)
{
    const uint64_t limit = context->facts.info.max_buffer_bytes;
    if (bytes > limit)
        return awi_fail(AW_ERROR_LIMIT,
                        "needs a buffer of %" PRIu64 " bytes, and the device's limit is %" PRIu64,
                        bytes, limit);
    aw_status status = try_create_buffer(context, bytes, buffer);
    if (status == AW_ERROR_NO_MEMORY && awi_pool_trim(context))
        status = try_create_buffer(context, bytes, buffer);
    return status;
}

static aw_status add_block(aw_context *context, uint64_t bytes, awi_block **added)
{
    const uint64_t limit = context->facts.info.max_buffer_bytes;
    const uint64_t size = bytes > limit ? bytes : awi_min(block_size(bytes), limit);
    /* The new block can do these blocks' work, so growing inputs do not pile them up. */
    drop_blocks(context, size / 2, size);

    awi_block *const block = calloc(1, sizeof *block);
    if (!block)
        return awi_out_of_memory();
    const aw_status status = awi_create_buffer(context, size, &block->buffer);
    if (status != AW_OK) {
        free(block);
        return status;
    }
    block->bytes = size;
    block->next = context->pool.blocks;
    *added = context->pool.blocks = block;
    context->statistics.scratch_allocations++;
    context->statistics.scratch_bytes += size;
    return AW_OK;
}

aw_status awi_pool_take(aw_context *context, uint64_t bytes, awi_block **block)
{
    awi_block *best = NULL;
    for (awi_block *at = context->pool.blocks; at; at = at->next)
        if (is_free(at) && at->bytes >= bytes && at->bytes / 2 <= block_size(bytes) &&
            (!best || at->bytes < best->bytes))
            best = at;
    const aw_status status = best ? AW_OK : add_block(context, bytes, &best);
    if (best) {
        best->lease = ++context->pool.leases;
        best->needed = awi_max(best->needed, awi_max(bytes, 1));
    }
    *block = best;
    return status;
}

void awi_pool_release(awi_pool *pool, uint64_t mark)
{
    for (awi_block *block = pool->blocks; block; block = block->next)
        if (block->lease > mark)
            block->lease = 0;
}

uint64_t awi_pool_end_call(awi_pool *pool)
{
    uint64_t needed = 0;
    for (awi_block *block = pool->blocks; block; block = block->next) {
        needed += block->needed;
        block->lease = block->needed = 0;
    }
    return needed;
}
