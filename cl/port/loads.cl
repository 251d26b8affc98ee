/* When loads are issued, and how long their lines stay cached. */
#pragma once

#include "port.cl"

/* A scheduling barrier: issues the loads so far before any later work, without waiting for them. In
 * a kernel that computes many flags from a tile, NVIDIA's assembler otherwise delays each load
 * until its first use, and the latencies add up. */
AW_INLINE void aw_issue_loads(void)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    /* Arithmetic moves across barriers and fences, but not across this profiler event. */
    __asm__ volatile("pmevent 0;" ::: "memory");
#endif
}

/* A `team` of work-items asks for `bytes` of memory to be brought into the device's shared cache.
 */
AW_INLINE void aw_prefetch_by(uint member, uint team, global const char *start, uint bytes)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    enum { LINE_BYTES = 128 };
    for (uint i = member * LINE_BYTES; i < bytes; i += team * LINE_BYTES)
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(start + i));
#endif
}

AW_INLINE void aw_prefetch(global const char *start, uint bytes)
{
    aw_prefetch_by(aw_local_id(), AW_GROUP_SIZE, start, bytes);
}

#if AW_HAS_ATOMICS64
/* aw_peek64() of `count` words, a constant, from an address that is a multiple of 16. Each word is
 * atomic by itself. */
AW_INLINE void aw_peek_words(global ulong *words, uint count, ulong *values)
{
    uint done = 0;
#if AW_BACKEND == AW_BACKEND_NVIDIA && AW_INSTRUCTION_SET >= 70
    /* Each load is a request to the shared cache, where those for one line queue up. */
    AW_UNROLL
    for (; done + 1 < count; done += 2)
        __asm__ volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(values[done]), "=l"(values[done + 1])
                         : "l"(words + done)
                         : "memory");
#endif
    AW_UNROLL
    for (; done < count; done++)
        values[done] = aw_peek64(words + done);
}
#endif

/* Loads one wide word of a packet. If the program defines AW_READS_PACKETS_ONCE, it is a streaming
 * (evict-first) load, which leaves the caches to the data that the program gathers. */
#if defined(AW_READS_PACKETS_ONCE) && AW_BACKEND == AW_BACKEND_NVIDIA
AW_INLINE uint4 aw_read_quad_once(global const void *address)
{
    uint x, y, z, w;
    __asm__ volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "l"(address));
    return (uint4)(x, y, z, w);
}

AW_INLINE uint2 aw_read_pair_once(global const void *address)
{
    uint x, y;
    __asm__ volatile("ld.global.cs.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(address));
    return (uint2)(x, y);
}

#define AW_READ_WORD(word, address)                                                  \
    __builtin_choose_expr(sizeof(word) == sizeof(uint4), aw_read_quad_once(address), \
                          __builtin_choose_expr(sizeof(word) == sizeof(uint2),       \
                                                aw_read_pair_once(address), *(address)))
#else
#define AW_READ_WORD(word, address) (*(address))
#endif
