/* Lanes in plain OpenCL C 1.2, emulated through local memory with a word for each lane. */
#pragma once

typedef struct aw_lanes {
    uint words[AW_WARPS][AW_LANES] __attribute__((aligned(16)));
} aw_lanes;

AW_INLINE void aw_warp_sync(void)
{
#if AW_LANES > 1
    aw_group_sync();
#endif
}

AW_INLINE uint aw_shuffle(local aw_lanes *lanes, uint word, uint source)
{
    if (AW_LANES == 1)
        return word;
    lanes->words[aw_warp()][aw_lane()] = word;
    aw_warp_sync(); /* Every lane's write comes before any lane's read. */
    word = lanes->words[aw_warp()][source];
    aw_warp_sync(); /* Every lane's read comes before the next operation's writes. */
    return word;
}

/* The mask of the lanes whose `word` equals this lane's `sought`. */
AW_INLINE aw_mask aw_lanes_holding(local aw_lanes *lanes, uint word, uint sought)
{
    if (AW_LANES == 1)
        return word == sought;
    lanes->words[aw_warp()][aw_lane()] = word;
    aw_warp_sync(); /* Every lane's write comes before any lane's read. */
    aw_mask holders = 0;
    for (uint lane = 0; lane < AW_LANES; lane++)
        holders |= (aw_mask)(lanes->words[aw_warp()][lane] == sought) << lane;
    aw_warp_sync(); /* Every lane's read comes before the next operation's writes. */
    return holders;
}

AW_INLINE aw_mask aw_ballot(local aw_lanes *lanes, bool vote)
{
    return aw_lanes_holding(lanes, vote, true);
}

#define AW_OWN_MATCH
AW_INLINE aw_mask aw_match(local aw_lanes *lanes, uint label, uint bits)
{
    if (AW_LANES < 32 || bits > 8)
        return aw_lanes_holding(lanes, label, label);
    /* Labels are bytes, and are compared four at once. Lane 8 * b + w has byte b of word w. */
    local uint *const words = lanes->words[aw_warp()];
    const uint lane = aw_lane();
    ((local uchar *)words)[lane / 32 * 32 + lane % 8 * 4 + lane % 32 / 8] = label;
    aw_warp_sync(); /* Every lane's write comes before any lane's read. */
    aw_mask others = 0;
    AW_EACH(w, AW_LANES / 4) {
        const uint changes = words[w] ^ label * 0x01010101;
        const uint tops = ((changes & 0x7f7f7f7f) + 0x7f7f7f7f | changes) & 0x80808080;
        others |= (aw_mask)(tops >> (7 - w % 8)) << w / 8 * 32;
    }
    aw_warp_sync(); /* Every lane's read comes before the next operation's writes. */
    return ~others;
}
