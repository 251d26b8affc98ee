/* Code lengths for one block's symbols, by Huffman's method (1952). */
#pragma once

#include "huffman_code.cl"

/* Nodes are numbered with the leaves first, from the rarest up, and then the branches in the order
 * that they are made. */
typedef struct huffman_tree {
    uint counts[TEXT_SYMBOLS];
    uint weights[2 * TEXT_SYMBOLS];
    ushort parents[2 * TEXT_SYMBOLS];
    uchar depths[2 * TEXT_SYMBOLS];
    uchar symbols[TEXT_SYMBOLS]; /* Of the leaves. */
    uchar lengths[TEXT_SYMBOLS];
    uint leaves; /* Starts as zero. */
} huffman_tree;

/* The work-group sorts the symbols that occur by frequency. Each symbol's rank is found by counting
 * the rarer ones. */
AW_INLINE void huffman_list_leaves(local huffman_tree *tree)
{
    for (uint symbol = aw_local_id(); symbol < TEXT_SYMBOLS; symbol += AW_GROUP_SIZE) {
        const uint count = tree->counts[symbol];
        tree->lengths[symbol] = HUFFMAN_ABSENT;
        if (count) {
            uint leaf = 0;
            for (uint other = 0; other < TEXT_SYMBOLS; other++)
                leaf += tree->counts[other] && tree->counts[other] < count + (other < symbol);
            tree->symbols[leaf] = symbol;
            aw_local_increment(&tree->leaves);
        }
    }
}

/* Branches are made in order of weight, so the lightest node is at the head of one of two queues
 * (van Leeuwen, 1976). No leaf weighs less than `least`. */
AW_INLINE void huffman_build_tree(local huffman_tree *tree, uint least)
{
    const uint leaves = tree->leaves, root = 2 * leaves - 2;
    for (uint leaf = 0; leaf < leaves; leaf++)
        tree->weights[leaf] = max(tree->counts[tree->symbols[leaf]], least);
    uint leaf = 0, branch = leaves;
    for (uint parent = leaves; parent <= root; parent++) {
        uint weight = 0;
        AW_EACH(side, 2) {
            const bool takes_leaf =
                leaf < leaves && (branch == parent || tree->weights[leaf] <= tree->weights[branch]);
            const uint child = takes_leaf ? leaf++ : branch++;
            tree->parents[child] = parent;
            weight += tree->weights[child];
        }
        tree->weights[parent] = weight;
    }
    tree->depths[root] = 0;
    for (uint node = root; node-- > 0;)
        tree->depths[node] = tree->depths[tree->parents[node]] + 1;
}

/* Returns whether the codes are short enough, and together no longer than plain bytes. */
AW_INLINE bool huffman_take_lengths(local huffman_tree *tree)
{
    int growth = 0;
    uint longest = 0;
    for (uint leaf = 0; leaf < tree->leaves; leaf++) {
        const uint symbol = tree->symbols[leaf], length = tree->depths[leaf];
        tree->lengths[symbol] = length;
        growth += ((int)length - 8) * (int)tree->counts[symbol];
        longest = max(longest, length);
    }
    return longest <= HUFFMAN_LONGEST && growth <= 0;
}

/* For one work-item. To limit the code lengths, it doubles the least weight and builds the tree
 * again until they fit. Once all weights are equal, no code has more than 8 bits. */
AW_INLINE void huffman_find_lengths(local huffman_tree *tree)
{
    uint least = 1;
    do {
        huffman_build_tree(tree, least);
        least *= 2;
    } while (!huffman_take_lengths(tree));
}
