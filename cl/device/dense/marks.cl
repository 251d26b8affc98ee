/* One bit for each tridiagonal system, which is set if its rows must be exchanged. */
#pragma once

#include <anywarp/port/port.cl>

AW_INLINE void marks_set(global uint *marks, ulong system)
{
    atomic_or(&marks[system / 32], 1U << system % 32);
}

AW_INLINE bool marks_has(global const uint *marks, ulong system)
{
    return marks[system / 32] >> system % 32 & 1;
}
