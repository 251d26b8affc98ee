/* Sorting a hash table's codes; the host's side of cl/device/hash/tile_sort.cl and sort.cl. */
#ifndef AWI_HASH_SORT_H
#define AWI_HASH_SORT_H

#include "primitives/engine/pairs.h"
#include "primitives/hash/table.h"

/* Whether tile_sort.cl can sort the table's codes: those of one word. */
static inline bool awi_sorts_in_tiles(const awi_hash_table *table)
{
    return awi_scalar_of(table->code_type);
}

/* A tile of `family` for that, and for fill.cl. */
awi_tile awi_hash_tile(awi_call *call, awi_family family, const awi_hash_table *table);

/* A program for a file that reads the keys and optional values `in`. */
awi_program *awi_hash_pairs_program(awi_call *call, const char *file, awi_tile tile,
                                    const awi_hash_table *table, awi_pairs in);

/* Fills the scratch `out` with the codes of the keys `in`, and with their values, in the stable
 * order of the codes. */
void awi_plan_sorted_codes(awi_call *call, const awi_hash_table *table, awi_pairs in,
                           awi_pairs out);

#endif
