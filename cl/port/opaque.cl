/* An optimisation barrier for one value. NVIDIA's compiler hoists and reuses every expression that
 * it can, at a register each, which spills if each row of a tile has one. An expression of an
 * opaque value can be neither hoisted above this call nor shared with an earlier one. */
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
