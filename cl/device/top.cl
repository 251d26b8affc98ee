/* Narrowing the search for each row's first `k` keys in sorted order. Slots: in; leaders and
 * candidates, which are keys with their blocks' numbers or their indices; and chosen.
 *
 * A row is cut into blocks, and a tail too short to be one. A block's leader is its first key in
 * sorted order. Only the blocks of the first `k` leaders, and the tail, can hold the keys sought:
 * `k` leaders go before any other key. The idea is that of Dr. Top-k (Gaihre and others, 2021). */
#include <anywarp/device/engine/merge_path/order.cl>

#define AW_NAME top
#define AW_TYPE merge_entry
#define AW_CONTEXT const aw_env *
#define AW_OP(a, b) top_first_of(context, a, b)

AW_INLINE merge_entry top_first_of(const aw_env *env, merge_entry a, merge_entry b)
{
    if (merge_precedes(env, b, a))
        a = b;
    return a;
}

#include <anywarp/warp.cl>

/* A `row_items` of 0 makes all the input one row. A block is a multiple of AW_LANES keys. */
#define TOP_PARAMETERS ulong row_items, uint block_items
#define TOP_SHAPE top_shape_of(env, row_items, block_items)

typedef struct top_shape {
    merge_index rows, row_items, row_blocks;
} top_shape;

AW_INLINE top_shape top_shape_of(const aw_env *env, merge_index row_items, uint block_items)
{
    const merge_index length = in_length(env), each = row_items ? row_items : length;
    return (top_shape){row_items ? length / row_items : 1, each, each / block_items};
}

/* The first in order of this lane's `count` keys, which are AW_LANES apart. */
AW_INLINE merge_entry top_lead_lane(const aw_env *env, ulong first, uint count)
{
    merge_entry leader = in_load(env, first);
    AW_ROLLED
    for (uint done = 1; done < count; done += AW_ROWS) {
        const ulong next = first + done * AW_LANES;
        merge_entry keys[AW_ROWS];
        AW_EACH(k, AW_ROWS)
            if (k < count - done)
                keys[k] = in_load(env, next + k * AW_LANES);
        AW_EACH(k, AW_ROWS)
            if (k < count - done)
                leader = top_first_of(env, leader, keys[k]);
    }
    return leader;
}

/* A warp takes a block. */
AW_KERNEL void top_find_leaders(AW_BINDINGS, TOP_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const top_shape shape = TOP_SHAPE;
    const merge_index blocks = shape.rows * shape.row_blocks;
    const merge_index block = get_group_id(0) * AW_WARPS + aw_warp();
    merge_entry leader = {0};
    if (block < blocks) {
        const merge_index row = block / shape.row_blocks, place = block - row * shape.row_blocks;
        leader = top_lead_lane(env, row * shape.row_items + place * block_items + aw_lane(),
                               block_items / AW_LANES);
    }
    leader = top_warp_reduce(env, &lanes, leader, block < blocks ? AW_LANES : 0);
    if (block < blocks && aw_lane() == 0)
        leaders_store(env, block, (leaders_t){leader, block});
    aw_warp_sync(); /* PoCL miscompiles a kernel that ends in a branch after emulated lanes. */
}

/* `chosen` lists each row's blocks in rising order, so the candidates keep the input's order. */
AW_KERNEL void top_gather_candidates(AW_BINDINGS, TOP_PARAMETERS, ulong k)
{
    AW_OPEN_ENVIRONMENT(env);
    const top_shape shape = TOP_SHAPE;
    const merge_index row_chosen = min((merge_index)k, shape.row_blocks);
    const merge_index width = shape.row_items - (shape.row_blocks - row_chosen) * block_items;
    for (ulong i = get_global_id(0); i < shape.rows * width; i += get_global_size(0)) {
        const merge_index row = (merge_index)i / width, place = (merge_index)i - row * width;
        const merge_index pick = place / block_items;
        const merge_index block = pick < row_chosen
                                      ? chosen_load(env, row * row_chosen + pick) % shape.row_blocks
                                      : shape.row_blocks;
        const merge_index index = row * shape.row_items + block * block_items + place % block_items;
        candidates_store(env, i, (candidates_t){in_load(env, index), index});
    }
}
