/** @file
 * Ranking linked lists, and splitting items into buckets.
 */
#ifndef ANYWARP_LIST_H
#define ANYWARP_LIST_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

/** The most nodes in a list. */
#define AW_MAX_LIST_NODES UINT64_C(4000000000)

typedef struct aw_list_rank_options {
    uint64_t size;
} aw_list_rank_options;

/** `ranks[i]` gets the number of nodes that come before node i in a linked list.
 *
 * The list starts at the node that the one-item view `head` names, and goes through every node.
 * `next[i]` is the node after node i. The last node's link is the number of nodes, or has all bits
 * set (-1). All three views have integers. To put the nodes' values in list order, follow with
 * `aw_copy(context, values, aw_gather(ordered, ranks))`.
 *
 * A link outside the list, a cycle, and a node that `head` does not lead to all surface as
 * AW_ERROR_DATA.
 *
 * Overlap: all input is read before any output is written, and a bad list is not overwritten.
 * Repeatable.
 */
AW_API aw_status aw_list_rank(aw_context *context, aw_view next, aw_view head, aw_view ranks,
                              const aw_list_rank_options *options);

typedef struct aw_multisplit_options {
    uint64_t size;
    /** Gets `buckets` + 1 integers: where each bucket starts in `out`, and then the item count. */
    aw_view offsets;
} aw_multisplit_options;

#define AW_MULTISPLIT(...) AW_OPTIONS(aw_multisplit_options, __VA_ARGS__)

/** Writes the items of bucket 0 to `out`, then those of bucket 1, and so on, each in input order.
 *
 * `bucket` gives an integer for the item `a` at index `i`, and the same one each time it is asked:
 * a few times, or once if it writes. One that is not below `buckets`, or is negative, surfaces as
 * AW_ERROR_DATA. For values that travel with keys, use aw_zip().
 *
 * Items of up to 16 bytes move once for up to 256 buckets, and on a GPU for 512 or 1,024 as local
 * memory allows. Long inputs move twice for up to 65,536, if `bucket` does not use `i`. Anything
 * else, or a `bucket` that writes, takes a radix sort.
 *
 * Overlap: `out` may overlap `in` freely. Repeatable.
 */
AW_API aw_status aw_multisplit(aw_context *context, aw_view in, aw_view out, uint32_t buckets,
                               aw_function bucket, const aw_multisplit_options *options);

AW_END_DECLS

#endif
