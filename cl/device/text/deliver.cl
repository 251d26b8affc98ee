/* Hands over a result that may not fit. Slots: out, size, truncated (a fault site). */
#include <anywarp/device/tables/each.cl>

AW_KERNEL void deliver(AW_BINDINGS, ulong length, global const uchar *bytes)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong room = out_length(env);
    AW_EACH_OWN(i, min(length, room))
        out_store(env, i, bytes[i]);
    if (aw_leads_launch()) {
        size_store(env, 0, length);
        if (length > room)
            aw_fault(env, truncated_load(env, 0));
    }
}
