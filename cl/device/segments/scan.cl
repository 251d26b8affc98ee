/* Segmented scan. Slots: out, init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies, and those of
 * sums.cl.
 *
 * `scan_tails` sums each chunk's tail: its part of the segment that is open at its end. Each chunk
 * of `scan_chunks` then starts from the earlier tails of its first segment.
 */
#include "sums.cl"

AW_KERNEL void scan_tails(AW_BINDINGS, global balance_index *cuts, global sum_t *tails)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_storage storage;
    const balance_path path = balance_warps_path(env);
    balance_chunk chunk = balance_search_and_note(env, &storage.marks.lanes, path, cuts);
    chunk.segment = chunk.end_segment;
    if (path.segments)
        chunk.item = clamp(balance_offset(env, chunk.segment), chunk.item, chunk.end_item);
    sums_begin(&storage.marks, chunk, true);
    sum_t carry = sums_nothing();
    do
        carry = sums_advance(env, &storage, &chunk, balance_take_strip(&chunk), carry);
    while (chunk.item < chunk.end_item);
    if (aw_lane() == 0)
        tails[balance_own_number()] = carry;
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

AW_KERNEL void scan_chunks(AW_BINDINGS, global balance_index *cuts, global sum_t *tails)
{
    AW_OPEN_ENVIRONMENT(env);
    local sums_marks marks;
    const balance_path path = balance_warps_path(env);
    balance_chunk chunk = balance_recall(path, cuts);
    const uint spanned = balance_chunks_spanned(env, path, chunk);
    sum_t carry = sums_of_tails(env, &marks.lanes, tails, spanned);
    sums_begin(&marks, chunk, !spanned);
    do {
        const balance_strip strip = balance_take_strip(&chunk);
        sum_t items[AW_ROWS][AW_PACKET];
        const uint heads = sums_read(env, &marks, &chunk, strip, carry, items);
        carry = sums_scan(env, &marks.lanes, items, heads, carry, SCAN_IS_EXCLUSIVE);
        scan_apply_init(env, strip, heads, items);
        BALANCE_STORE_STRIP(out, env, strip, items);
    } while (chunk.item < chunk.end_item);
}
