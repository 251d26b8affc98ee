/* Reproducible reduce and scan. Items are combined in a binary tree that depends only on their
 * indices; see aw_reduce(). Slots: in, out, op, whole_length, and init if TREE_HAS_INIT. A scan
 * also has total if TREE_HAS_TOTAL. The sum of nothing is `identity`, if TREE_HAS_IDENTITY.
 *
 * A block is a subtree: an aligned run of items whose size is a power of two. Tiles and packets are
 * blocks, so their sizes do not affect the result. The sums of the full tiles are the input of the
 * next level up, which runs the same kernels. A level has `whole_length >> shift` items.
 */
#include "tile.cl"

/* A tile's packets, which are striped over the work-group. */
#define TREE_LEAVES (AW_ROWS * AW_GROUP_SIZE)

/* The sums of a tile's blocks, in heap order: node 1 is the whole tile, and the leaves are its
 * packets. Only the nodes of complete blocks are set. */
typedef struct tree_heap {
    out_t nodes[2 * TREE_LEAVES];
} tree_heap;

typedef struct tree_tile {
    ulong number, first;
    uint count;
} tree_tile;

/* An operator need have no identity, so the sum of no items has `exists` false. */
typedef struct tree_sum {
    out_t value;
    bool exists;
} tree_sum;

AW_INLINE tree_sum tree_then(const aw_env *env, tree_sum sum, out_t next)
{
    if (sum.exists)
        next = op_apply(env, sum.value, next);
    return (tree_sum){next, true};
}

AW_INLINE ulong tree_length(const aw_env *env, uint shift)
{
    return whole_length_load(env, 0) >> shift;
}

AW_INLINE tree_tile tree_tile_at(ulong number, ulong length)
{
    return (tree_tile){number, number * AW_TILE_ITEMS, aw_items_in_tile(number, length)};
}

AW_INLINE uint tree_items_in_leaf(tree_tile tile, uint leaf)
{
    return min(sub_sat(tile.count, leaf * AW_PACKET), (uint)AW_PACKET);
}

AW_INLINE void tree_load_packet(const aw_env *env, tree_tile tile, uint leaf, out_t *packet)
{
    const ulong first = tile.first + leaf * AW_PACKET;
    if (tile.count == AW_TILE_ITEMS) {
        in_load_packet(env, first, packet);
    } else {
        AW_EACH(k, AW_PACKET)
            if (k < tree_items_in_leaf(tile, leaf))
                packet[k] = in_load(env, first + k);
    }
}

/* The upsweep within a packet: replaces each of the first `count` items by the sum of the largest
 * block that ends with it. */
AW_INLINE void tree_sum_packet(const aw_env *env, out_t *packet, uint count)
{
    AW_EACH(level, popcount((uint)AW_PACKET - 1))
        AW_EACH(block, AW_PACKET / 2) {
            const uint end = (block + 1) << (level + 1);
            if (end <= AW_PACKET && end <= count)
                packet[end - 1] = op_apply(env, packet[end - 1 - (1 << level)], packet[end - 1]);
        }
}

AW_INLINE void tree_sum_leaves(const aw_env *env, tree_tile tile, out_t packets[AW_ROWS][AW_PACKET],
                               local tree_heap *heap)
{
    AW_EACH(row, AW_ROWS)
        tree_load_packet(env, tile, aw_striped_place(row), packets[row]);
    AW_EACH(row, AW_ROWS) {
        const uint count = tree_items_in_leaf(tile, aw_striped_place(row));
        tree_sum_packet(env, packets[row], count);
        if (count == AW_PACKET)
            heap->nodes[TREE_LEAVES + aw_striped_place(row)] = packets[row][AW_PACKET - 1];
    }
}

/* Loads a tile, and sums its blocks into `packets` and `heap`. A whole tile has code of its own, in
 * which every bounds test folds away. */
AW_INLINE void tree_upsweep(const aw_env *env, tree_tile tile, out_t packets[AW_ROWS][AW_PACKET],
                            local tree_heap *heap)
{
    if (!AW_IS_CPU && tile.count == AW_TILE_ITEMS)
        tree_sum_leaves(env, (tree_tile){tile.number, tile.first, AW_TILE_ITEMS}, packets, heap);
    else
        tree_sum_leaves(env, tile, packets, heap);
    uint filled = tile.count / AW_PACKET;
    AW_ROLLED
    for (uint first = TREE_LEAVES / 2; first > 0; first /= 2) {
        aw_group_sync(); /* All writes to the level below come before this level's reads. */
        filled /= 2;
        for (uint node = first + aw_local_id(); node < first + filled; node += AW_GROUP_SIZE)
            heap->nodes[node] = op_apply(env, heap->nodes[2 * node], heap->nodes[2 * node + 1]);
    }
    aw_group_sync(); /* All writes to the heap come before the caller's reads. */
}

/* The tile's exclusive prefix: `init` for the first tile, and otherwise `*above`, which the level
 * above has computed. */
AW_INLINE tree_sum tree_seed(const aw_env *env, tree_tile tile, global const out_t *above)
{
    tree_sum seed;
    seed.exists = tile.number > 0 || TREE_HAS_INIT;
    if (tile.number > 0)
        seed.value = *above;
#if TREE_HAS_INIT
    else
        seed.value = init_load(env, 0);
#endif
    return seed;
}

/* The exclusive prefix of `leaf`, given the tile's in `sum`. It adds one block for each set bit of
 * the leaf's number, largest first. */
AW_INLINE tree_sum tree_before(const aw_env *env, local const tree_heap *heap, tree_sum sum,
                               uint leaf)
{
    AW_EACH(depth, popcount((uint)TREE_LEAVES - 1)) {
        const uint node = (TREE_LEAVES + leaf) / (TREE_LEAVES / 2 >> depth);
        if (node % 2)
            sum = tree_then(env, sum, heap->nodes[node - 1]);
    }
    return sum;
}

/* The downsweep within a packet: after tree_sum_packet(), replaces each of the first `count` items
 * by its inclusive prefix. `before` is the packet's exclusive prefix. */
AW_INLINE void tree_scan_packet(const aw_env *env, tree_sum before, out_t *packet, uint count)
{
    AW_EACH(k, AW_PACKET) {
        const uint block_start = (k + 1) & k;
        if (k < count)
            packet[k] = block_start ? op_apply(env, packet[block_start - 1], packet[k])
                                    : tree_then(env, before, packet[k]).value;
    }
}

AW_INLINE out_t tree_value(const aw_env *env, tree_sum sum)
{
#if TREE_HAS_IDENTITY
    if (!sum.exists)
        sum.value = identity_load(env, 0);
#endif
    return sum.value;
}

/* The inclusive prefix of the last of a scanned packet's `count` items, or with none, `before`. */
AW_INLINE tree_sum tree_after(tree_sum before, const out_t *packet, uint count)
{
    AW_EACH(k, AW_PACKET)
        if (k + 1 == count)
            before = (tree_sum){packet[k], true};
    return before;
}

AW_KERNEL void tree_sum_tiles(AW_BINDINGS, uint shift, global out_t *sums)
{
    AW_OPEN_ENVIRONMENT(env);
    local tree_heap heap;
    const tree_tile tile = tree_tile_at(get_group_id(0), tree_length(env, shift));
    out_t packets[AW_ROWS][AW_PACKET];
    tree_upsweep(env, tile, packets, &heap);
    if (aw_local_id() == 0 && tile.count == AW_TILE_ITEMS)
        sums[tile.number] = heap.nodes[1];
}

#if TREE_SCANS
/* Finds the exclusive prefixes of this work-item's leaves, up to the one after the last that is
 * full. They also replace the heap's nodes, by the leaves' numbers. */
AW_INLINE void tree_downsweep(const aw_env *env, tree_tile tile, tree_sum seed,
                              local tree_heap *heap, tree_sum befores[AW_ROWS])
{
    AW_EACH(row, AW_ROWS) {
        const uint leaf = min(aw_striped_place(row), tile.count / AW_PACKET);
        befores[row] = tree_before(env, heap, seed, leaf);
    }
    aw_group_sync(); /* All have read the sums. */
    AW_EACH(row, AW_ROWS)
        if (befores[row].exists)
            heap->nodes[aw_striped_place(row)] = befores[row].value;
    aw_group_sync(); /* The prefixes are there. */
}

/* Scans and stores one packet. `sums` has the inclusive prefix of each full tile.
 * The last item of a full packet may end a block larger than the packet. To keep the tree's order,
 * its inclusive prefix is taken from the next leaf's exclusive prefix, or from `sums`. */
AW_INLINE void tree_emit_packet(const aw_env *env, local const tree_heap *heap, tree_tile tile,
                                global const out_t *sums, uint leaf, tree_sum before, out_t *packet,
                                bool is_exclusive)
{
    const uint count = tree_items_in_leaf(tile, leaf);
    tree_scan_packet(env, before, packet, min(count, (uint)AW_PACKET - 1));
    const ulong first = tile.first + leaf * AW_PACKET;
    const bool closes = TREE_HAS_TOTAL && first + count == tree_length(env, 0);
    if (count == AW_PACKET && (!is_exclusive || closes))
        packet[AW_PACKET - 1] = leaf + 1 < TREE_LEAVES ? heap->nodes[leaf + 1] : sums[tile.number];
#if TREE_HAS_TOTAL
    if (closes)
        total_store(env, 0, tree_after(before, packet, count).value);
#endif
    if (is_exclusive) {
        AW_EACH(k, AW_PACKET - 1)
            packet[AW_PACKET - 1 - k] = packet[AW_PACKET - 2 - k];
        packet[0] = before.value;
    }

    if (count == AW_PACKET) {
        out_store_packet(env, first, packet);
    } else {
        AW_EACH(k, AW_PACKET)
            if (k < count)
                out_store(env, first + k, packet[k]);
    }
}

AW_KERNEL void tree_scan_tiles(AW_BINDINGS, uint shift, global const out_t *sums, uint is_exclusive)
{
    AW_OPEN_ENVIRONMENT(env);
    local tree_heap heap;
    const tree_tile tile = tree_tile_at(get_group_id(0), tree_length(env, shift));
    out_t packets[AW_ROWS][AW_PACKET];
    const tree_sum seed = tree_seed(env, tile, sums + sub_sat(tile.number, 1UL));
    tree_sum befores[AW_ROWS];
    tree_upsweep(env, tile, packets, &heap);
    tree_downsweep(env, tile, seed, &heap, befores);
    AW_EACH(row, AW_ROWS)
        if (tree_items_in_leaf(tile, aw_striped_place(row)) > 0)
            tree_emit_packet(env, &heap, tile, sums, aw_striped_place(row), befores[row],
                             packets[row], is_exclusive);
#if TREE_HAS_TOTAL
    if (tree_length(env, 0) == 0 && get_global_id(0) == 0)
        total_store(env, 0, tree_value(env, seed));
#endif
}
#else
/* Adds the items after the last full tile to `*above`, the sum of the full tiles. */
AW_KERNEL void tree_add_tail(AW_BINDINGS, uint shift, global const out_t *above)
{
    AW_OPEN_ENVIRONMENT(env);
    local tree_heap heap;
    const ulong length = tree_length(env, shift);
    const tree_tile tile = tree_tile_at(length / AW_TILE_ITEMS, length);
    out_t packets[AW_ROWS][AW_PACKET];
    tree_upsweep(env, tile, packets, &heap);
    const uint leaf = tile.count / AW_PACKET, count = tile.count % AW_PACKET;
    if (aw_local_id() == 0) {
        tree_sum sum = tree_before(env, &heap, tree_seed(env, tile, above), leaf);
        out_t *const packet = packets[0];
        tree_load_packet(env, tile, leaf, packet);
        tree_sum_packet(env, packet, count);
        tree_scan_packet(env, sum, packet, count);
        out_store(env, 0, tree_value(env, tree_after(sum, packet, count)));
    }
}
#endif
