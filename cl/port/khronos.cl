/* Lanes as Khronos sub-groups. The core functions have no shuffle, so the device has Khronos's
 * extension for that or Intel's. Mesa had the first long before it had a ballot. */
#pragma once

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

typedef struct aw_lanes {
    char unused;
} aw_lanes;

AW_INLINE void aw_warp_sync(void)
{
#if AW_LANES_ARE_ONE_THREAD
    /* Mesa's llvmpipe treats a sub-group's barrier as the work-group's, so a warp that leaves a
     * loop with one ends the others too. Its lanes are one vector, and need only the fence. */
    mem_fence(CLK_LOCAL_MEM_FENCE);
#else
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

AW_INLINE uint aw_shuffle(local aw_lanes *lanes, uint word, uint source)
{
#if AW_HAS_KHR_SHUFFLE
    return sub_group_shuffle(word, source);
#else
    return intel_sub_group_shuffle(word, source);
#endif
}

AW_INLINE aw_mask aw_ballot(local aw_lanes *lanes, bool vote)
{
#if AW_HAS_KHR_BALLOT
    const uint4 voters = sub_group_ballot(vote);
    return (aw_mask)upsample(voters.y, voters.x);
#else
    return sub_group_reduce_add((aw_mask)vote << aw_lane());
#endif
}
