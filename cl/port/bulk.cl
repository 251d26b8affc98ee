/* Copies between global and local memory that an engine of their own makes: Hopper's tensor memory
 * accelerator. Unlike a warp's stores, they do not hold up the unit's other work-groups while the
 * memory is busy.
 *
 * One work-item calls each function, unless it says otherwise. Addresses and sizes are multiples of
 * 16 bytes, and a copy is fastest from a multiple of AW_BULK_ALIGNMENT.
 */
#pragma once

#include "port.cl"

#define AW_HAS_BULK_COPIES (AW_BACKEND == AW_BACKEND_NVIDIA && AW_INSTRUCTION_SET >= 90)
#define AW_BULK_ALIGNMENT (AW_HAS_BULK_COPIES ? 128 : 1)

/* A barrier for the whole work-group, which puts its writes to local memory before a bulk store. */
AW_INLINE void aw_sync_for_bulk_store(void)
{
#if AW_HAS_BULK_COPIES
    __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
    aw_group_sync();
}

#if AW_HAS_BULK_COPIES
#define AW_LOCAL_OPERAND(pointer) "r"((uint)(size_t)(pointer))

/* `arrival` counts the bytes as they come, and serves one load. */
AW_INLINE void aw_start_bulk_load(local ulong *arrival, local void *to, global const void *from,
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
}

/* A barrier after this shows the bytes to the other work-items. */
AW_INLINE void aw_finish_bulk_load(local ulong *arrival)
{
    for (uint has_arrived = false; !has_arrived;)
        __asm__ volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                         "selp.u32 %0, 1, 0, p; }"
                         : "=r"(has_arrived)
                         : AW_LOCAL_OPERAND(arrival)
                         : "memory");
}

/* Returns once `from` has been read. */
AW_INLINE void aw_bulk_store(global void *to, local const void *from, uint bytes)
{
    __asm__ volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                     "cp.async.bulk.commit_group;"
                     "cp.async.bulk.wait_group.read 0;"
                     :
                     : "l"(to), AW_LOCAL_OPERAND(from), "r"(bytes)
                     : "memory");
}

/* Asks for memory to be brought into the device's shared cache. */
AW_INLINE void aw_bulk_prefetch(global const void *start, uint bytes)
{
    __asm__ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(bytes));
}
#endif
