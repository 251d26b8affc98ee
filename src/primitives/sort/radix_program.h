/* What the radix sort's planners share. */
#ifndef AWI_SORT_RADIX_PROGRAM_H
#define AWI_SORT_RADIX_PROGRAM_H

#include "expr/program.h"
#include "primitives/engine/pairs.h"
#include "primitives/sort/radix.h"

enum {
    AWI_RADIX_DIGIT_BITS = 8,
    AWI_RADIX_DIGITS = 1 << AWI_RADIX_DIGIT_BITS,
    /* No fewer than make up the state of cl/device/sort/radix/onesweep_state.cl. */
    AWI_ONESWEEP_STATE_COUNTS = 64 / AWI_RADIX_DIGIT_BITS * (AWI_RADIX_DIGITS + 4)
};

/* A program for a file that includes cl/device/sort/radix/key.cl, with the slots `keys` and
 * `length`. */
awi_program *awi_radix_program(awi_call *call, const char *file, awi_tile tile,
                               const awi_radix_sort *sort, const awi_range *keys);

/* Adds the other slots of cl/device/sort/radix/entry.cl. */
void awi_radix_move_slots(awi_program *program, awi_pairs from, awi_pairs to);

uint32_t awi_radix_passes(const awi_radix_sort *sort);

/* The size of a radix_entry, and of a radix_cell of cl/device/sort/radix/cell.cl. */
uint32_t awi_radix_entry_bytes(awi_call *call, awi_pairs pairs);
uint32_t awi_radix_cell_bytes(awi_call *call, awi_pairs pairs);

/* A tile for small.cl or tile_sort.cl, in cl/device/sort/radix/. */
awi_tile awi_radix_tile(awi_call *call, awi_family family, awi_pairs pairs);

/* The type of a pass's counts, and of its places in the output. */
void awi_define_radix_count(awi_program *program, aw_type type);

/* The upsweep, scan and downsweep of a program built on cl/device/sort/radix/chunk.cl. Both kernels
 * get `arguments`. `table` may be cut to the part that is in use. */
void awi_plan_chunk_pass(awi_call *call, awi_program *program, uint64_t groups,
                         const awi_range *table, const awi_argument *arguments, size_t count);

/* Sorts each `run` keys, at most a tile, by themselves, into `to`. That may be exactly the input.
 */
void awi_plan_tile_sorts(awi_call *call, const awi_radix_sort *sort, awi_tile tile, uint64_t run,
                         awi_pairs to);

/* If the keys are few enough for one launch or two, plans their sort and returns true. */
bool awi_plan_if_few(awi_call *call, const awi_radix_sort *sort);

/* Plans the methods of cl/device/sort/bucket/plan.cl. Returns one u32, the aw_sort_method that the
 * device chose, of which AW_SORT_BY_DIGITS leaves the keys unsorted; or NULL if none can suit them.
 */
const awi_range *awi_plan_buckets(awi_call *call, const awi_radix_sort *sort);

/* Whether those methods, if planned, leave no key unsorted: each byte has a counter. */
static inline bool awi_is_always_counted(const awi_radix_sort *sort)
{
    return awi_size_of(sort->in.keys->type) == 1;
}

/* The stable sort of any length, a digit a pass. If the keys `may_be_few`, as with a caller's
 * length on the device, its program has a quicker way for those too. */
void awi_plan_radix_passes(awi_call *call, const awi_radix_sort *sort, bool may_be_few);

#endif
