/* Sums by group in local memory. Slots: those of items.cl and partials.cl.
 *
 * Each warp has a table of its own, so the order of its sums is that of its items, and no operator
 * needs to be atomic. A group has a run of cells, over which the lanes spread: GROUP_COPIES, unless
 * a survey shares out those and GROUP_EXTRA_CELLS.
 */
#pragma once

#include "items.cl"

#define GROUP_CELLS (GROUP_COUNT * GROUP_COPIES + GROUP_EXTRA_CELLS)
#define GROUP_SHARES_CELLS (GROUP_COPIES < AW_LANES)
enum { GROUP_WORDS = AW_DIVIDE_UP(sizeof(carry_t), sizeof(group_word)) };

typedef union group_cell {
    group_word words[GROUP_WORDS];
    uint head;
    carry_t sum;
} group_cell;

/* Marks that a cell's head may hold. A sum can have the same bits, so each is only a hint. */
#define GROUP_EMPTY 0x7fa5c3a1U
#define GROUP_TAKEN 0x7fa5c3c0U /* Plus the lane that took it. */

/* A lane with nothing to add has a spare cell. Where cells are shared it takes that, so that none
 * branches. */
enum { GROUP_ALL_CELLS = GROUP_CELLS + (GROUP_SHARES_CELLS ? AW_LANES : 0) };
#define GROUP_SPARE_CELL (GROUP_CELLS + aw_lane())

enum { GROUP_USED_WORDS = AW_DIVIDE_UP(GROUP_ALL_CELLS, 32) };

/* A cell's words lie apart, so that neighbouring cells are in different banks. An operator need
 * have no identity, so a bit says which cells hold a sum. */
typedef struct group_table {
    group_word words[GROUP_WORDS][GROUP_ALL_CELLS];
    uint used[GROUP_USED_WORDS];
} group_table;

/* A group's *spread* names its cells, which are a power of two, and aligned to that. Their number
 * is thus its lowest set bit. */
AW_INLINE uint group_spread(uint first_cell, uint copies)
{
    return 2 * first_cell + copies;
}

AW_INLINE bool group_is_spread(uint number)
{
    return number < 2 * GROUP_CELLS;
}

AW_INLINE uint group_copies_in(uint spread)
{
    return spread & -spread;
}

/* `copy` is taken modulo their number. */
AW_INLINE uint group_cell_in(uint spread, uint copy)
{
    const uint low_bits = spread ^ (spread - 1);
    return (spread & ~low_bits | 2 * copy & low_bits) / 2;
}

AW_INLINE local uint *group_head(local group_table *table, uint cell)
{
    return (local uint *)&table->words[0][cell];
}

/* The cell is not returned, since Oclgrind cannot load what its compiler makes of that. */
AW_INLINE void group_read(local const group_table *table, uint cell, group_cell *held)
{
    AW_EACH(w, GROUP_WORDS)
        held->words[w] = table->words[w][cell];
}

AW_INLINE void group_write(local group_table *table, uint cell, carry_t sum)
{
    group_cell made = {{0}};
    made.sum = sum;
    AW_EACH(w, GROUP_WORDS)
        table->words[w][cell] = made.words[w];
}

AW_INLINE bool group_is_used(local const group_table *table, uint cell)
{
    return table->used[cell / 32] >> cell % 32 & 1;
}

/* Returns whether it was used already. */
AW_INLINE bool group_use(local group_table *table, uint cell)
{
    return atomic_or(&table->used[cell / 32], 1U << cell % 32) >> cell % 32 & 1;
}

AW_INLINE void group_clear(local group_table *table)
{
    for (uint cell = aw_lane(); cell < GROUP_ALL_CELLS; cell += AW_LANES)
        *group_head(table, cell) = GROUP_EMPTY;
    for (uint word = aw_lane(); word < GROUP_USED_WORDS; word += AW_LANES)
        table->used[word] = 0;
}
