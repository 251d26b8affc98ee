/* Copies between global and local memory that pass through no registers, so that any number of
 * them can be under way. Addresses are multiples of the size, or for a bulk copy both are of 16. */
#pragma once

#include "loads.cl"

#define AW_HAS_ASYNC_LOADS (AW_BACKEND == AW_BACKEND_NVIDIA && AW_INSTRUCTION_SET >= 80)

/* These are made by an engine of their own, Hopper's tensor memory accelerator. Unlike a warp's
 * stores, they do not hold up the unit's other work-groups while the memory is busy. One is fastest
 * if both its addresses are multiples of AW_BULK_ALIGNMENT. */
#define AW_HAS_BULK_COPIES (AW_BACKEND == AW_BACKEND_NVIDIA && AW_INSTRUCTION_SET >= 90)
#define AW_BULK_ALIGNMENT (AW_HAS_BULK_COPIES ? 128 : 16)

#define AW_LOCAL_OPERAND(pointer) "r"((uint)(size_t)(pointer))

#if AW_HAS_ASYNC_LOADS
#define AW_START_LOAD(cache, bytes)                                          \
    __asm__ volatile("cp.async." #cache ".shared.global [%0], [%1], " #bytes \
                     ";" ::AW_LOCAL_OPERAND(to),                             \
                     "l"(from)                                               \
                     : "memory")

/* `bytes` is a constant: 4, 8 or 16. */
AW_INLINE void aw_start_load(local void *to, global const void *from, uint bytes)
{
    if (bytes == 16)
        AW_START_LOAD(cg, 16);
    else if (bytes == 8)
        AW_START_LOAD(ca, 8);
    else
        AW_START_LOAD(ca, 4);
}
#endif

/* A barrier for the whole work-group, which puts the loads that it has started, and its writes to
 * local memory, before any later read of that. */
AW_INLINE void aw_sync_after_loads(void)
{
#if AW_HAS_ASYNC_LOADS
    __asm__ volatile("cp.async.wait_all;" ::: "memory");
#endif
    aw_group_sync();
}

/* A barrier for the whole work-group, which puts its writes to local memory before a bulk store. */
AW_INLINE void aw_sync_for_bulk_stores(void)
{
#if AW_HAS_BULK_COPIES
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
    aw_group_sync();
}

#if AW_HAS_BULK_COPIES
/* One work-item calls it, and waits until the `bytes` are there. `arrival` counts them as they
 * come, and serves one load. */
AW_INLINE void aw_bulk_load(local ulong *arrival, local void *to, global const void *from,
                            uint bytes)
{
    __asm__ volatile(
        "mbarrier.init.shared.b64 [%0], 1;"
        "fence.proxy.async.shared::cta;" /* The counter is set before the engine adds to it. */
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];"
        :
        : AW_LOCAL_OPERAND(arrival), AW_LOCAL_OPERAND(to), "l"(from), "r"(bytes)
        : "memory");
    for (uint has_arrived = false; !has_arrived;)
        __asm__ volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                         "selp.u32 %0, 1, 0, p; }"
                         : "=r"(has_arrived)
                         : AW_LOCAL_OPERAND(arrival)
                         : "memory");
}

AW_INLINE void aw_start_bulk_store(global void *to, local const void *from, uint bytes)
{
    __asm__ volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                     :
                     : "l"(to), AW_LOCAL_OPERAND(from), "r"(bytes)
                     : "memory");
}
#endif

/* As aw_prefetch(), for a long stretch. It may leave out a few bytes at either end. */
AW_INLINE void aw_prefetch_in_bulk(global const char *start, uint bytes)
{
#if AW_HAS_BULK_COPIES
    const uint skipped = -(uint)(size_t)start % 16;
    if (aw_local_id() == 0 && bytes >= 32)
        __asm__ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start + skipped),
                         "r"((bytes - skipped) & -16));
#else
    aw_prefetch(start, bytes);
#endif
}

/* Returns once the bulk stores that this work-item started have read local memory. */
AW_INLINE void aw_finish_bulk_stores(void)
{
#if AW_HAS_BULK_COPIES
    __asm__ volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}
