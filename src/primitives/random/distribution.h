/* From aw_random_options to the OpenCL C that draws such numbers. */
#ifndef AWI_RANDOM_DISTRIBUTION_H
#define AWI_RANDOM_DISTRIBUTION_H

#include <anywarp/function.h>
#include <anywarp/random.h>

enum { AWI_RANDOM_BLOCK_BYTES = 16 };

/* The arguments from which a generated function finds its random number. */
typedef enum awi_random_input {
    AWI_FROM_BLOCK, /* `a` is a block, and `b` a number within it. */
    AWI_FROM_INDEX, /* `a` is a number within the stream. */
    AWI_RANDOM_INPUTS
} awi_random_input;

/* The numbers of `type` in one block of a stream. */
uint32_t awi_numbers_per_block(aw_type type);

/* Refuses options that do not suit `count` numbers of `type`. */
aw_status awi_random_function(aw_type type, uint64_t count, const aw_random_options *options,
                              awi_random_input input, aw_function *function);

#endif
