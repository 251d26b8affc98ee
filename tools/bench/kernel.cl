/* Kernels as a user would write them: load a whole tile, apply one collective, store it. */

#define AW_NAME word
#define AW_TYPE uint
#define AW_ITEMS EACH
#define AW_OP(a, b) ((a) + (b))
#define AW_BEFORE(a, b) ((a) < (b))
#define AW_KEY(a) (a)
#include <anywarp/block.cl>

#define TILE (AW_GROUP_SIZE * EACH)

#define DEFINE_KERNEL(name, storage_type, work)                              \
    AW_KERNEL void name(AW_VIEW(const uint, in), AW_VIEW(uint, out))         \
    {                                                                        \
        local aw_lanes lanes;                                                \
        local union {                                                        \
            word_tile_storage tile;                                          \
            storage_type own;                                                \
        } storage;                                                           \
        const ulong first = aw_group_id() * TILE;                            \
        uint items[EACH];                                                    \
        word_block_load(&storage.tile, aw_items(in) + first, items, TILE);   \
        aw_group_sync(); /* The storage is free. */                          \
        work;                                                                \
        aw_group_sync(); /* And again. */                                    \
        word_block_store(&storage.tile, aw_items(out) + first, items, TILE); \
    }

DEFINE_KERNEL(scan, word_block_storage,
              word_block_inclusive_scan_tile(&lanes, &storage.own, items, TILE))
DEFINE_KERNEL(radix_sort, word_radix_storage,
              word_block_radix_sort(&lanes, &storage.own, items, TILE, 0, 32))
DEFINE_KERNEL(merge_sort, word_tile_storage, word_block_merge_sort(&storage.own, items, TILE))
