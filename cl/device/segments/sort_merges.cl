/* A segmented sort that merges the long segments. Slots: share_count, and those of sort_short.cl,
 * whose stretches are tiles here.
 *
 * Once the short segments are sorted and the long ones listed, round 0 sorts each stretch. Each
 * later round merges pairs of runs, a stretch of the result at a time. Runs go to and fro between
 * two spare copies of the entries, which follow the list in its buffer, and a segment's last round
 * writes the output.
 *
 * If SORT_HAS_PHASES all of that is one launch, which takes only the rounds that the data needs.
 * Otherwise each round that the capacity allows is a launch.
 */
#include "sort_short.cl"

AW_INLINE void sort_stretch_alone(const aw_env *env, local sort_storage *storage, sort_batch batch,
                                  global radix_entry *to)
{
    sort_lone_batch(env, storage, batch);
    AW_EACH(row, SORT_STRIPED_ROWS)
        if (aw_holds_striped(row, batch.items))
            to[aw_striped_index(batch.first_item, row)] =
                sort_entry_in(env, &storage->runs, batch, row);
}

/* A stretch of a merge: `a_count` entries from `a` on, and the rest from `b` on. */
typedef struct sort_sources {
    global const radix_entry *a, *b;
    uint a_count;
} sort_sources;

AW_INLINE radix_entry sort_merged_entry(sort_sources from, uint place)
{
    return *(place < from.a_count ? from.a + place : from.b + (place - from.a_count));
}

/* The sources of `count` entries from place `skipped` on in the merge of two runs. They lie end to
 * end at `runs`, and are `length` long together. The first has at most `width`. */
AW_INLINE sort_sources sort_find_sources(const aw_env *env, local sort_storage *storage,
                                         global const radix_entry *runs, sort_index width,
                                         sort_index length, sort_index skipped, uint count)
{
    const sort_index a_length = min(width, length);
    global const radix_entry *const b = runs + a_length;
    /* A warp finds each cut, with a probe a lane, so that it waits for memory only a few times. */
    for (uint done = 0; done < 2; done += AW_WARPS) {
        const uint end = done + aw_warp();
        const sort_index diagonal = end < 2 ? skipped + end * count : 0;
        sort_index low = diagonal - min(diagonal, length - a_length),
                   high = min(diagonal, a_length);
        for (sort_index left = length - a_length; left > 0; left /= AW_LANES + 1) {
            const sort_index stride = (high - low) / (AW_LANES + 1) + 1;
            const sort_index i = low + (aw_lane() + 1) * stride - 1;
            const bool a_goes_first = i < high && sort_bits_of(env, runs[i].key) <=
                                                      sort_bits_of(env, b[diagonal - 1 - i].key);
            low += aw_count_lanes(aw_ballot(&storage->lanes, a_goes_first)) * stride;
            high = min(high, low + stride - 1);
        }
        if (end < 2 && aw_lane() == 0)
            storage->cuts[end] = low;
    }
    aw_group_sync(); /* Both cuts are there. */
    /* Segments that overlap spoil each other's runs, so the cuts may be out of step. */
    const sort_index from_a = storage->cuts[0];
    return (sort_sources){runs + from_a, b + (skipped - from_a),
                          aw_items_from(from_a, storage->cuts[1], count)};
}

/* Leaves the merge of `count` entries in the storage. */
AW_INLINE void sort_merge_sources(const aw_env *env, local sort_storage *storage, sort_sources from,
                                  uint count)
{
    keys_t keys[SORT_STRIPED_ROWS];
    AW_EACH(row, SORT_STRIPED_ROWS)
        keys[row] = sort_merged_entry(from, min(aw_striped_place(row), count - 1)).key;
    sort_stage_batch(env, &storage->runs, keys);
    runs_worker workers[AW_ROWS];
    aw_merge_task tasks[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        workers[row] = sort_worker_of_stretch(row, count);
        tasks[row] = (aw_merge_task){0, from.a_count, workers[row].end, workers[row].own};
    }
    runs_merge(&storage->runs, workers, tasks);
}

/* Does a round's work on one stretch, if its segment has that round. */
AW_INLINE void sort_round_of_stretch(const aw_env *env, local sort_storage *storage, uint round,
                                     uint stretch, global sort_stretch *list)
{
    const sort_stretch segment = list[stretch];
    const sort_index skipped = (stretch - segment.first_stretch) * AW_TILE_ITEMS;
    const uint count = aw_items_from(skipped, segment.length, AW_TILE_ITEMS);
    const sort_batch batch = {segment.first + skipped, 1, count, count};
    const ulong width = (ulong)AW_TILE_ITEMS << round >> 1;
    const ulong capacity = item_count_load(env, 0);
    global radix_entry *const spare = (global radix_entry *)(list + sort_most_stretches(capacity));
    global radix_entry *const to = spare + round % 2 * capacity;
    if (round == 0) {
        sort_stretch_alone(env, storage, batch, to);
    } else if (width < segment.length) {
        const sort_index before = (stretch - segment.first_stretch) >> round << round;
        const sort_index pair = before * AW_TILE_ITEMS;
        const sort_sources from = sort_find_sources(
            env, storage, spare + (round - 1) % 2 * capacity + segment.first + pair, width,
            min(2 * width, segment.length - pair), skipped - pair, count);
        sort_merge_sources(env, storage, from, count);
        radix_entry entries[SORT_STRIPED_ROWS] = {{0}};
        AW_EACH(row, SORT_STRIPED_ROWS)
#if RUNS_KEEP_PLACES
            if (aw_holds_striped(row, count))
                entries[row] =
                    sort_merged_entry(from, runs_place_in(&storage->runs, runs_striped_cell(row)));
#else
            entries[row] = sort_entry_in(env, &storage->runs, batch, row);
#endif
        AW_EACH(row, SORT_STRIPED_ROWS)
            if (aw_holds_striped(row, count)) {
                const ulong index = aw_striped_index(batch.first_item, row);
                if (2 * width < segment.length)
                    to[index] = entries[row];
                else
                    radix_store(env, index, entries[row]);
            }
    }
}

AW_INLINE uint sort_stretch_count(global const sort_list_header *header)
{
    return header->has_bad_offsets ? 0 : header->stretches;
}

#if SORT_HAS_PHASES
#include <anywarp/device/engine/phases.cl>

typedef struct sort_state {
    phase_state phases;
    sort_list_header header;
} sort_state;

AW_KERNEL void sort_in_phases(AW_BINDINGS, global sort_stretch *list, global sort_state *state)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_storage storage;
    local uint ticket;
    const uint shares = share_count_load(env, 0);
    const sort_shares all = sort_divide(env, shares);
    uint task = phase_first_task(&state->phases, &ticket);
    for (; task < shares; task = phase_next_task(&state->phases, &ticket)) {
        const sort_share share = sort_find_share(env, &storage, all, task);
#if SORT_BY_SEGMENTS
        /* A short segment is nothing to wait for. Spare shares keep others here for the long. */
        const bool leaves =
            task < segment_count_load(env, 0) && share.end - share.begin <= AW_TILE_ITEMS;
#else
        const bool leaves = false;
#endif
        if (leaves)
            phase_leave_ahead(&state->phases);
        sort_own_share(env, &storage, share, &state->header, list);
        if (leaves)
            return;
    }
    phase_await(&state->phases, shares);

    const uint stretches = sort_stretch_count(&state->header);
    const uint rounds = 1 + (32 - clz(state->header.most_stretches - 1));
    const uint tasks = shares + stretches * rounds;
    for (; task < tasks; task = phase_next_task(&state->phases, &ticket)) {
        const uint round = (task - shares) / stretches;
        phase_await(&state->phases, shares + round * stretches);
        sort_round_of_stretch(env, &storage, round, (task - shares) % stretches, list);
    }
    if (phase_leave(&state->phases))
        state->header = (sort_list_header){0};
}
#else
AW_KERNEL void sort_round(AW_BINDINGS, global sort_stretch *list,
                          global const sort_list_header *header, uint round)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_storage storage;
    if (get_group_id(0) < sort_stretch_count(header))
        sort_round_of_stretch(env, &storage, round, get_group_id(0), list);
}
#endif
