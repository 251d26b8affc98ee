/* Lanes as Khronos sub-groups. */
#pragma once

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

typedef struct aw_lanes {
    char unused;
} aw_lanes;

AW_INLINE void aw_warp_sync(void)
{
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

AW_INLINE uint aw_shuffle(local aw_lanes *lanes, uint word, uint source)
{
    return intel_sub_group_shuffle(word, source);
}

AW_INLINE aw_mask aw_ballot(local aw_lanes *lanes, bool vote)
{
    return sub_group_reduce_add((aw_mask)vote << aw_lane());
}
