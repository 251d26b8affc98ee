/* Set operations. Slots: those of sides.cl, which hold keys; a_pairs and out, which may have values
 * too; b_pairs if SET_KEEPS_B; count; and truncated (a fault site).
 *
 * A work-item walks its share of the merge, and notes in two bit masks which sides each step took
 * from. SET_KEEPS_A, SET_KEEPS_B and SET_KEEPS_BOTH say which steps yield an item. The warp then
 * lists those items' places in the window, and copies them straight from the inputs. */
#include "sides.cl"

#define SET_WORD_BITS 32
#define SET_WORDS AW_DIVIDE_UP(AW_ROWS, SET_WORD_BITS)
#define SET_STRIDE (SET_STAGES_KEYS ? (uint)sizeof(merge_entry) : 1) /* Of a side's places. */
#define SET_LOADS_IN_FLIGHT (sizeof(out_t) <= 16 ? 8 : 1)

/* Fully unrolled, a walk would hoard its predicates. */
#if AW_IS_CPU || !SET_STAGES_KEYS
#define SET_UNROLL_STEPS AW_ROLLED
#else
#define SET_UNROLL_STEPS _Pragma("unroll 4")
#endif

#define in_length merge_length
#define carry_op(env, a, b) ((a) + (b))

typedef union chain_stash {
    struct {
        merge_entry stage[SET_STAGES_KEYS ? MERGE_STAGE_ITEMS + 1 : 1];
        merge_checks checks;
    } walks;
    ushort places[AW_WARPS][AW_STRIP_ITEMS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>

#define AW_NAME place
#define AW_TYPE uint
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/warp.cl>

typedef struct set_walk {
    merge_cut start;
    uint took_a[SET_WORDS], took_b[SET_WORDS];
} set_walk;

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some(0);
}

/* One side of a walk. */
typedef struct set_side {
    uint place, end;
    merge_entry head;
} set_side;

/* The stage may be read one entry past a run, and the inputs may not. */
AW_INLINE void set_fetch(const aw_env *env, merge_run run, set_side *side)
{
    if (SET_STAGES_KEYS)
        side->head = merge_at_byte(run.stage, side->place);
    else if (side->place < side->end)
        side->head = merge_at(env, run, side->place);
}

AW_INLINE set_side set_side_at(const aw_env *env, merge_run run, uint taken)
{
    const uint first = SET_STAGES_KEYS ? run.first : 0;
    set_side side = {(first + taken) * SET_STRIDE, (first + (uint)run.count) * SET_STRIDE};
    set_fetch(env, run, &side);
    return side;
}

/* A step that takes two partners may overshoot the share by one, just as the next cut does. */
AW_INLINE void set_take_walk(const aw_env *env, merge_window window, set_walk *walk)
{
    const uint rank = min(aw_local_id() * AW_ROWS, (uint)(window.a.count + window.b.count));
    walk->start = merge_cut_window(env, window, rank);
    set_side a = set_side_at(env, window.a, walk->start.a);
    set_side b = set_side_at(env, window.b, walk->start.b);
    const uint share = rank + AW_ROWS - (uint)(walk->start.a + walk->start.b);
    const uint stop = a.place + b.place + share * SET_STRIDE;
    AW_EACH(word, SET_WORDS) {
        const uint steps = min(AW_ROWS - word * SET_WORD_BITS, (uint)SET_WORD_BITS);
        uint took_a = 0, took_b = 0;
        SET_UNROLL_STEPS
        for (uint k = 0, bit = 1; k < steps; k++, bit *= 2) {
            const bool goes_on = a.place + b.place < stop;
            const bool has_a = goes_on & (a.place < a.end), has_b = goes_on & (b.place < b.end);
            const bool has_both = has_a & has_b;
            const bool takes_a = has_a & !(has_both && merge_precedes(env, b.head, a.head));
            const bool b_waits =
                MERGE_PAIRS_EQUALS ? has_both && merge_precedes(env, a.head, b.head) : takes_a;
            if (takes_a) {
                took_a |= bit;
                a.place += SET_STRIDE;
                set_fetch(env, window.a, &a);
            }
            if (has_b & !b_waits) {
                took_b |= bit;
                b.place += SET_STRIDE;
                set_fetch(env, window.b, &b);
            }
        }
        walk->took_a[word] = took_a;
        walk->took_b[word] = took_b;
    }
}

/* The steps of a `word` that come before `end`, in a walk from `rank` that takes one entry a step.
 */
AW_INLINE uint set_steps_before(uint rank, uint word, uint end)
{
    const uint steps = sub_sat(min(end, rank + AW_ROWS), rank + word * SET_WORD_BITS);
    return steps < SET_WORD_BITS ? (1U << steps) - 1 : UINT_MAX;
}

/* A balanced cut may be one entry late, so cuts are told apart by the difference of their sides. */
AW_INLINE void set_check_walks(local merge_checks *checks, const set_walk *walk)
{
    const uint start = walk->start.a - walk->start.b;
    uint end = start;
    AW_EACH(word, SET_WORDS)
        end += popcount(walk->took_a[word]) - popcount(walk->took_b[word]);
    merge_note_start(checks, start);
    aw_group_sync(); /* Every start is noted. */
    merge_report(checks, merge_seam_is_torn(checks, aw_local_id() + 1 < AW_GROUP_SIZE, end));
    aw_group_sync(); /* Every seam is checked. */
}

/* This work-item's share of a walk through `a` and then `b`. */
AW_INLINE void set_walk_unmerged(merge_window window, set_walk *walk)
{
    const uint rank = aw_local_id() * AW_ROWS, a_count = window.a.count;
    walk->start = (merge_cut){min(rank, a_count), sub_sat(rank, a_count)};
    AW_EACH(word, SET_WORDS) {
        walk->took_a[word] = set_steps_before(rank, word, a_count);
        walk->took_b[word] =
            set_steps_before(rank, word, a_count + window.b.count) & ~walk->took_a[word];
    }
}

AW_INLINE uint set_yielding_steps(const set_walk *walk, uint word)
{
    const uint a = walk->took_a[word], b = walk->took_b[word];
    return (SET_KEEPS_A ? a & ~b : 0) | (SET_KEEPS_B ? b & ~a : 0) | (SET_KEEPS_BOTH ? a & b : 0);
}

/* Places in `b` count on from those in `a`. */
AW_INLINE void set_list_places(const set_walk *walk, uint a_count, local ushort *places)
{
    uint a = walk->start.a, b = a_count + walk->start.b;
    AW_EACH(word, SET_WORDS) {
        const uint took_a = walk->took_a[word], took_b = walk->took_b[word];
        for (uint steps = set_yielding_steps(walk, word); steps; steps &= steps - 1) {
            const uint this_step = steps & -steps, earlier = this_step - 1;
            const bool is_from_a = !SET_KEEPS_B || took_a & this_step;
            *places++ = (is_from_a ? a : b) + popcount((is_from_a ? took_a : took_b) & earlier);
        }
        a += popcount(took_a);
        b += popcount(took_b);
    }
}

AW_INLINE out_t set_item_at(const aw_env *env, merge_window window, uint place)
{
#if SET_KEEPS_B
    if (place >= window.a.count)
        return b_pairs_load(env, window.b.first + (place - window.a.count));
#endif
    return a_pairs_load(env, window.a.first + place);
}

AW_INLINE void set_copy_items(const aw_env *env, merge_window window, local const ushort *places,
                              ulong first, uint count)
{
    AW_ROLLED
    for (uint i = aw_lane(); i < count; i += SET_LOADS_IN_FLIGHT * AW_LANES) {
        out_t items[SET_LOADS_IN_FLIGHT];
        AW_EACH(k, SET_LOADS_IN_FLIGHT)
            if (i + k * AW_LANES < count)
                items[k] = set_item_at(env, window, places[i + k * AW_LANES]);
        AW_EACH(k, SET_LOADS_IN_FLIGHT)
            if (i + k * AW_LANES < count)
                out_store(env, first + i + k * AW_LANES, items[k]);
    }
}

/* Starts the tile's checks, and returns its window where the walks are to read it. */
AW_INLINE merge_window set_open_window(const aw_env *env, local chain_stash *stash,
                                       merge_index tile, merge_window window)
{
    local merge_checks *const checks = &stash->walks.checks;
    if (SET_STAGES_KEYS)
        return merge_stage_window(env, stash->walks.stage, checks, tile, window);
    merge_clear_checks(checks);
    const uint failure = merge_check_tile(env, tile);
    aw_group_sync(); /* The checks are clear. */
    merge_report(checks, failure);
    return window;
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local chain_stash *const stash = &link->storage->stash;
    local merge_checks *const checks = &stash->walks.checks;
    merge_window window = merge_window_of(env, link->tile, 0);
    set_walk walk;
    set_take_walk(env, set_open_window(env, stash, link->tile, window), &walk);
    set_check_walks(checks, &walk);
    if (checks->failure) {
        window = merge_window_of(env, link->tile, checks->failure - 1);
        set_walk_unmerged(window, &walk);
    }
    uint own = 0;
    AW_EACH(word, SET_WORDS)
        own += popcount(set_yielding_steps(&walk, word));
    const uint inclusive = place_warp_inclusive_scan(&link->storage->lanes, own, AW_LANES);
    const uint count = aw_shuffle(&link->storage->lanes, inclusive, AW_LANES - 1);

    chain_post(env, link, strip, count); /* Its barrier also frees the stage for the places. */
    local ushort *const places = stash->places[aw_warp()];
    if (link->emits)
        set_list_places(&walk, window.a.count, places + inclusive - own);
    const ulong first = chain_prefix(env, link).value, room = out_length(env);
    if (link->emits)
        set_copy_items(env, window, places, first, aw_items_from(first, room, count));
    if (link->emits && chain_closes(link)) {
        count_store(env, 0, first + count);
        if (first + count > room)
            aw_fault(env, truncated_load(env, 0));
    }
    aw_group_sync(); /* The places have been read, so the next tile may be staged. */
}
