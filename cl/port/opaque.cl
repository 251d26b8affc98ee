/* Hiding a value from the optimiser. NVIDIA's spends a register on everything that it can compute
 * early or only once, which spills where each row of a tile has such a value. What is computed from
 * an opaque value is computed after it, and anew. */
#pragma once

#include "port.cl"

AW_INLINE uint aw_opaque(uint value)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    __asm__ volatile("" : "+r"(value));
#endif
    return value;
}

AW_INLINE ulong aw_opaque64(ulong value)
{
#if AW_BACKEND == AW_BACKEND_NVIDIA
    __asm__ volatile("" : "+l"(value));
#endif
    return value;
}
