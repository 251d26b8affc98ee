#include "runtime/pool.h"

#include "support/error.h"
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

static bool is_free(const awi_pool *pool, const awi_block *block)
{
    return !block->lease && block != pool->kept;
}

/* Releases the unused blocks of `smallest` to `largest` bytes. */
static void drop_blocks(awi_pool *pool, uint64_t smallest, uint64_t largest)
{
    for (awi_block **link = &pool->blocks; *link;) {
        awi_block *const block = *link;
        if (!is_free(pool, block) || block->needed || block->bytes < smallest ||
            block->bytes > largest) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        pool->bytes -= block->bytes;
        if (!pool->is_imaginary)
            awi_retire(pool->buffers, block->buffer, block->bytes);
        free(block);
    }
}

void awi_pool_trim(awi_pool *pool)
{
    if (pool->kept && !pool->kept->needed)
        pool->kept = NULL;
    drop_blocks(pool, 0, UINT64_MAX);
}

aw_status awi_pool_create_buffer(awi_pool *pool, uint64_t bytes, cl_mem *buffer)
{
    const aw_status status = awi_create_buffer(pool->buffers, bytes, buffer);
    if (status != AW_ERROR_NO_MEMORY)
        return status;
    awi_pool_trim(pool);
    return awi_await_retired(pool->buffers) ? awi_create_buffer(pool->buffers, bytes, buffer)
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

/* Under a limit, a call's blocks may together exceed what it asked for by this many bytes at most.
 * So the room that a call can count on does not depend on which blocks earlier calls left. */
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
    const uint64_t spare = awi_what_is_left(slack_of(pool), used.held - used.needed);
    return awi_min(bytes + spare, awi_what_is_left(pool->limit, used.held));
}

uint64_t awi_pool_room(const awi_pool *pool, uint64_t device_bytes)
{
    const usage used = usage_of(pool);
    const uint64_t unallocated = awi_what_is_left(device_bytes, used.held);
    if (!pool->limit)
        return unallocated;
    const uint64_t assured = awi_what_is_left(awi_pool_assured_limit(pool), used.needed);
    return awi_min(unallocated, awi_min(assured, awi_what_is_left(pool->limit, used.held)));
}

static aw_status add_block(awi_pool *pool, uint64_t size, awi_block **added)
{
    /* Drop slightly smaller blocks, or inputs that grow would leave one behind at each call. */
    drop_blocks(pool, size / 2, size);
    if (pool->limit && pool->bytes + size > pool->limit)
        awi_pool_trim(pool);

    awi_block *const block = calloc(1, sizeof *block);
    if (!block)
        return awi_out_of_memory();
    block->buffer = (cl_mem)block;
    const aw_status status = pool->is_imaginary
                                 ? awi_check_buffer_size(pool->buffers, size)
                                 : awi_pool_create_buffer(pool, size, &block->buffer);
    if (status != AW_OK) {
        free(block);
        return status;
    }
    block->bytes = size;
    block->next = pool->blocks;
    *added = pool->blocks = block;
    pool->blocks_made++;
    pool->bytes += size;
    return AW_OK;
}

/* The smallest free block of `smallest` to `largest` bytes. If `used`, only blocks that this call
 * has released count, each at the size that it needed. Otherwise only the other blocks count. */
static awi_block *best_fit(const awi_pool *pool, bool used, uint64_t smallest, uint64_t largest)
{
    awi_block *best = NULL;
    for (awi_block *at = pool->blocks; at; at = at->next) {
        const uint64_t size = used ? at->needed : at->bytes;
        if (is_free(pool, at) && used == (at->needed != 0) && size >= smallest && size <= largest) {
            best = at;
            largest = size - 1;
        }
    }
    return best;
}

static aw_status find_block(awi_pool *pool, uint64_t bytes, awi_block **block)
{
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
                        pool->is_imaginary ? pool->real_limit : pool->limit);
    const uint64_t largest = awi_min(allowed, pool->buffers->max_bytes);
    return add_block(pool, awi_max(bytes, awi_min(block_size(bytes), largest)), block);
}

aw_status awi_pool_take(awi_pool *pool, uint64_t bytes, awi_block **block)
{
    bytes = awi_min(awi_max(bytes, 1), UINT64_MAX / 4);
    const aw_status status = find_block(pool, bytes, block);
    if (status == AW_OK) {
        (*block)->lease = ++pool->leases;
        (*block)->needed = awi_max((*block)->needed, bytes);
    }
    return status;
}

aw_status awi_pool_keep(awi_pool *pool, uint64_t bytes)
{
    awi_block *block = pool->kept;
    /* Under a limit, a block left by a larger call would take room that this one was promised. */
    if (!block || block->bytes < bytes ||
        (!block->needed && block->bytes > largest_block_for(pool, bytes))) {
        pool->kept = NULL;
        const aw_status status = awi_pool_take(pool, bytes, &block);
        if (status != AW_OK)
            return status;
        block->lease = 0;
        pool->kept = block;
        pool->epoch = 0;
    }
    block->needed = awi_max(block->needed, bytes);
    return AW_OK;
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
        if (is_free(pool, block))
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

awi_pool awi_pool_imagine(awi_pool *pool, uint64_t limit)
{
    const awi_pool original = *pool;
    *pool = (awi_pool){original.buffers, .limit = limit, .is_imaginary = true,
                       .real_limit = original.limit};
    return original;
}

void awi_pool_restore(awi_pool *pool, awi_pool original)
{
    awi_pool_end_call(pool);
    awi_pool_trim(pool);
    *pool = original;
}
