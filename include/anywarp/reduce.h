/** @file
 * Combining all items into one.
 */
#ifndef ANYWARP_REDUCE_H
#define ANYWARP_REDUCE_H

#include <anywarp/function.h>

AW_BEGIN_DECLS

typedef struct aw_reduce_options {
    uint64_t size;
    aw_function op;       /**< Associative; it need not commute. AW_PLUS by default. */
    aw_view init;         /**< One item, applied once on the left. */
    aw_flag reproducible; /**< The same bits on every device; see below. */
} aw_reduce_options;

#define AW_REDUCE(...) AW_OPTIONS(aw_reduce_options, __VA_ARGS__)

/** `out[0] = in[0] op in[1] op ...`, computed in the type of `out`.
 *
 * An empty input gives `init`, or a built-in operator's identity. With your own operator, `init`
 * is required if the input is empty or has its length on the device.
 *
 * An f16 or bf16 result is computed in f32, and rounded once. That holds for the members of a
 * struct or zip too, unless your own operator makes them. Floats are added in short runs, whose
 * sums are added in turn: an f32 sum of 4 × 10^8 items of one sign is within 0.1%.
 *
 * An `init` of another type may round to a float, but must otherwise keep its value, or the call is
 * refused; if only the device can tell, AW_ERROR_DATA surfaces. Two more kinds are taken: for
 * AW_MIN and AW_MAX, a number beyond the identity, such as an infinity for integers, stands for the
 * identity; and for the bitwise operators, a negative number stands for its bits.
 *
 * Overlap: `out` may be `init`. Repeatable: the same bits on every run.
 *
 * With `reproducible`, indices alone fix the order. The items are cut into blocks by the binary
 * digits of their count, the largest first: 13 into 8, 4 and 1. A block's sum is that of its first
 * half and its second. Then `init` and the blocks are combined from left to right. No multiply and
 * add are fused, in your own functions either. So floats get the same bits, a NaN's payload aside,
 * on all devices that keep denormals, as long as your functions round alike there: `+`, `-`, `*`
 * and fma() do, while division and the maths functions need not.
 */
AW_API aw_status aw_reduce(aw_context *context, aw_view in, aw_view out,
                           const aw_reduce_options *options);

AW_END_DECLS

#endif
