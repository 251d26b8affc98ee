/* A stable sort of one tile by one digit, into local memory. Packets are one item.
 * Slots: those of entry.cl.
 *
 * Each warp first counts its digits. That tells where its run of each digit starts, early enough to
 * tell later tiles too. Then, row by row, the lanes that share a digit take the run's next places.
 */
#pragma once

#include "entry.cl"

#include <anywarp/block/vote.cl>

/* Each work-item looks after this many consecutive digits, while there are any. */
#define RADIX_SHARE AW_DIVIDE_UP(RADIX_DIGITS, AW_GROUP_SIZE)
#define RADIX_EACH_OWN_DIGIT(k, digit)                                                             \
    for (uint k = 0, digit = aw_local_id() * RADIX_SHARE; k < RADIX_SHARE && digit < RADIX_DIGITS; \
         k++, digit++)

typedef struct radix_storage {
    radix_entry entries[AW_TILE_ITEMS];
    uint runs[AW_WARPS][RADIX_DIGITS]; /* A warp's count of each digit, and then its next place. */
    aw_lanes lanes;
    aw_tally tally;
} radix_storage;

AW_INLINE void radix_load(const aw_env *env, aw_strip strip, radix_entry entries[AW_ROWS])
{
    AW_EACH(row, AW_ROWS) {
        const radix_entry blank = {0};
        entries[row] = blank;
        if (aw_holds(strip, row, 0))
            entries[row] = radix_entry_at(env, aw_index(strip, row, 0));
    }
}

/* Gives the tile's count of each digit that this work-item looks after. */
AW_INLINE void radix_count_tile(local radix_storage *storage, aw_strip strip, radix_field field,
                                const radix_entry entries[AW_ROWS], uint counts[RADIX_SHARE])
{
    local uint *const runs = storage->runs[aw_warp()];
    for (uint i = 0; i < RADIX_DIGITS / AW_LANES; i++)
        runs[i * AW_LANES + aw_lane()] = 0;
    aw_warp_sync(); /* The warp's counters are zero. */
    AW_EACH(row, AW_ROWS)
        if (aw_holds(strip, row, 0))
            aw_local_increment(&runs[radix_digit(entries[row].key, field)]);
    aw_group_sync(); /* Every warp has counted. */
    RADIX_EACH_OWN_DIGIT(k, digit) {
        counts[k] = 0;
        AW_EACH(warp, AW_WARPS)
            counts[k] += storage->runs[warp][digit];
    }
}

/* Turns the warps' counts into places, and gives where each digit starts in the sorted tile. */
AW_INLINE void radix_lay_out_runs(local radix_storage *storage, const uint counts[RADIX_SHARE],
                                  uint starts[RADIX_SHARE])
{
    uint own = 0;
    RADIX_EACH_OWN_DIGIT(k, digit)
        own += counts[k];
    uint place = aw_block_sum_before(&storage->lanes, &storage->tally, own);
    RADIX_EACH_OWN_DIGIT(k, digit) {
        starts[k] = place;
        AW_EACH(warp, AW_WARPS) {
            const uint count = storage->runs[warp][digit];
            storage->runs[warp][digit] = place;
            place += count;
        }
    }
    aw_group_sync(); /* Every run has its place. */
}

AW_INLINE void radix_place_entries(local radix_storage *storage, aw_strip strip, radix_field field,
                                   const radix_entry entries[AW_ROWS])
{
    local uint *const runs = storage->runs[aw_warp()];
    AW_EACH(row, AW_ROWS) {
        /* Lanes with no item come after all that have one, so they change no item's place. */
        const bool holds = aw_holds(strip, row, 0);
        const uint digit = holds ? radix_digit(entries[row].key, field) : 0;
        const aw_mask peers = aw_match(&storage->lanes, digit, RADIX_DIGIT_BITS);
        const uint place = runs[digit] + aw_count_lanes(peers & aw_lanes_below(aw_lane()));
        aw_warp_sync(); /* All peers have read the run's place before the last one moves it. */
        if (peers >> aw_lane() == 1)
            runs[digit] = place + 1;
        if (holds)
            storage->entries[place] = entries[row];
        aw_warp_sync(); /* The next row reads the new places. */
    }
}
