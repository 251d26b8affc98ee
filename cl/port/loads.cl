/* When loads are issued, and how long their lines stay cached. */
#pragma once

#include "port.cl"

/* Issues the loads so far before any later work, and does not wait for them. Where many flags are
 * computed from a tile, NVIDIA's assembler otherwise puts off each load until its row is due. */
AW_INLINE void aw_issue_loads(void)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    /* Arithmetic moves past barriers and fences, but not past this signal to a profiler. */
    __asm__ volatile("pmevent 0;" ::: "memory");
#endif
}

/* Reads a packet's word. A program that defines AW_READS_PACKETS_ONCE lets such words leave the
 * caches first, which keeps those for what it gathers. */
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
