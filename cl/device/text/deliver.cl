/* Hands over a result that may not fit. Slots: out, size, truncated (a fault site). */
#include <anywarp/device/engine/each.cl>

AW_KERNEL void deliver(AW_BINDINGS, ulong length, global const uchar *bytes, uint is_in_place)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong room = out_length(env);
    /* Part of a result is not worth the input. */
    const ulong delivered = length <= room ? length : is_in_place ? 0 : room;
    AW_EACH_OWN(i, delivered)
        out_store(env, i, bytes[i]);
    if (aw_leads_launch()) {
        size_store(env, 0, length);
        if (length > room)
            aw_fault(env, truncated_load(env, 0));
    }
}
