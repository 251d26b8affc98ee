/* The load-balanced search. Slots: offsets, segment_count, item_count, bad_offsets (a fault site).
 *
 * Items and the ends of segments are merged into one sequence of steps, and the merge path cuts
 * that into equal chunks (Merrill and Garland, 2016). A warp searches once for its chunk. It then
 * takes the items in aligned strips, and with each strip the ends that lie in it.
 *
 * Offsets are not trusted. Whatever they hold, the chunks divide the items and the segments among
 * them evenly, with no overlap. Every segment is in one chunk, whose owner checks it.
 */
#pragma once

#include "tile.cl"

typedef struct balance_path {
    balance_index segments;
    balance_index first_item, items;
    balance_index chunk_steps;
} balance_path;

/* Where two chunks meet: in `segment`, whose mended offset is `offset`; see balance_descend(). */
typedef struct balance_cut {
    balance_index segment, offset;
} balance_cut;

typedef struct balance_cuts {
    balance_cut first, last;
} balance_cuts;

/* What is left of a chunk: the segments that end in it, and its items. */
typedef struct balance_chunk {
    balance_index segment, end_segment;
    balance_index item, end_item;
} balance_chunk;

/* A strip of tile.cl, of which the chunk has the places from `begin` up to `end`. */
typedef struct balance_strip {
    balance_index first;
    uint begin, end;
} balance_strip;

AW_INLINE void balance_complain(const aw_env *env, ulong segment)
{
    aw_fault_in(env, bad_offsets_load(env, 0), segment);
}

/* An offset that is negative or past the items reads as the item count + 1. */
AW_INLINE balance_index balance_offset(const aw_env *env, ulong segment)
{
    const balance_index offset = min(offsets_load(env, segment), (ulong) ~(balance_index)0);
    return min(offset, (balance_index)item_count_load(env, 0) + 1);
}

AW_INLINE balance_path balance_path_of(const aw_env *env, uint chunks)
{
    const balance_index segments = segment_count_load(env, 0), limit = item_count_load(env, 0);
    const balance_index first = segments ? balance_offset(env, 0) : 0;
    const balance_index last = segments ? balance_offset(env, segments) : 0;
    if (last > limit && get_global_id(0) == 0)
        aw_fault_against(env, bad_offsets_load(env, 0), offsets_load(env, segments), limit);
    const balance_index items = sub_sat(min(last, limit), first);
    const balance_index steps = AW_DIVIDE_UP(segments + items, chunks);
    return (balance_path){segments, min(first, limit), items,
                          max(steps, (balance_index)AW_STRIP_ITEMS)};
}

/* The steps before chunk `number`. */
AW_INLINE balance_index balance_steps_before(balance_path path, uint number)
{
    return min((ulong)number * path.chunk_steps, (ulong)(path.segments + path.items));
}

/* Chunk `number`, given how many segments end before it and before the next. */
AW_INLINE balance_chunk balance_chunk_between(balance_path path, uint number, balance_index segment,
                                              balance_index end_segment)
{
    return (balance_chunk){segment, end_segment,
                           path.first_item + balance_steps_before(path, number) - segment,
                           path.first_item + balance_steps_before(path, number + 1) - end_segment};
}

AW_INLINE balance_index balance_shuffle(local aw_lanes *lanes, ulong index, uint lane)
{
    const uint high = sizeof(balance_index) > 4 ? aw_shuffle(lanes, index >> 32, lane) : 0;
    return upsample(high, aw_shuffle(lanes, index, lane));
}

/* Descends one level of the search for the cut before chunk `number`, from the node between
 * `range`'s cuts. Each lane has read the `offset` of one `segment` in it, and those are `stride`
 * apart.
 *
 * Offsets are mended on the way: each is clamped to its node, and if they fall, all take the node's
 * first. So every search sees one rising sequence, which is the offsets if those are good. */
AW_INLINE void balance_descend(local aw_lanes *lanes, balance_cuts *range, balance_cut probe,
                               balance_index stride, balance_path path, uint number)
{
    const balance_cut low = range->first, high = range->last;
    const bool exists = probe.segment < high.segment;
    balance_index offset = exists ? clamp(probe.offset, low.offset, high.offset) : high.offset;
    if (aw_ballot(lanes, balance_shuffle(lanes, offset, sub_sat(aw_lane(), 1U)) > offset) && exists)
        offset = low.offset;
    const bool passes =
        offset + probe.segment <= path.first_item + balance_steps_before(path, number);
    const uint passed = aw_count_lanes(aw_ballot(lanes, exists && passes));
    const balance_cut before = {low.segment + passed * stride,
                                balance_shuffle(lanes, offset, (passed - 1) % AW_LANES)};
    const balance_cut after = {min(before.segment + stride, high.segment),
                               balance_shuffle(lanes, offset, passed % AW_LANES)};
    if (passed > 0)
        range->first = before;
    if (passed < AW_LANES)
        range->last = after;
}

/* The cuts before chunk `number` and before the next. An end goes before the item at its offset.
 * The search waits for memory, so the whole warp makes it, and for both cuts at once. */
AW_INLINE balance_cuts balance_find_cuts(const aw_env *env, local aw_lanes *lanes,
                                         balance_path path, uint number)
{
    const balance_cuts all = {{0, path.first_item},
                              {path.segments + 1, path.first_item + path.items}};
    balance_cuts ranges[2] = {all, all};
    for (balance_index stride = all.last.segment; stride > 1;) {
        stride = AW_DIVIDE_UP(stride, AW_LANES + 1);
        balance_cut probes[2];
        AW_EACH(k, 2) {
            probes[k].segment = ranges[k].first.segment + (aw_lane() + 1) * stride;
            probes[k].offset =
                balance_offset(env, min(probes[k].segment, ranges[k].last.segment - 1));
        }
        AW_EACH(k, 2)
            balance_descend(lanes, &ranges[k], probes[k], stride, path, number + k);
    }
    return (balance_cuts){ranges[0].first, ranges[1].first};
}

AW_INLINE balance_chunk balance_search(const aw_env *env, local aw_lanes *lanes, balance_path path,
                                       uint number)
{
    const balance_cuts cuts = balance_find_cuts(env, lanes, path, number);
    return balance_chunk_between(path, number, cuts.first.segment, cuts.last.segment);
}

AW_INLINE uint balance_own_number(void)
{
    return get_group_id(0) * AW_WARPS + aw_warp();
}

/* The path, for kernels in which each warp has a chunk. */
AW_INLINE balance_path balance_warps_path(const aw_env *env)
{
    return balance_path_of(env, get_num_groups(0) * AW_WARPS);
}

/* Saves this warp's chunk in `cuts`, for balance_recall() in a later kernel. */
AW_INLINE void balance_note(balance_chunk chunk, global balance_index *cuts)
{
    if (aw_lane() == 0) {
        cuts[2 * balance_own_number()] = chunk.segment;
        cuts[2 * balance_own_number() + 1] = chunk.end_segment;
    }
}

AW_INLINE balance_chunk balance_recall(balance_path path, global const balance_index *cuts)
{
    const uint number = balance_own_number();
    return balance_chunk_between(path, number, cuts[2 * number], cuts[2 * number + 1]);
}

/* How many chunks before chunk `number`, which starts at `item` of `segment`, hold items of that.
 */
AW_INLINE uint balance_chunks_spanned(const aw_env *env, balance_path path, uint number,
                                      balance_index segment, balance_index item)
{
    const balance_index begin = segment < path.segments ? balance_offset(env, segment) : item;
    const balance_index first = (sub_sat(begin, path.first_item) + segment) / path.chunk_steps;
    return begin < item ? number - (uint)first : 0;
}

/* Takes the chunk's next strip. A chunk with no items has an empty one, as segments may end in it.
 */
AW_INLINE balance_strip balance_take_strip(balance_chunk *chunk)
{
    const uint begin = chunk->item % AW_ROW_ITEMS;
    const balance_index first = chunk->item - begin;
    const uint end = min(chunk->end_item - first, (balance_index)AW_STRIP_ITEMS);
    chunk->item = first + end;
    return (balance_strip){first, begin, end};
}

AW_INLINE bool balance_is_whole(balance_strip strip)
{
    return strip.end - strip.begin == AW_STRIP_ITEMS;
}

AW_INLINE bool balance_holds(balance_strip strip, uint row, uint k)
{
    return aw_place(row, k) - strip.begin < strip.end - strip.begin;
}

AW_INLINE ulong balance_index_of(balance_strip strip, uint row, uint k)
{
    return (ulong)strip.first + aw_lane() * AW_PACKET + (row * AW_ROW_ITEMS + k);
}

/* Each lane has a word of marks, with this bit for each item that it holds. */
AW_INLINE uint balance_bit(uint row, uint k)
{
    return 1U << (row * AW_PACKET + k);
}

AW_INLINE void balance_mark(local uint *marks, uint place)
{
    local uint *const word = marks + place / AW_PACKET % AW_LANES;
    const uint bit = balance_bit(place / AW_ROW_ITEMS, place % AW_PACKET);
    if (AW_LANES == 1)
        *word |= bit;
    else
        atomic_or(word, bit);
}

/* Moves the chunk past the segments that end before some item of the strip just taken, or after
 * the last strip, past all that are left. Marks the item after each end, and checks the offsets. */
AW_INLINE void balance_pass_ends(const aw_env *env, local aw_lanes *lanes, balance_chunk *chunk,
                                 balance_strip strip, local uint *marks)
{
    balance_index after_bad = 0;
    for (uint passed = AW_LANES; passed == AW_LANES; chunk->segment += passed) {
        const balance_index segment = chunk->segment + aw_lane();
        const bool exists = segment < chunk->end_segment;
        const balance_index begin = exists ? balance_offset(env, segment) : 0;
        const balance_index end = exists ? balance_offset(env, segment + 1UL) : 0;
        after_bad = begin > end ? segment + 1 : after_bad;
        if (begin < end && end - strip.first < strip.end)
            balance_mark(marks, end - strip.first);
        const bool passes = exists && (end < chunk->item || chunk->item == chunk->end_item);
        passed = aw_count_lanes(aw_ballot(lanes, passes));
    }
    if (after_bad)
        balance_complain(env, after_bad - 1);
}

/* clang-format off */

/* Between a range slot and `items[AW_ROWS][AW_PACKET]`. Items that the chunk lacks are left alone. */
#define BALANCE_MOVE_STRIP(strip, move_packet, move_item) \
    if (balance_is_whole(strip)) { \
        AW_EACH(row, AW_ROWS) move_packet; \
    } else { \
        AW_EACH(row, AW_ROWS) AW_EACH(k, AW_PACKET) if (balance_holds(strip, row, k)) move_item; \
    }
#define BALANCE_LOAD_STRIP(slot, env, strip, items) \
    BALANCE_MOVE_STRIP(strip, slot##_load_packet(env, balance_index_of(strip, row, 0), items[row]), \
                    items[row][k] = slot##_load(env, balance_index_of(strip, row, k)))
#define BALANCE_STORE_STRIP(slot, env, strip, items) \
    BALANCE_MOVE_STRIP(strip, slot##_store_packet(env, balance_index_of(strip, row, 0), items[row]), \
                    slot##_store(env, balance_index_of(strip, row, k), items[row][k]))

/* clang-format on */
