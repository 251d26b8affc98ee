/* Where a stable merge stands after each `spacing` outputs. Slots: a, b, less, and splits, whose
 * items 2k and 2k + 1 get how many of the first k * `spacing` outputs come from `a` and from `b`.
 */
#include <anywarp/port/port.cl>

AW_INLINE void find_split(const aw_env *env, ulong number, ulong spacing)
{
    const ulong outputs = min(number * spacing, a_length(env) + b_length(env));
    ulong low = sub_sat(outputs, b_length(env)), high = min(outputs, a_length(env));
    while (low < high) {
        const ulong middle = (low + high) / 2;
        if (less_apply(env, b_load(env, outputs - 1 - middle), a_load(env, middle)))
            high = middle;
        else
            low = middle + 1;
    }
    splits_store(env, 2 * number, low);
    splits_store(env, 2 * number + 1, outputs - low);
}

AW_KERNEL void merge_splits(AW_BINDINGS, ulong spacing)
{
    AW_OPEN_ENVIRONMENT(env);
    if (2 * get_global_id(0) < splits_length(env))
        find_split(env, get_global_id(0), spacing);
}
