/** @file
 * Random numbers from Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). Not for cryptography.
 *
 * Number i of a stream depends only on the options and i, so two calls of 5 numbers give what one
 * call of 10 does. `<anywarp/random.cl>` gives your own kernels and functions the same numbers.
 *
 * Repeatable: the same bits on every run and every device, unless those are denormal. Normal
 * numbers may differ between devices by 1e-5 deviations in f32, and by 1e-13 in f64.
 */
#ifndef ANYWARP_RANDOM_H
#define ANYWARP_RANDOM_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** By default integers take every value of their type, and floats are uniform in [0, 1).
 * Options for another type or distribution than the one in use are refused. */
typedef struct aw_random_options {
    uint64_t size;
    uint64_t seed;
    uint64_t stream; /**< Each seed has 2^64 independent streams. */
    uint64_t offset; /**< The numbers of the stream to skip. */

    /** Integers: one of the `choices` values from `least` on, each exactly as likely. */
    int64_t least;
    uint64_t choices;

    /** Floats: uniform in [`low`, `high`), once those are rounded to the type. */
    double low, high;

    /** Floats: normal, and always finite. A `deviation` of zero stands for 1. */
    aw_flag normal;
    double mean, deviation;
} aw_random_options;

#define AW_RANDOM(...) AW_OPTIONS(aw_random_options, __VA_ARGS__)

/** Fills `out`, which has integers, f32 or f64, with random numbers. */
AW_API aw_status aw_random(aw_context *context, aw_view out, const aw_random_options *options);

/** The `count` numbers that aw_random() would write, computed where they are read. */
AW_API aw_view aw_random_view(aw_type type, uint64_t count, const aw_random_options *options);

AW_END_DECLS

#endif
