/* A binary search for each needle. Slots: those of answer.cl. */
#include "answer.cl"

AW_KERNEL void search(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    const merge_index length = sorted_length(env);
    const ulong count = needles_length(env);
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
        const merge_entry needle = needles_load(env, i);
        merge_index bound = 0;
        AW_BISECT(merge_index, bound, length, at, search_passes(env, sorted_load(env, at), needle));
        out_store(env, i, search_answer(env, needle, bound, length));
    }
}
