/* What both kinds of group-by share; the host's side of cl/device/group/tables.cl and totals.cl. */
#ifndef AWI_GROUP_TABLES_H
#define AWI_GROUP_TABLES_H

#include "expr/program.h"
#include "primitives/engine/pairs.h"
#include "primitives/sort/radix.h"

/* Tasks that are folded in advance; see cl/device/group/numbered_totals.cl. */
enum { AWI_GROUP_RUN_TASKS = 64 };

typedef struct awi_group_input {
    awi_pairs pairs;
    const awi_range *where; /* Bools, or NULL. */
    const awi_function *op;
    aw_type sum; /* What values are combined in. */
} awi_group_input;

/* Pairs up a caller's operands. `where` may be NULL, and `sum` is left to set. */
awi_group_input awi_group_input_of(awi_call *call, awi_pairs pairs, const awi_range *where,
                                   const awi_function *op);

/* The operands for a sort, into scratch, of the pairs that `where` keeps. With `where` this plans
 * their selection, and the sort is in place. */
awi_radix_sort awi_plan_kept_pairs(awi_call *call, const awi_group_input *in);

/* Each warp's table, and what the tasks leave behind; see cl/device/group/partials.cl. */
typedef struct awi_group_tables {
    uint32_t bits, place_bits; /* Of a group's number in a table, and of its place. */
    uint32_t copies, extra_cells;
    bool surveys;
    uint32_t shared_bytes;   /* Local memory that a work-group needs beside its tables. */
    const awi_range *starts; /* NULL without windows. */
    awi_tile tile;
    uint64_t tasks;
    const awi_range *sums, *entries;
} awi_group_tables;

/* The most bits of a table of which local memory holds `warps`, if a work-group also takes
 * `shared_bytes` for each group. */
uint32_t awi_most_group_bits(const awi_call *call, aw_type sum, uint32_t warps,
                             uint32_t shared_bytes);

/* The fewest warps, each with a large table, that still beat a sort. */
uint32_t awi_fewest_group_warps(const awi_call *call, aw_type sum);

/* Tables for `groups`, with their bits and copies set. */
awi_group_tables awi_group_tables_for(const awi_call *call, aw_type sum, uint64_t groups,
                                      uint32_t most_bits);

/* Sets any survey, and the tile, whose work-groups have at most `most_warps`, and returns into how
 * many chunks the input should be cut. */
uint64_t awi_choose_group_tile(awi_call *call, const awi_group_input *in, awi_group_tables *tables,
                               uint32_t most_warps);

/* Takes the scratch of `tasks`, and returns a program for a file that includes tables.cl. */
awi_program *awi_group_tables_program(awi_call *call, const char *file, const awi_group_input *in,
                                      awi_group_tables *tables, uint64_t tasks);

/* The lanes that combine one group's sums: a warp, or with windows, which leave each few sums, one.
 * Many numbered groups share warps, whose loads of neighbouring sums then coalesce. */
uint32_t awi_group_team_size(const awi_call *call, const awi_group_tables *tables);

/* A program for a file that includes totals.cl, and its tile. */
awi_program *awi_group_totals_program(awi_call *call, const char *file, const awi_function *op,
                                      const awi_group_tables *tables, awi_tile *tile);

#endif
