/* The last launch of aw_group_by() for few keys. A warp takes each distinct key, and finds its rank
 * by counting those below it. Slots: those of totals.cl; out and values_out, each with its fault
 * site; and count. If GROUP_SORTS_IF_FULL, a sort has dealt with keys that were too many. */
#include "directory.cl"
#include "totals.cl"

#include <anywarp/device/engine/marks.cl>

AW_INLINE uint group_rank(local aw_lanes *lanes, global const group_key *distinct, uint count,
                          group_key key)
{
    enum { BATCH = AW_IS_CPU ? 1 : AW_DIVIDE_UP(32, sizeof key) }; /* Whose loads overlap. */
    uint rank = 0;
    for (uint first = aw_lane(); first - aw_lane() < count; first += BATCH * AW_LANES) {
        group_key others[BATCH];
        AW_EACH(b, BATCH)
            others[b] = distinct[min(first + b * AW_LANES, count - 1)];
        AW_EACH(b, BATCH)
            rank += aw_warp_count(lanes,
                                  first + b * AW_LANES < count && aw_words_below(others[b], key));
    }
    return rank;
}

AW_KERNEL void group_keyed_totals(AW_BINDINGS, GROUP_DIRECTORY_PARAMETERS, uint tasks)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const uint found = min(directory->count, GROUP_COUNT + 1);
    const uint count = found <= GROUP_COUNT ? found : 0;
    const uint number = get_global_id(0) / AW_LANES;
    const bool has_key = number < count;
    const group_key key = listed[has_key ? number : 0];
    const uint rank = group_rank(&lanes, listed, count, key);
    const carry_sum total = group_total(env, &lanes, has_key ? directory->places[number] : 0,
                                        (group_tasks){.count = has_key ? tasks : 0});
    if (has_key && aw_lane() == 0 && rank < out_length(env))
        out_store(env, rank, key);
    if (has_key && aw_lane() == 0 && rank < values_out_length(env))
        values_out_store(env, rank, total.value);
    if (get_global_id(0) == 0 && (found == count || !GROUP_SORTS_IF_FULL)) {
        count_store(env, 0, found);
        MARKS_CHECK_ROOM(out, env, found);
        MARKS_CHECK_ROOM(values_out, env, found);
    }
}
