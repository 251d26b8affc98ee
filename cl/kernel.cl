/* What aw_build() puts ahead of a user's source: the port layer, float atomics, the fence, the item
 * types that OpenCL C lacks, radix keys, views as parameters, and flat ids. */
#pragma once

#include "block/keys.cl"
#include "expr/types.cl"
#include "port/atomics.cl"
#include "port/fence.cl"

/* A kernel's parameter for aw_arg_in() or aw_arg_out(), such as AW_VIEW(const float, x).
 * In the kernel, aw_items(x) is the `global` pointer and aw_length(x) the number of items. */
#define AW_VIEW(type, name)                                                    \
    global type *aw_buffer_of_##name, global const ulong *aw_length_of_##name, \
        const ulong2 aw_offset_and_capacity_of_##name

#define aw_items(name)                                                      \
    ((__typeof__(aw_buffer_of_##name))((global char *)aw_buffer_of_##name + \
                                       aw_offset_and_capacity_of_##name.s0))
/* If the length is on the device, the host gives this in place of the capacity. */
#define AW_LENGTH_IS_ON_DEVICE ULONG_MAX
#define aw_length(name)                                            \
    (aw_offset_and_capacity_of_##name.s1 == AW_LENGTH_IS_ON_DEVICE \
         ? *aw_length_of_##name                                    \
         : aw_offset_and_capacity_of_##name.s1)

/* Flat ids count along x first, then y, then z, whatever dimensions the grid and its groups have.
 * aw_local_id() is the work-item's within its group. */
AW_INLINE ulong aw_group_id(void)
{
    const ulong row = (ulong)get_group_id(2) * get_num_groups(1) + get_group_id(1);
    return row * get_num_groups(0) + get_group_id(0);
}

AW_INLINE ulong aw_group_count(void)
{
    return (ulong)get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
}

/* The ids of a work-group are consecutive. */
AW_INLINE ulong aw_global_id(void)
{
    return aw_group_id() * AW_GROUP_SIZE + aw_local_id();
}

AW_INLINE ulong aw_global_count(void)
{
    return aw_group_count() * AW_GROUP_SIZE;
}

/* How many of `length` items are in tile number `tile`: a collective's `count`. */
AW_INLINE uint aw_count_in_tile(ulong length, ulong tile, uint tile_items)
{
    return aw_items_from(tile * tile_items, length, tile_items);
}
