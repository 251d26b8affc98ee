/* A binary search for each needle. Slots: those of answer.cl, and if it has segments, of spans.cl.
 */
#include "answer.cl"
#ifdef SPANS_ARE_APART
#include <anywarp/device/engine/spans.cl>
#endif

AW_KERNEL void search(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong count = needles_length(env);
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0)) {
#ifdef SPANS_ARE_APART
        const span_bounds span = span_at(env, i);
        const merge_index begin = span.begin, end = begin + span.length;
#else
        const merge_index begin = 0, end = sorted_length(env);
#endif
        const merge_entry needle = needles_load(env, i);
        merge_index bound = begin;
        AW_BISECT(merge_index, bound, end, at, search_passes(env, sorted_load(env, at), needle));
        out_store(env, i,
                  search_answer(env, needle, bound, end) - (SEARCH_TESTS_MEMBERSHIP ? 0 : begin));
    }
}
