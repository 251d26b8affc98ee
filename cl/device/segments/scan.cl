/* Segmented scan. Slots: out, init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies, and those of
 * sums.cl.
 *
 * A warp first sums and publishes its chunk's tail. It then scans the chunk, starting from the
 * earlier tails of its first segment.
 */
#include "sums.cl"

/* Returns the near sum of sums_share_tail(). */
AW_INLINE sum_t scan_tail(const aw_env *env, local sums_storage *storage, carry_tile_state state,
                          balance_path path, uint number, balance_chunk chunk)
{
    const balance_chunk whole = chunk;
    chunk.segment = chunk.end_segment;
    if (path.segments)
        chunk.item = clamp(balance_offset(env, chunk.segment), chunk.item, chunk.end_item);
    sums_begin(&storage->marks, chunk, true);
    sum_t carry = sums_nothing();
    do
        carry = sums_advance(env, storage, &chunk, balance_take_strip(&chunk), carry);
    while (chunk.item < chunk.end_item);
    return sums_share_tail(env, &storage->marks, state, path, number, whole, carry);
}

AW_INLINE void scan_apply_init(const aw_env *env, balance_strip strip, uint heads,
                               sum_t items[AW_ROWS][AW_PACKET])
{
#if SCAN_HAS_INIT
    const sum_t init = init_load(env, 0);
    AW_EACH(row, AW_ROWS)
        AW_EACH(k, AW_PACKET) {
            if (SCAN_IS_EXCLUSIVE && heads & balance_bit(row, k))
                items[row][k] = init;
            else if (balance_holds(strip, row, k))
                items[row][k] = op_apply(env, init, items[row][k]);
        }
#endif
}

AW_INLINE void scan_chunk(const aw_env *env, local sums_marks *marks, carry_tile_state state,
                          balance_path path, uint number, balance_chunk chunk, sum_t near)
{
    const uint spanned = balance_chunks_spanned(env, path, number, chunk.segment, chunk.item);
    sum_t carry = sums_of_tails(env, &marks->lanes, state, number, spanned, near);
    sums_begin(marks, chunk, !spanned);
    do {
        const balance_strip strip = balance_take_strip(&chunk);
        sum_t items[AW_ROWS][AW_PACKET];
        const uint heads = sums_read(env, marks, &chunk, strip, carry, items);
        carry = sums_scan(env, &marks->lanes, items, heads, carry, SCAN_IS_EXCLUSIVE);
        scan_apply_init(env, strip, heads, items);
        BALANCE_STORE_STRIP(out, env, strip, items);
    } while (chunk.item < chunk.end_item);
}

#if CARRY_IS_SINGLE_PASS
AW_KERNEL void sums_in_one_pass(AW_BINDINGS, CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    const balance_path path = balance_warps_path(env);
    const uint number = sums_take_number(&storage.marks, CARRY_TILE_STATE);
    const balance_chunk chunk = balance_search(env, &storage.marks.lanes, path, number);
    const sum_t near = scan_tail(env, &storage, CARRY_TILE_STATE, path, number, chunk);
    scan_chunk(env, &storage.marks, CARRY_TILE_STATE, path, number, chunk, near);
}
#else
#define SCAN_PARAMETERS CARRY_TILE_STATE_PARAMETERS, global balance_index *cuts, global sum_t *nears

AW_KERNEL void scan_tails(AW_BINDINGS, SCAN_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    const balance_path path = balance_warps_path(env);
    const uint number = balance_own_number();
    const balance_chunk chunk = balance_search(env, &storage.marks.lanes, path, number);
    balance_note(chunk, cuts);
    const sum_t near = scan_tail(env, &storage, CARRY_TILE_STATE, path, number, chunk);
    if (aw_lane() == 0)
        nears[number] = near;
}

AW_KERNEL void scan_chunks(AW_BINDINGS, SCAN_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_marks marks;
    const balance_path path = balance_warps_path(env);
    const uint number = balance_own_number();
    scan_chunk(env, &marks, CARRY_TILE_STATE, path, number, balance_recall(path, cuts),
               nears[number]);
}
#endif
