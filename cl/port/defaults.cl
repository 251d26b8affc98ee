/* Operations that a back end replaces by defining the AW_OWN_ macro above each. */
#pragma once

#ifndef AW_OWN_SHIFTS
/* The word of the lane `distance` below, or above; unspecified if there is no such lane. */
AW_INLINE uint aw_shuffle_up(local aw_lanes *lanes, uint word, uint distance)
{
    return aw_shuffle(lanes, word, (aw_lane() - distance) % AW_LANES);
}

AW_INLINE uint aw_shuffle_down(local aw_lanes *lanes, uint word, uint distance)
{
    return aw_shuffle(lanes, word, (aw_lane() + distance) % AW_LANES);
}
#endif

#ifndef AW_OWN_STEPS
/* A warp's scan and reduction take one step for each `distance` of 1, 2, 4 and so on, which is the
 * same in all lanes. A scan step fetches a lower lane's partial sum. The lanes for which
 * aw_scan_joins() is true then apply the operator, with that sum as its left operand. */
AW_INLINE uint aw_scan_step(local aw_lanes *lanes, uint word, uint distance)
{
    return aw_shuffle_up(lanes, word, distance);
}

/* For a lane whose sum starts at the lane `first`, which is not above it. */
AW_INLINE bool aw_scan_joins_from(uint first, uint distance)
{
    return aw_lane() - first >= distance;
}

/* In a reduction step, lanes that are multiples of 2 * `distance` get the word of the lane
 * `distance` above. Any other lane gets the word of some lane at most `distance` above it. */
AW_INLINE uint aw_reduce_step(local aw_lanes *lanes, uint word, uint distance)
{
    return aw_shuffle_down(lanes, word, distance);
}
#endif

AW_INLINE bool aw_scan_joins(uint distance)
{
    return aw_scan_joins_from(0, distance);
}

#ifndef AW_OWN_ANY
AW_INLINE bool aw_any_lane(local aw_lanes *lanes, bool vote)
{
    return aw_ballot(lanes, vote) != 0;
}
#endif

#ifndef AW_OWN_MATCH
/* The lanes whose `label` equals this lane's. Labels have `bits` bits, ideally a constant. */
AW_INLINE aw_mask aw_match(local aw_lanes *lanes, uint label, uint bits)
{
    aw_mask peers = AW_ALL_LANES;
    AW_EACH(bit, bits) {
        const bool is_set = label >> bit & 1;
        const aw_mask set = aw_ballot(lanes, is_set);
        peers &= is_set ? set : ~set;
    }
    return peers;
}
#endif

#ifndef AW_OWN_SHARED_WORDS
/* Relaxed atomic loads (peek) and stores (post) at device scope, for words that running work-groups
 * share. They order no other access, so a flag and the value that it guards must be in one word. */
AW_INLINE uint aw_peek32(global uint *word)
{
    return atomic_or(word, 0);
}

AW_INLINE void aw_post32(global uint *word, uint value)
{
    atomic_xchg(word, value);
}

#if AW_HAS_ATOMICS64
AW_INLINE ulong aw_peek64(global ulong *word)
{
    return atom_add(word, 0);
}

AW_INLINE void aw_post64(global ulong *word, ulong value)
{
    atom_xchg(word, value);
}
#endif
#endif

#ifndef AW_OWN_PAUSE
/* Goes in every loop that waits for another work-group. */
AW_INLINE void aw_pause(void)
{
}
#endif
