/* Copies a result from scratch memory to an output that may be too short for it.
 * Slots: out, size, truncated (a fault site). */
#include <anywarp/device/engine/each.cl>

AW_KERNEL void deliver(AW_BINDINGS, ulong length, global const uchar *bytes, uint is_in_place)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong room = out_length(env);
    /* In place, a result that does not fit is not written at all, so the input survives. */
    const ulong delivered = length <= room ? length : is_in_place ? 0 : room;
    AW_EACH_OWN(i, delivered)
        out_store(env, i, bytes[i]);
    if (aw_leads_launch()) {
        size_store(env, 0, length);
        if (length > room)
            aw_fault_against(env, truncated_load(env, 0), length, room);
    }
}
