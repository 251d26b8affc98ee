/* Stable partition into two or three parts, on the engine of chain.cl.
 *
 * Slots: in, predicate, counts, and stencil if PARTITION_HAS_STENCIL. The first part goes to `out`,
 * and the last to `rest` from the index `rest_start`. If PARTITION_HAS_MIDDLE, the part that
 * `second` picks goes to `middle` from `middle_start`.
 *
 * The scan is over the sizes of all parts but the last, whose size follows from the others. Each
 * warp groups its strip by part in local memory, so that its stores to each part coalesce.
 */
#include <anywarp/device/engine/marks.cl>

#include <anywarp/port/loads.cl>

#define carry_op(env, a, b) ((a) + (b))
#if PARTITION_HAS_MIDDLE
#define PARTITION_SIZES(firsts, middles) ((carry_t)(firsts, middles))
#define PARTITION_FIRSTS(sizes) (sizes).x
#define PARTITION_MIDDLES(sizes) (sizes).y
#else
#define PARTITION_SIZES(firsts, middles) (firsts)
#define PARTITION_FIRSTS(sizes) (sizes)
#define PARTITION_MIDDLES(sizes) 0
#endif

AW_STAGED_TYPE(aw_staged_item, in_t);

typedef struct chain_stash {
    aw_staged_item sorted[AW_WARPS][AW_STRIP_ITEMS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some((carry_t)0);
}

/* The items of a strip that are in one part. */
typedef struct partition_part {
    strip_marks marks;
    uint count;
} partition_part;

AW_INLINE void partition_flag(const aw_env *env, local aw_lanes *lanes, aw_strip strip,
                              in_t items[AW_ROWS][AW_PACKET], partition_part *first,
                              partition_part *middle)
{
#if PARTITION_HAS_STENCIL
    stencil_t tested[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(stencil, env, strip, tested);
#else
    in_t(*const tested)[AW_PACKET] = items;
#endif
    aw_issue_loads();
    AW_EACH_HELD(strip, row, k)
        marks_set(&first->marks, row, k,
                  predicate_apply(env, tested[row][k], aw_index(strip, row, k)));
    marks_seal(&first->marks);
    first->count = marks_count(lanes, &first->marks);
#if PARTITION_HAS_MIDDLE
    AW_EACH_HELD(strip, row, k)
        marks_set(&middle->marks, row, k,
                  !marks_has(&first->marks, row, k) &&
                      second_apply(env, tested[row][k], aw_index(strip, row, k)));
    marks_seal(&middle->marks);
    middle->count = marks_count(lanes, &middle->marks);
#endif
}

/* Scatters the strip into `sorted`: the first part, then the middle, then the rest. */
AW_INLINE void partition_sort(local aw_lanes *lanes, aw_strip strip, in_t items[AW_ROWS][AW_PACKET],
                              const partition_part *first, const partition_part *middle,
                              local aw_staged_item *sorted)
{
    uint first_ranks[AW_ROWS], middle_ranks[AW_ROWS] = {0};
    marks_rank(lanes, &first->marks, first_ranks);
#if PARTITION_HAS_MIDDLE
    marks_rank(lanes, &middle->marks, middle_ranks);
#endif
    AW_EACH(row, AW_ROWS) {
        uint firsts = first_ranks[row], middles = middle_ranks[row];
        AW_EACH(k, AW_PACKET) {
            const bool is_first = marks_has(&first->marks, row, k);
            const bool is_middle = PARTITION_HAS_MIDDLE && marks_has(&middle->marks, row, k);
            const uint later =
                is_middle ? middles : middle->count + aw_place(row, k) - firsts - middles;
            if (aw_holds(strip, row, k))
                sorted[is_first ? firsts : first->count + later] = items[row][k];
            firsts += is_first;
            middles += is_middle;
        }
    }
}

AW_INLINE void partition_write_counts(const aw_env *env, carry_t sizes, ulong length)
{
    counts_store(env, 0, PARTITION_FIRSTS(sizes));
    MARKS_CHECK_ROOM(out, env, PARTITION_FIRSTS(sizes));
#if PARTITION_HAS_MIDDLE
    counts_store(env, 1, PARTITION_MIDDLES(sizes));
    MARKS_CHECK_ROOM(middle, env, PARTITION_MIDDLES(sizes));
#endif
    MARKS_CHECK_ROOM(rest, env, length - PARTITION_FIRSTS(sizes) - PARTITION_MIDDLES(sizes));
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local aw_staged_item *const sorted = link->storage->stash.sorted[aw_warp()];
    in_t items[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(in, env, strip, items);
    partition_part first = {{{0}}}, middle = {{{0}}};
    partition_flag(env, &link->storage->lanes, strip, items, &first, &middle);
    const carry_t own = PARTITION_SIZES(first.count, middle.count);
    chain_post(env, link, strip, own);
    if (link->emits)
        partition_sort(&link->storage->lanes, strip, items, &first, &middle, sorted);
    const carry_t before = chain_prefix(env, link).value;
    if (!link->emits)
        return;

    const ulong firsts = PARTITION_FIRSTS(before), middles = PARTITION_MIDDLES(before);
    AW_WRITE_STAGED(out, env, firsts, first.count, sorted);
#if PARTITION_HAS_MIDDLE
    const ulong middle_index = middle_start_load(env, 0) + middles;
    AW_WRITE_STAGED(middle, env, middle_index, middle.count, sorted + first.count);
#endif
    const ulong rest_index = rest_start_load(env, 0) + strip.first - firsts - middles;
    const uint chosen = first.count + middle.count;
    AW_WRITE_STAGED(rest, env, rest_index, strip.count - chosen, sorted + chosen);
    if (chain_closes(link))
        partition_write_counts(env, before + own, link->length);
}
