/* Set operations. Slots: those of sides.cl, which hold keys; a_pairs and out, which may have values
 * too; b_pairs if SET_KEEPS_B; count; and truncated (a fault site).
 *
 * Each work-item traces its share of the merge without moving anything: two bit masks record which
 * sides each step took from. SET_KEEPS_A, SET_KEEPS_B and SET_KEEPS_BOTH say which steps yield an
 * item. The warp then lists those items' places in the window, and copies them from the inputs. */
#include "sides.cl"

#define SET_WORD_BITS 32
#define SET_WORDS AW_DIVIDE_UP(AW_ROWS, SET_WORD_BITS)
#define SET_STRIDE                                                                \
    (SET_STAGES_KEYS ? (uint)sizeof(merge_entry) : 1) /* Staged places are bytes. \
                                                       */
#define SET_LOADS_IN_FLIGHT (sizeof(out_t) <= 16 ? 8 : 1)

/* Fully unrolled, the loop would keep every step's predicates in registers. */
#if AW_IS_CPU || !SET_STAGES_KEYS
#define SET_UNROLL_STEPS AW_ROLLED
#else
#define SET_UNROLL_STEPS _Pragma("unroll 4")
#endif

#define in_length merge_length
#define carry_op(env, a, b) ((a) + (b))

typedef union chain_stash {
    struct {
        /* A window may have one entry more than a tile, and a trace reads one past it. */
        merge_entry stage[SET_STAGES_KEYS ? AW_TILE_ITEMS + 2 : 1];
        aw_merge_checks checks;
        merge_own_cuts own_cuts;
    } merging;
    ushort places[AW_WARPS][AW_STRIP_ITEMS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>

#define AW_NAME place
#define AW_TYPE uint
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/warp.cl>

typedef struct set_trace {
    merge_cut start;
    uint took_a[SET_WORDS], took_b[SET_WORDS];
} set_trace;

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some(0);
}

/* How far a trace has come in one run. */
typedef struct set_side {
    uint place, end;
    merge_entry head;
} set_side;

/* The stage may be read one entry past a run, and the inputs may not. */
AW_INLINE void set_fetch(const aw_env *env, merge_run run, set_side *side)
{
    if (SET_STAGES_KEYS)
        side->head = *(local const merge_entry *)((local const char *)run.stage + side->place);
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

/* A step that takes a pair may overshoot the share by one entry, just as the next cut does. */
AW_INLINE void set_trace_share(const aw_env *env, merge_window window, set_trace *trace)
{
    const uint diagonal = min(aw_local_id() * AW_ROWS, (uint)(window.a.count + window.b.count));
    trace->start = merge_cut_window(env, window, diagonal);
    set_side a = set_side_at(env, window.a, trace->start.a);
    set_side b = set_side_at(env, window.b, trace->start.b);
    const uint share = diagonal + AW_ROWS - (uint)(trace->start.a + trace->start.b);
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
        trace->took_a[word] = took_a;
        trace->took_b[word] = took_b;
    }
}

/* A mask of the steps of `word` that lie before `end`, if each takes one entry, from `diagonal` on.
 */
AW_INLINE uint set_steps_before(uint diagonal, uint word, uint end)
{
    const uint steps = sub_sat(min(end, diagonal + AW_ROWS), diagonal + word * SET_WORD_BITS);
    return steps < SET_WORD_BITS ? (1U << steps) - 1 : UINT_MAX;
}

/* A cut is identified by a - b, since a + b may be one past the diagonal. */
AW_INLINE void set_check_traces(local aw_merge_checks *checks, const set_trace *trace)
{
    const uint start = trace->start.a - trace->start.b;
    uint end = start;
    AW_EACH(word, SET_WORDS)
        end += popcount(trace->took_a[word]) - popcount(trace->took_b[word]);
    aw_note_share_start(checks, start);
    aw_group_sync(); /* Every start is noted. */
    aw_report_merge(checks->failures,
                    aw_misses_next_share(checks, aw_local_id() + 1 < AW_GROUP_SIZE, end));
    aw_group_sync(); /* Every share is checked. */
}

/* After a failed check: the trace that takes all of `a` and then all of `b`. */
AW_INLINE void set_trace_unmerged(merge_window window, set_trace *trace)
{
    const uint diagonal = aw_local_id() * AW_ROWS, a_count = window.a.count;
    trace->start = (merge_cut){min(diagonal, a_count), sub_sat(diagonal, a_count)};
    AW_EACH(word, SET_WORDS) {
        trace->took_a[word] = set_steps_before(diagonal, word, a_count);
        trace->took_b[word] =
            set_steps_before(diagonal, word, a_count + window.b.count) & ~trace->took_a[word];
    }
}

AW_INLINE uint set_yielding_steps(const set_trace *trace, uint word)
{
    const uint a = trace->took_a[word], b = trace->took_b[word];
    return (SET_KEEPS_A ? a & ~b : 0) | (SET_KEEPS_B ? b & ~a : 0) | (SET_KEEPS_BOTH ? a & b : 0);
}

/* Lists the places of the items that the trace yields. Those of `b` follow those of `a`. */
AW_INLINE void set_list_places(const set_trace *trace, uint a_count, local ushort *places)
{
    uint a = trace->start.a, b = a_count + trace->start.b;
    AW_EACH(word, SET_WORDS) {
        const uint took_a = trace->took_a[word], took_b = trace->took_b[word];
        for (uint steps = set_yielding_steps(trace, word); steps; steps &= steps - 1) {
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
        /* Past the end, reading the last item again is cheaper than a branch. */
        AW_EACH(k, SET_LOADS_IN_FLIGHT)
            items[k] = set_item_at(env, window, places[min(i + k * AW_LANES, count - 1)]);
        AW_EACH(k, SET_LOADS_IN_FLIGHT)
            if (i + k * AW_LANES < count)
                out_store(env, first + i + k * AW_LANES, items[k]);
    }
}

/* Starts the tile's checks, and returns its window where the traces are to read it. */
AW_INLINE merge_window set_open_window(const aw_env *env, local chain_stash *stash, merge_cuts cuts,
                                       merge_index tile, merge_window window)
{
    local aw_merge_checks *const checks = &stash->merging.checks;
    if (SET_STAGES_KEYS)
        return merge_stage_window(env, stash->merging.stage, checks, cuts, tile, window);
    merge_clear_verdict(checks);
    const uint failure = merge_check_spans(env, cuts, tile, cuts.tiles);
    aw_group_sync(); /* The verdict is cleared. */
    aw_report_merge(checks->failures, failure);
    return window;
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local chain_stash *const stash = &link->storage->stash;
    local aw_merge_checks *const checks = &stash->merging.checks;
    const merge_cuts cuts =
        merge_cuts_for(env, &link->storage->lanes, &stash->merging.own_cuts, link->tile);
    merge_window window = merge_window_of(env, cuts, link->tile, 0);
    set_trace trace;
    set_trace_share(env, set_open_window(env, stash, cuts, link->tile, window), &trace);
    set_check_traces(checks, &trace);
    if (merge_verdict(checks)) {
        window = merge_window_of(env, cuts, link->tile, merge_verdict(checks) - 1);
        set_trace_unmerged(window, &trace);
    }
    uint own = 0;
    AW_EACH(word, SET_WORDS)
        own += popcount(set_yielding_steps(&trace, word));
    const uint inclusive = place_warp_inclusive_scan(&link->storage->lanes, own, AW_LANES);
    const uint count = aw_shuffle(&link->storage->lanes, inclusive, AW_LANES - 1);

    chain_post(env, link, strip, count); /* Its barrier also frees the stage for the places. */
    local ushort *const places = stash->places[aw_warp()];
    if (link->emits)
        set_list_places(&trace, window.a.count, places + inclusive - own);
    const ulong first = chain_prefix(env, link).value, room = out_length(env);
    if (link->emits)
        set_copy_items(env, window, places, first, aw_items_from(first, room, count));
    if (link->emits && chain_closes(link)) {
        count_store(env, 0, first + count);
        if (first + count > room)
            aw_fault_against(env, truncated_load(env, 0), first + count, room);
    }
    aw_group_sync(); /* The places have been read, so the next tile may be staged. */
}
