/* The kernels of docs/kernels.md. */

AW_KERNEL void saxpy(float a, AW_VIEW(const float, x), AW_VIEW(float, y))
{
    const ulong i = aw_global_id();
    if (i < aw_length(x))
        aw_items(y)[i] += a * aw_items(x)[i];
}

#define EACH 4
#define TILE (AW_GROUP_SIZE * EACH)

#define AW_NAME real
#define AW_TYPE float
#define AW_ITEMS EACH
#define AW_OP(a, b) ((a) + (b))
#define AW_BEFORE(a, b) ((a) < (b))
#include <anywarp/block.cl>

/* Sorts each tile, and replaces it with its running sums. */
AW_KERNEL void sort_and_sum(AW_VIEW(float, x))
{
    local aw_lanes lanes;
    local real_tile_storage tile;
    local real_block_storage sums;

    global float *const first = aw_items(x) + aw_group_id() * TILE;
    const uint count = aw_count_in_tile(aw_length(x), aw_group_id(), TILE);
    float items[EACH];

    real_block_load(&tile, first, items, count);
    aw_group_sync(); /* The sort uses `tile` again. */
    real_block_merge_sort(&tile, items, count);
    real_block_inclusive_scan_tile(&lanes, &sums, items, count);
    aw_group_sync(); /* So does the store. */
    real_block_store(&tile, first, items, count);
}

#include <anywarp/random.cl>

/* The farthest that any of `walks` random walks ends from its start. */
AW_KERNEL void farthest_walk(uint walks, uint steps, AW_VIEW(float, farthest))
{
    for (ulong walk = aw_global_id(); walk < walks; walk += aw_global_count()) {
        aw_generator generator = aw_generator_at(/* seed */ 42, /* stream */ walk, 0);
        float place = 0;
        for (uint k = 0; k < steps; k++)
            place += aw_next_normal_f32(&generator);
        aw_atomic_max_f32(aw_items(farthest), fabs(place));
    }
}
