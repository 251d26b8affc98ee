/* Kernels for random.c. */
#include <anywarp/random.cl>

AW_KERNEL void philox(AW_VIEW(uint4, blocks), AW_VIEW(const ulong, seeds))
{
    const ulong i = aw_global_id();
    if (i < aw_length(blocks))
        aw_items(blocks)[i] = aw_philox(aw_items(blocks)[i], aw_items(seeds)[i]);
}

/* What the lowest and the highest words become. */
AW_KERNEL void edges(AW_VIEW(const uint4, blocks), AW_VIEW(float, out))
{
    const ulong i = aw_global_id();
    if (i < aw_length(blocks)) {
        const uint4 block = aw_items(blocks)[i];
        aw_items(out)[2 * i] = aw_draw_f32(block, 0);
        aw_items(out)[2 * i + 1] = aw_draw_normal_f32(block, 0);
    }
}

/* Each work-item makes a stretch of `each` numbers of every kind. */
AW_KERNEL void stretches(AW_VIEW(uint, bits), AW_VIEW(uint, below), AW_VIEW(ulong, wide_below),
                         AW_VIEW(float, uniform), AW_VIEW(float, normal), ulong seed, ulong stream,
                         uint limit, uint each)
{
    const ulong first = aw_global_id() * each, end = min(first + each, aw_length(bits));
    aw_generator a = aw_generator_at(seed, stream, first), b = a, c = a, d = a;
    /* From half-way through the number before, to see that a wide number is aligned. */
    aw_generator wide = aw_generator_at(seed, stream, sub_sat(2 * first, 1UL));
    for (ulong i = first; i < end; i++) {
        aw_items(bits)[i] = aw_next_u32(&a);
        aw_items(below)[i] = aw_next_below_u32(&b, limit);
        aw_items(wide_below)[i] = aw_next_below_u64(&wide, limit);
        aw_items(uniform)[i] = aw_next_f32(&c);
        aw_items(normal)[i] = aw_next_normal_f32(&d);
    }
}
