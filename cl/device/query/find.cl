/* Finds the first item that equals FIND_SOUGHT, and exits early. Slots: in (booleans), index and
 * answer. With no match, `index` gets the length and `answer` gets !FIND_ANSWER_IF_FOUND.
 *
 * Work-groups take batches of tiles in index order: first the batch with their own number, and then
 * from an atomic ticket counter. One that finds a match exhausts the counter, to stop the others.
 * That is safe because every earlier batch has already been taken.
 *
 * On the single-pass path the counter is that of the tile state. Its upper bits count the
 * work-groups that are done with it, and the last of them resets it.
 */
#include <anywarp/device/engine/tile.cl>

typedef ulong carry_t;
#define carry_op(env, a, b) min(a, b)

AW_INLINE void arg_reduce_finish(const aw_env *env, ulong index)
{
    index_store(env, 0, index);
    answer_store(env, 0, (index < in_length(env)) == FIND_ANSWER_IF_FOUND);
}

#include "arg_reduce.cl"

/* The counter's fields. The host leaves the tickets room for a failed draw by each work-group. */
#define FIND_STOP (1U << FIND_TICKET_BITS)
#define FIND_DONE (2 * FIND_STOP)

typedef struct find_storage {
    arg_reduce_storage best;
    uint batch, has_found;
} find_storage;

/* The first row of the strip in which this lane has a match, or AW_ROWS. */
AW_INLINE uint find_row(const aw_env *env, aw_strip strip)
{
    in_t truths[AW_ROWS][AW_PACKET];
    /* If left unset, they would be carried from one strip to the next, in a register each. */
    AW_EACH(row, AW_ROWS)
        AW_EACH(k, AW_PACKET)
            truths[row][k] = !FIND_SOUGHT;
    AW_LOAD_STRIP(in, env, strip, truths);
    uint found = AW_ROWS;
    AW_EACH(row, AW_ROWS) {
        bool has_match = false;
        AW_EACH(k, AW_PACKET)
            has_match |= truths[row][k] == FIND_SOUGHT;
        found = min(found, has_match ? row : AW_ROWS);
    }
    return found;
}

/* Only a packet with a match is worth reading again, to find where that is. */
AW_INLINE ulong find_in_packet(const aw_env *env, ulong first, ulong length)
{
    const ulong last = min(first + AW_PACKET, length) - 1;
    AW_ROLLED
    while (first < last && in_load(env, first) != FIND_SOUGHT)
        first++;
    return first;
}

/* The index of this lane's first match from `first` to `end`, or else `length`. */
AW_INLINE ulong find_in_batch(const aw_env *env, ulong first, ulong end, ulong length)
{
    for (first += aw_warp() * AW_STRIP_ITEMS; first < end; first += AW_TILE_ITEMS) {
        aw_strip strip = aw_strip_at(first, length);
        uint row;
        AW_SPECIALISE(strip, row = find_row(env, strip));
        if (row < AW_ROWS)
            return find_in_packet(env, first + aw_place(row, 0), length);
    }
    return length;
}

/* The items in each work-group's first batch, and in any other. */
typedef struct find_sizes {
    ulong first, later;
} find_sizes;

AW_INLINE ulong find_start(find_sizes sizes, uint batch)
{
    const uint firsts = min(batch, (uint)get_num_groups(0));
    return firsts * sizes.first + (batch - firsts) * sizes.later;
}

/* The batch to search next, or `batches` or more for none. */
AW_INLINE uint find_next_batch(global uint *counter, uint batches, bool has_found)
{
    const uint groups = get_num_groups(0);
    if (batches > groups && has_found)
        atomic_or(counter, FIND_STOP);
    return batches > groups && !has_found ? groups + atomic_inc(counter) % FIND_DONE : batches;
}

/* Whether this work-group is the last of several to be done with the counter. */
AW_INLINE bool find_is_last(global uint *counter)
{
    const uint others = get_num_groups(0) - 1;
    const bool is_last = others > 0 && atomic_add(counter, FIND_DONE) / FIND_DONE == others;
    if (is_last)
        aw_post32(counter, 0);
    return is_last;
}

AW_KERNEL void find(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS, global uint *counter,
                    ulong first_items, ulong later_items, uint batches)
{
    AW_OPEN_ENVIRONMENT(env);
    local find_storage storage;
    const ulong length = in_length(env);
    const find_sizes sizes = {first_items, later_items};
    ulong index = length;
    if (aw_local_id() == 0) {
        storage.batch = get_group_id(0);
        storage.has_found = false;
    }
    aw_group_sync(); /* Work-item 0 initialises `storage` before the others use it. */

    for (ulong first;
         storage.batch < batches && (first = find_start(sizes, storage.batch)) < length;) {
        index = find_in_batch(env, first, find_start(sizes, storage.batch + 1), length);
        if (index < length)
            atomic_or(&storage.has_found, true);
        aw_group_sync(); /* All read `batch` and set `has_found` before work-item 0 goes on. */
        if (aw_local_id() == 0)
            storage.batch = find_next_batch(counter, batches, storage.has_found);
        aw_group_sync(); /* Work-item 0 writes `batch` before the others read it. */
    }
    if (CARRY_IS_SINGLE_PASS && aw_local_id() == 0)
        storage.best.combines = find_is_last(counter);
    arg_reduce_publish(env, &storage.best, CARRY_TILE_STATE, index);
}
