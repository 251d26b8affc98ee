/** @file
 * Splitting items into two or three parts. To drop a part, see aw_select().
 */
#ifndef ANYWARP_PARTITION_H
#define ANYWARP_PARTITION_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_partition_options {
    uint64_t size;
    aw_view stencil;      /**< As long as the input. The predicates see its items instead. */
    aw_function second;   /**< Items that fail the predicate but satisfy this form a middle part. */
    aw_view middle;       /**< An output for the middle part. It goes with `second` and `rest`. */
    aw_view rest;         /**< An output for the last part. Then `out` gets only the first. */
    aw_flag reverse_rest; /**< Without `rest`: the last part is in reverse order. */
} aw_partition_options;

#define AW_PARTITION(...) AW_OPTIONS(aw_partition_options, __VA_ARGS__)

/** Writes the items that satisfy `predicate` to `out`, and then the others, each part in order.
 *
 * `counts` gets the size of the first part, and with `second`, that of the middle part after it.
 * It has integers wide enough for the input's capacity.
 *
 * To place one part after another, the call first counts them, which reads the input once more.
 * `rest` spares that pass, as does `reverse_rest` with two parts. With `rest`, the outputs may be
 * shorter than the input, as for aw_select().
 *
 * Overlap: `out` may be exactly `in` or the stencil, which may take scratch for a copy of it.
 * If `middle` or `rest` then turns out too short, `out` is left as it was, so no item is lost.
 */
AW_API aw_status aw_partition(aw_context *context, aw_view in, aw_view out, aw_view counts,
                              aw_function predicate, const aw_partition_options *options);

AW_END_DECLS

#endif
