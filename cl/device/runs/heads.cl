/* Finds the heads among the keys of the slot `in`: the first of each run of `equal` keys. */
#pragma once

#include <anywarp/device/engine/marks.cl>
#include <anywarp/device/engine/neighbours.cl>

AW_INLINE void runs_compare_keys(const aw_env *env, local aw_lanes *lanes, aw_strip strip,
                                 const neighbour_strip *keys, strip_marks *heads)
{
    AW_EACH(row, AW_ROWS) {
        in_t before = neighbour_of_packet(lanes, keys, row);
        AW_EACH(k, AW_PACKET) {
            if (aw_holds(strip, row, k))
                marks_set(heads, row, k,
                          neighbour_is_missing(strip, row, k) ||
                              !equal_apply(env, before, keys->items[row][k]));
            before = keys->items[row][k];
        }
    }
    marks_seal(heads);
}

AW_INLINE void runs_find_heads(const aw_env *env, local aw_lanes *lanes, aw_strip strip,
                               const neighbour_strip *keys, strip_marks *heads)
{
    *heads = (strip_marks){{0}};
    AW_SPECIALISE(strip, runs_compare_keys(env, lanes, strip, keys, heads));
}
