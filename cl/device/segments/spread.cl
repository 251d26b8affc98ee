/* Load-balanced expansion: computes each item of each segment from the segment's number and the
 * item's rank in it. Packets are one item, and the type `spread_index` can hold the sum of any two
 * indices.
 *
 * The including file defines the types `spread_piece` and `spread_loaded`, and then the four
 * functions below. A piece is what an item needs to know of its segment: one lane finds it, and
 * shares it through local memory.
 *
 * Slots: in, out, item_count, most (the largest sum of lengths that is valid), the fault sites
 * bad_length and truncated, and those of spread_sums.cl.
 */
#pragma once

#include "spread_sums.cl"

/* The offsets for load_balance.cl. They come from spread_items_before(), so they cannot be bad. */
AW_INLINE ulong offsets_load(const aw_env *env, ulong segment);
#define bad_offsets_load(env, i) 0

#include <anywarp/device/engine/load_balance.cl>
#include <anywarp/warp/merge_path.cl>

AW_INLINE spread_piece spread_piece_of(const aw_env *env, balance_index segment,
                                       balance_index begin);

AW_INLINE void spread_read(const aw_env *env, spread_piece piece, balance_index item,
                           spread_loaded *loaded);
AW_INLINE void spread_write(const aw_env *env, spread_piece piece, balance_index item,
                            spread_loaded loaded);

/* One warp's. A segment's piece is stored at the place of its first item in the strip, and that
 * place's bit is set in `marks`. */
typedef struct spread_storage {
    spread_piece pieces[AW_STRIP_ITEMS];
    uint marks[AW_LANES];
} spread_storage;

typedef struct spread_group_storage {
    spread_storage of_warp[AW_WARPS];
    extent_block_storage lengths;
    aw_lanes lanes;
} spread_group_storage;

/* Stores the piece of each segment that has items in `strip`, a segment a lane, and advances
 * `chunk` past the segments that end there. */
AW_INLINE void spread_put_pieces(const aw_env *env, local aw_lanes *lanes,
                                 local spread_storage *storage, balance_chunk *chunk,
                                 balance_strip strip)
{
    const balance_index last =
        min(chunk->end_segment, (balance_index)segment_count_load(env, 0) - 1);
    for (uint passed = AW_LANES; passed == AW_LANES; chunk->segment += passed) {
        const balance_index asked = chunk->segment + aw_lane(), segment = min(asked, last);
        const balance_index begin = balance_offset(env, segment),
                            end = balance_offset(env, segment + 1UL);
        const spread_piece piece = spread_piece_of(env, segment, begin);
        const balance_index first = max(begin, strip.first + strip.begin);
        if (asked <= last && first < min(end, chunk->item)) {
            storage->pieces[first - strip.first] = piece;
            balance_mark(storage->marks, first - strip.first);
        }
        passed = aw_count_lanes(aw_ballot(lanes, asked < chunk->end_segment && end <= chunk->item));
    }
}

/* Gives each of this lane's items the piece of the last mark up to it, and clears the marks. */
AW_INLINE void spread_get_pieces(local aw_lanes *lanes, local spread_storage *storage,
                                 balance_strip strip, spread_piece pieces[AW_ROWS])
{
    const uint marks = storage->marks[aw_lane()];
    storage->marks[aw_lane()] = 0;
    uint latest = strip.begin;
    AW_EACH(row, AW_ROWS) {
        const aw_mask marked = aw_ballot(lanes, marks & balance_bit(row, 0));
        const aw_mask nearer = marked & AW_ALL_LANES >> (AW_LANES - 1 - aw_lane());
        const uint place = nearer ? row * AW_LANES + aw_last_lane(nearer) : latest;
        pieces[row] = storage->pieces[place];
        latest = aw_shuffle(lanes, place, AW_LANES - 1);
    }
}

/* Places outside the chunk are clamped into it and loaded anyway, which is cheaper than a branch.
 * Only the stores are guarded. */
AW_INLINE void spread_strip(const aw_env *env, balance_strip strip,
                            const spread_piece pieces[AW_ROWS])
{
    union {
        char zeros[AW_ROWS * sizeof(spread_loaded)];
        spread_loaded items[AW_ROWS];
    } loaded = {{0}};
    AW_EACH(row, AW_ROWS) {
        const uint place = clamp(aw_place(row, 0), strip.begin, strip.end - 1);
        spread_read(env, pieces[row], strip.first + place, &loaded.items[row]);
    }
    AW_EACH(row, AW_ROWS)
        if (balance_holds(strip, row, 0))
            spread_write(env, pieces[row], strip.first + aw_place(row, 0), loaded.items[row]);
}

/* The first length that takes the sum past `most`. */
AW_INLINE ulong spread_first_excess(const aw_env *env)
{
    ulong first = 0;
    AW_BISECT(ulong, first, segment_count_load(env, 0), k,
              spread_sum_before(env, k + 1) <= most_load(env, 0));
    return first;
}

AW_INLINE void spread_report(const aw_env *env)
{
    const ulong total = spread_total(env);
    if (total > most_load(env, 0))
        aw_fault_in(env, bad_length_load(env, 0), spread_first_excess(env));
    else if (total > room_load(env, 0))
        aw_fault_against(env, truncated_load(env, 0), total, room_load(env, 0));
}

AW_INLINE void spread_chunk(const aw_env *env, local spread_group_storage *group)
{
    local aw_lanes *const lanes = &group->lanes;
    local spread_storage *const storage = &group->of_warp[aw_warp()];
    storage->marks[aw_lane()] = 0;
    spread_add_lengths(env, lanes, &group->lengths);
    if (get_global_id(0) == 0)
        spread_report(env);
    balance_chunk chunk = balance_search(env, lanes, balance_warps_path(env), balance_own_number());
    while (chunk.item < chunk.end_item) {
        const balance_strip strip = balance_take_strip(&chunk);
        aw_warp_sync(); /* Clearing marks and reading pieces come before this strip's writes. */
        spread_put_pieces(env, lanes, storage, &chunk, strip);
        aw_warp_sync(); /* All lanes write their pieces and marks before any lane reads them. */
        spread_piece pieces[AW_ROWS];
        spread_get_pieces(lanes, storage, strip, pieces);
        if (AW_NATIVE_LANES && balance_is_whole(strip))
            spread_strip(env, (balance_strip){strip.first, 0, AW_STRIP_ITEMS}, pieces);
        else
            spread_strip(env, strip, pieces);
    }
}
