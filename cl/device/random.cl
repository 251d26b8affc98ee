/* A fill with random numbers, one Philox call for each packet.
 * Slots: out, and draw(block, k), which makes number k of a block. */
#include "tile.cl"

#include <anywarp/random/philox.cl>

/* `place` is where the block's first number goes. Before the output's start it wraps round. */
AW_INLINE void random_store(const aw_env *env, uint4 block, ulong place, ulong length,
                            bool is_packet)
{
    out_t items[AW_PACKET];
#pragma unroll
    for (uint k = 0; k < AW_PACKET; k++)
        items[k] = draw_apply(env, block, k);
    if (is_packet) {
        out_store_packet(env, place, items);
    } else {
        AW_EACH(k, AW_PACKET)
            if (place + k < length)
                out_store(env, place + k, items[k]);
    }
}

/* The output starts `skipped` numbers into the stream's block `first_block`. */
AW_KERNEL void random_fill(AW_BINDINGS, ulong seed, ulong stream, ulong first_block, uint skipped)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong length = out_length(env);
    const aw_chunk chunk = aw_own_chunk(length + skipped);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        const bool has_packets = !skipped && aw_items_in_tile(tile, length) == AW_TILE_ITEMS;
        const ulong first = tile * (AW_ROWS * AW_GROUP_SIZE) + aw_local_id();
        AW_EACH(row, AW_ROWS) {
            const ulong block = first + row * AW_GROUP_SIZE;
            random_store(env, aw_random_block(seed, stream, first_block + block),
                         block * AW_PACKET - skipped, length, has_packets);
        }
    }
}
