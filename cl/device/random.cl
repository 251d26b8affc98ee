/* A fill with random numbers, one Philox call for each packet.
 * Slots: out, and draw(block, k), which makes number k of a block. */
#include <anywarp/device/engine/tile.cl>

#include <anywarp/random/philox.cl>

AW_INLINE void random_draw(const aw_env *env, uint4 block, out_t items[AW_PACKET])
{
#pragma unroll
    for (uint k = 0; k < AW_PACKET; k++)
        items[k] = draw_apply(env, block, k);
}

/* The output starts `skipped` numbers into the stream's block `first_block`. */
AW_KERNEL void random_fill(AW_BINDINGS, ulong seed, ulong stream, ulong first_block, uint skipped)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong length = out_length(env);
    const aw_chunk chunk = aw_own_chunk(length + skipped);
    for (ulong tile = chunk.begin; tile < chunk.end; tile++) {
        const ulong first = tile * (AW_ROWS * AW_GROUP_SIZE) + aw_local_id();
        out_t items[AW_PACKET];
        if (!skipped && aw_items_in_tile(tile, length) == AW_TILE_ITEMS) {
            AW_EACH(row, AW_ROWS) {
                const ulong block = first + row * AW_GROUP_SIZE;
                random_draw(env, aw_random_block(seed, stream, first_block + block), items);
                out_store_packet(env, block * AW_PACKET, items);
            }
        } else {
            AW_ROLLED
            for (uint row = 0; row < AW_ROWS; row++) {
                /* For numbers before the output's start, `place` wraps and fails the test. */
                const ulong block = first + row * AW_GROUP_SIZE,
                            place = block * AW_PACKET - skipped;
                random_draw(env, aw_random_block(seed, stream, first_block + block), items);
                AW_EACH(k, AW_PACKET)
                    if (place + k < length)
                        out_store(env, place + k, items[k]);
            }
        }
    }
}
