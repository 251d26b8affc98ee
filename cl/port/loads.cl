/* Keeping loads together. Where many flags are computed from a tile, NVIDIA's assembler puts off
 * each load until its row is due, and so waits for memory several times a tile. */
#pragma once

#include "port.cl"

/* Issues the loads so far before any later work, and does not wait for them. */
AW_INLINE void aw_issue_loads(void)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    /* Arithmetic moves past barriers and fences, but not past this signal to a profiler. */
    __asm__ volatile("pmevent 0;" ::: "memory");
#endif
}
