/* Finds the first item that equals FIND_SOUGHT, and exits early. Slots: in (booleans), index and
 * answer. With no match, `index` gets the length and `answer` gets !FIND_ANSWER_IF_FOUND.
 *
 * Work-groups take batches of tiles in index order: first the batch with their own number, and then
 * from an atomic ticket counter. One that finds a match exhausts the counter, to stop the others.
 * That is safe because every earlier batch has already been taken.
 */
#include <anywarp/device/engine/tile.cl>

typedef ulong arg_reduce_t;

AW_INLINE arg_reduce_t arg_reduce_better(const aw_env *env, arg_reduce_t a, arg_reduce_t b)
{
    return min(a, b);
}

AW_INLINE void arg_reduce_finish(const aw_env *env, arg_reduce_t index)
{
    index_store(env, 0, index);
    answer_store(env, 0, (index < in_length(env)) == FIND_ANSWER_IF_FOUND);
}

#include "arg_reduce.cl"

#define FIND_NOTHING UINT_MAX

typedef struct find_storage {
    uint batch;
    uint place; /* Of the first match, within the batch. */
} find_storage;

/* The place in the strip of this lane's first match, or FIND_NOTHING. */
AW_INLINE uint find_in_strip(const aw_env *env, aw_strip strip)
{
    in_t truths[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(in, env, strip, truths);
    uint place = FIND_NOTHING;
    AW_EACH_HELD(strip, row, k)
        place = min(place, truths[row][k] == FIND_SOUGHT ? row * AW_ROW_ITEMS + k : FIND_NOTHING);
    return add_sat(place, aw_place(0, 0));
}

AW_INLINE uint find_in_batch(const aw_env *env, ulong first, ulong length, uint batch_items)
{
    uint place = FIND_NOTHING;
    for (uint start = aw_warp() * AW_STRIP_ITEMS; start < batch_items && place == FIND_NOTHING;
         start += AW_TILE_ITEMS) {
        aw_strip strip = aw_strip_at(first + start, length);
        AW_SPECIALISE(strip, place = add_sat(find_in_strip(env, strip), start));
    }
    return place;
}

/* The batch to search next, or `batches` or more for none. */
AW_INLINE uint find_next_batch(global uint *tickets, uint batches, bool has_found)
{
    const uint groups = get_num_groups(0);
    if (batches > groups && has_found)
        atomic_max(tickets, batches);
    return batches > groups && !has_found ? groups + atomic_inc(tickets) : batches;
}

AW_KERNEL void find(AW_BINDINGS, global arg_reduce_t *partials, global uint *tickets,
                    uint batch_items, uint batches)
{
    AW_OPEN_ENVIRONMENT(env);
    local find_storage storage;
    const ulong length = in_length(env);
    ulong index = length;
    if (aw_local_id() == 0)
        storage = (find_storage){get_group_id(0), FIND_NOTHING};
    aw_group_sync(); /* Work-item 0 initialises `storage` before the others use it. */

    for (ulong first; (first = (ulong)storage.batch * batch_items) < length;) {
        const uint place = find_in_batch(env, first, length, batch_items);
        if (place != FIND_NOTHING)
            atomic_min(&storage.place, place);
        aw_group_sync(); /* All read `batch` and update `place` before work-item 0 goes on. */
        if (aw_local_id() == 0) {
            const bool has_found = storage.place != FIND_NOTHING;
            index = has_found ? first + storage.place : length;
            storage.batch = find_next_batch(tickets, batches, has_found);
        }
        aw_group_sync(); /* Work-item 0 writes `batch` before the others read it. */
    }
    arg_reduce_publish(env, partials, index);
}
