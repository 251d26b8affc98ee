/* Reduces a strip of the slot `in` on the serial path: a plain loop, which a CPU vectorises. */
#pragma once

#include "carry.cl"

AW_INLINE carry_sum serial_fold(const aw_env *env, aw_strip strip)
{
    if (strip.count == 0)
        return carry_none();
    carry_t sum = in_load(env, strip.first);
    for (ulong i = 1; i < strip.count; i++)
        sum = carry_op(env, sum, in_load(env, strip.first + i));
    return carry_some(sum);
}
