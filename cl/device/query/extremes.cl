/* Argmin, argmax, or both at once. Of equal items, the first wins.
 *
 * Slots: in, less, indices, values, and greater if EXTREMES_HAS_GREATER. The outputs have an item
 * for each `end` that is sought: the least if EXTREMES_OF_LEAST, then the greatest if
 * EXTREMES_OF_GREATEST. An `index_t` can hold the length.
 */
#define AW_CLEARS_STRIPS true
#include <anywarp/device/engine/tile.cl>

#define EXTREMES_ENDS (EXTREMES_OF_LEAST + EXTREMES_OF_GREATEST)
#define EXTREMES_NO_INDEX ((index_t)-1)

/* A spare index takes the place of padding; see carry_sum. */
typedef struct carry_t {
    index_t indices[__alignof__(in_t) > sizeof(index_t) ? 2 : EXTREMES_ENDS];
    in_t items[EXTREMES_ENDS];
} carry_t;

AW_INLINE bool extremes_beats(const aw_env *env, uint end, in_t a, in_t b)
{
    if (end == 0 && EXTREMES_OF_LEAST)
        return less_apply(env, a, b);
#if EXTREMES_HAS_GREATER
    return greater_apply(env, a, b);
#else
    return less_apply(env, b, a);
#endif
}

AW_INLINE carry_t carry_op(const aw_env *env, carry_t a, carry_t b)
{
    AW_EACH(end, EXTREMES_ENDS) {
        const index_t a_index = a.indices[end], b_index = b.indices[end];
        in_t item = a.items[end];
        const in_t b_item = b.items[end];
        bool b_wins = b_index < a_index;
        if (max(a_index, b_index) != EXTREMES_NO_INDEX)
            b_wins = b_wins ? !extremes_beats(env, end, item, b_item)
                            : extremes_beats(env, end, b_item, item);
        if (b_wins)
            item = b_item;
        a.indices[end] = b_wins ? b_index : a_index;
        a.items[end] = item;
    }
    return a;
}

AW_INLINE void arg_reduce_finish(const aw_env *env, carry_t best)
{
    AW_EACH(end, EXTREMES_ENDS) {
        const bool exists = best.indices[end] != EXTREMES_NO_INDEX;
        indices_store(env, end, exists ? best.indices[end] : 0);
        if (exists)
            values_store(env, end, best.items[end]);
    }
}

#include "arg_reduce.cl"

/* A work-item sees its items in index order, so a strict comparison keeps the first of equal ones,
 * with no need to compare indices. */
AW_INLINE void extremes_of_strip(const aw_env *env, aw_strip strip, carry_t *best)
{
    in_t items[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(in, env, strip, items);
    AW_EACH(end, EXTREMES_ENDS) {
        uint winner = UINT_MAX;
        AW_EACH_HELD(strip, row, k)
            if (extremes_beats(env, end, items[row][k], best->items[end])) {
                best->items[end] = items[row][k];
                winner = row * AW_ROW_ITEMS + k;
            }
        if (winner != UINT_MAX)
            best->indices[end] = aw_index(strip, 0, 0) + winner;
    }
}

AW_KERNEL void extremes(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local arg_reduce_storage storage;
    const ulong length = in_length(env), tiles = aw_tile_count(length);
    const ulong first = aw_index(aw_strip_of(get_group_id(0), length), 0, 0);
#if CARRY_IS_SINGLE_PASS
    const bool takes_ticket = get_num_groups(0) > 1 && aw_local_id() == 0;
    const uint ticket = takes_ticket ? carry_take_ticket(CARRY_TILE_STATE) : UINT_MAX;
#endif
    carry_t best;
    AW_EACH(end, EXTREMES_ENDS) {
        best.indices[end] = first < length ? first : EXTREMES_NO_INDEX;
        if (first < length)
            best.items[end] = in_load(env, first);
    }

    for (ulong tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
        aw_strip strip = aw_strip_of(tile, length);
        AW_SPECIALISE(strip, extremes_of_strip(env, strip, &best));
    }
#if CARRY_IS_SINGLE_PASS
    if (aw_local_id() == 0)
        storage.combines = ticket == get_num_groups(0) - 1;
#endif
    arg_reduce_publish(env, &storage, CARRY_TILE_STATE, best);
}
