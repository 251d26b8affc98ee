/* Segmented scan. Slots: out, init if SCAN_HAS_INIT, which SCAN_IS_EXCLUSIVE implies, and those of
 * sums.cl.
 *
 * A warp first sums and publishes its chunk's tail. It then scans the chunk, starting from the
 * earlier tails of its first segment.
 */
#include "sums.cl"

/* The near sum of sums_share_tail(). */
typedef sum_t sums_kept;

AW_INLINE sum_t sums_first_pass(const aw_env *env, local sums_storage *storage, sums_task task)
{
    balance_chunk chunk = task.chunk;
    chunk.segment = chunk.end_segment;
    if (task.path.segments)
        chunk.item = clamp(balance_offset(env, chunk.segment), chunk.item, chunk.end_item);
    sums_begin(&storage->marks, chunk, true);
    sum_t carry = sums_nothing();
    do
        carry = sums_advance(env, storage, &chunk, balance_take_strip(&chunk), carry);
    while (chunk.item < chunk.end_item);
    return sums_share_tail(env, &storage->marks, task, carry);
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

AW_INLINE void sums_second_pass(const aw_env *env, local sums_marks *marks, sums_task task,
                                sum_t near)
{
    balance_chunk chunk = task.chunk;
    const uint spanned = sums_spanned(env, task);
    sum_t carry = sums_of_tails(env, &marks->lanes, task, spanned, near);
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

#include "sums_kernels.cl"
