/* Segmented reduce by load balancing. Slots: those of sums.cl and result.cl.
 *
 * In a short input, or for long segments, the search and the waits cost more than they gain. So if
 * REDUCE_TRIES_TEAMS, teams do the work instead, unless the segments turn out too uneven for that.
 * It adds the slots of span_sums.cl, and `most_a_stretch`.
 */
#include "result.cl"

#if REDUCE_TRIES_TEAMS
#include "span_sums.cl"

/* The segments are cut into this many stretches. The host's side of this is in ragged_reduce.c. */
#define REDUCE_STRETCHES 128

typedef struct sums_shortcut_storage {
    span_storage spans;
    uint is_uneven;
} sums_shortcut_storage;

/* Every work-group reads the same offsets, so all decide alike. */
#define SUMS_HAVE_SHORTCUT
AW_INLINE bool sums_shortcut(const aw_env *env, local sums_shortcut_storage *storage)
{
    const ulong count = segment_count_load(env, 0), each = AW_DIVIDE_UP(count, REDUCE_STRETCHES);
    if (aw_local_id() == 0)
        storage->is_uneven = false;
    aw_group_sync(); /* The flag is clear before any work-item sets it. */
    for (uint stretch = aw_local_id(); stretch < REDUCE_STRETCHES && stretch * each < count;
         stretch += AW_GROUP_SIZE)
        if (offsets_load(env, min((stretch + 1) * each, count)) -
                offsets_load(env, stretch * each) >
            most_a_stretch_load(env, 0))
            atomic_or(&storage->is_uneven, true);
    aw_group_sync(); /* Every stretch is judged. */
    if (storage->is_uneven)
        return false;
    span_sums(env, &storage->spans, most_a_stretch_load(env, 0));
    return true;
}
#endif

#include "fold.cl"

AW_INLINE void fold_store(const aw_env *env, balance_index segment, sum_t sum, bool is_empty)
{
    result_store(env, segment, sum, is_empty);
}
