/* Kernels for foreign.c, as an application would have them. SCALE comes from the flags. */

#define AW_NAME word
#define AW_TYPE uint
#define AW_OP(a, b) ((a) + (b))
#include <anywarp/block.cl>

typedef uint weight;

/* Its first three parameters have the types of an AW_VIEW(). */
AW_KERNEL void weigh(global uint *out, global const ulong *in, ulong2 bounds, constant weight *by)
{
    const size_t i = get_global_id(0);
    if (i >= bounds.x && i < bounds.y)
        out[i] += SCALE * (uint)in[i] * by[i % 2];
}

AW_KERNEL void scan_ones(global uint *out)
{
    local aw_lanes lanes;
    local word_block_storage storage;
    out[aw_global_id()] = word_block_inclusive_scan(&lanes, &storage, SCALE, AW_GROUP_SIZE);
}

AW_KERNEL void turn(global const aw_packed_float3 *in, AW_VIEW(aw_packed_float3, out))
{
    const ulong i = aw_global_id();
    if (i < aw_length(out))
        aw_items(out)[i] = aw_packed_item(aw_packed_value(in[i]).zxy);
}

#ifdef __IMAGE_SUPPORT__
AW_KERNEL void read_row(read_only image2d_t image, sampler_t sampler, AW_VIEW(uint, out))
{
    const ulong i = aw_global_id();
    if (i < aw_length(out))
        aw_items(out)[i] = read_imageui(image, sampler, (int2)((int)i, 1)).x;
}
#endif
