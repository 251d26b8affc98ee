/* Sums by group in local memory. Slots: those of items.cl and partials.cl.
 *
 * Each warp has a table of its own, so the order of its sums is that of its items, and no operator
 * needs to be atomic. A table has GROUP_COPIES cells for each group, over which the lanes spread.
 * Lanes that still meet in a cell combine their values first. They notice each other because each
 * takes the cell by swapping a mark into it, which is cheaper than to match all their numbers.
 */
#pragma once

#include "items.cl"

#include <anywarp/warp/vote.cl>

#define GROUP_CELLS (GROUP_COUNT * GROUP_COPIES)
#define GROUP_SHARES_CELLS (GROUP_COPIES < AW_LANES)
#define GROUP_SURVEYS (GROUP_HAS_KEYS && GROUP_SHARES_CELLS) /* See survey.cl. */
enum { GROUP_WORDS = AW_DIVIDE_UP(sizeof(carry_t), sizeof(group_word)) };

typedef union group_cell {
    group_word words[GROUP_WORDS];
    uint head;
    carry_t sum;
} group_cell;

/* Marks that a cell's head may hold. A sum can have the same bits, so each is only a hint. */
#define GROUP_EMPTY 0x7fa5c3e1U
#define GROUP_TAKEN 0x7fa5c3e2U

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

/* The first `groups` have `each` cells. After a survey there may be more, which have one. */
typedef struct group_copies {
    uint groups, each;
} group_copies;

/* A warp at its table. Swaps at one cell take turns, so while its lanes crowd, it only matches. */
typedef struct group_adder {
    local aw_lanes *lanes;
    local group_table *table;
    group_copies copies;
    uint own_copy;
    bool is_crowded;
} group_adder;

AW_INLINE uint group_cell_of(group_copies copies, uint group, uint copy)
{
    const uint cell = group * copies.each + copy;
    return GROUP_SURVEYS ? min(cell, group + copies.groups * (copies.each - 1)) : cell;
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

AW_INLINE void group_set_copies(group_adder *adder, group_copies copies)
{
    adder->copies = copies;
    adder->own_copy = aw_lane() % copies.each;
}

/* Empties the table, which then has GROUP_COPIES for all groups. */
AW_INLINE void group_clear(group_adder *adder)
{
    for (uint cell = aw_lane(); cell < GROUP_ALL_CELLS; cell += AW_LANES) {
        *group_head(adder->table, cell) = GROUP_EMPTY;
        if (cell % 32 == 0)
            adder->table->used[cell / 32] = 0;
    }
    group_set_copies(adder, (group_copies){GROUP_COUNT, GROUP_COPIES});
    adder->is_crowded = false;
}

#if GROUP_SHARES_CELLS
/* Up to this many meetings in a warp are faster settled one by one than by a match. */
#define GROUP_MOST_PAIRS 3
/* More make a crowd. It changes how sums round, so it takes more than timing could tip. */
#define GROUP_MOST_CALM max(AW_LANES / 4, GROUP_MOST_PAIRS)

/* Combines the values of each set of `peers` in its last lane, and returns whether this is one.
 * Peers count from the last. In each round the even ones take the value of the next, and the odd
 * ones drop out. Plain lanes take all the rounds, as they must keep in step with other warps. */
AW_INLINE bool group_join_peers(const aw_env *env, local aw_lanes *lanes, aw_mask peers,
                                carry_t *value)
{
    enum { MOST_PEERS = GROUP_SURVEYS ? AW_LANES : AW_LANES / GROUP_COPIES };
    aw_mask earlier = peers & aw_lanes_below(aw_lane());
    const aw_mask later = peers & ~(aw_mask)1 << aw_lane();
    AW_ROLLED
    for (uint round = 1; AW_NATIVE_LANES ? aw_ballot(lanes, earlier != 0) != 0 : round < MOST_PEERS;
         round *= 2) {
        const carry_t next = carry_shuffle(lanes, *value, aw_last_lane(earlier | 1));
        const bool is_odd = aw_count_lanes(later) & round;
        if (earlier && !is_odd)
            *value = op_apply(env, next, *value);
        const aw_mask odd = aw_ballot(lanes, is_odd);
        earlier = is_odd ? 0 : earlier & ~odd;
    }
    return !later;
}

/* The usual meetings, of just two lanes, of which the `late` one hands the other its value. Stops
 * and returns false at any other: of more lanes, or of one whose sum only looks taken. */
AW_INLINE bool group_join_pairs(const aw_env *env, local aw_lanes *lanes, aw_mask late, uint *cell,
                                carry_t *value)
{
    while (late) {
        const uint giver = aw_last_lane(late);
        const bool is_peer = *cell == aw_shuffle(lanes, *cell, giver);
        const carry_t given = carry_shuffle(lanes, *value, giver);
        late ^= (aw_mask)1 << giver;
        const aw_mask takers = aw_ballot(lanes, is_peer && aw_lane() != giver);
        if (!takers || takers & late)
            return false;
        const bool is_first = aw_lane() < giver;
        if (aw_lane() == giver)
            *cell = GROUP_SPARE_CELL;
        else if (is_peer)
            *value = op_apply(env, carry_choose(is_first, *value, given),
                              carry_choose(is_first, given, *value));
    }
    return true;
}

/* Returns the head of `cell`. Of lanes that share one, one gets all their values, and the others
 * turn to their spare cells. If it `swaps`, which of them came first changes no sum. */
AW_INLINE uint group_take(const aw_env *env, group_adder *adder, bool swaps, uint *cell,
                          carry_t *value)
{
    local aw_lanes *const lanes = adder->lanes;
    local group_table *const table = adder->table;
    if (AW_NATIVE_LANES)
        aw_warp_sync(); /* Other lanes' writes for earlier items come before this one's reads. */
    if (swaps) {
        local uint *const swapped = group_head(table, *cell);
        const uint head = atomic_xchg(swapped, GROUP_TAKEN);
        const aw_mask late = aw_ballot(lanes, head == GROUP_TAKEN);
        if (!late || (aw_count_lanes(late) <= GROUP_MOST_PAIRS &&
                      group_join_pairs(env, lanes, late, cell, value)))
            return head;
        aw_warp_sync(); /* All swaps come before the heads are put back. */
        /* Opaque, or every item would keep the result of the test above. */
        if (aw_opaque(head) != GROUP_TAKEN)
            *swapped = head;
        aw_warp_sync(); /* They are back before they are read. */
    }
    const aw_mask peers = aw_match(lanes, *cell, 32 - __builtin_clz(GROUP_ALL_CELLS - 1));
    const bool is_last = group_join_peers(env, lanes, peers, value);
    if (AW_NATIVE_LANES)
        adder->is_crowded = aw_warp_count(lanes, !is_last) > GROUP_MOST_CALM;
    *cell = is_last ? *cell : GROUP_SPARE_CELL;
    return *group_head(table, *cell);
}
#endif

/* Adds one item a lane, unless its `cell` is the spare one. */
AW_INLINE void group_add(const aw_env *env, group_adder *adder, bool swaps, uint cell,
                         carry_t value)
{
    local group_table *const table = adder->table;
    group_cell held;
#if GROUP_SHARES_CELLS
    const uint head = group_take(env, adder, swaps, &cell, &value);
    group_read(table, cell, &held);
    held.head = head;
#else
    if (cell >= GROUP_CELLS)
        return;
    group_read(table, cell, &held);
#endif
    bool has_sum = !GROUP_SHARES_CELLS || cell < GROUP_CELLS;
    if (held.head == GROUP_EMPTY)
        has_sum &= group_use(table, cell);
    if (has_sum)
        value = op_apply(env, held.sum, value);
    group_write(table, cell, value);
}

/* If most packets lie within runs of one group, each item takes the value of a neighbour before it
 * in its cell. Returns a bit for each place at which some lane then has an item left. */
AW_INLINE uint group_join_runs(const aw_env *env, local aw_lanes *lanes, uint *cells,
                               carry_t *values)
{
    if (aw_warp_count(lanes, cells[0] == cells[AW_PACKET - 1]) < AW_LANES * 3 / 4)
        return UINT_MAX;
    uint places = 1U << (AW_PACKET - 1);
    AW_EACH(k, AW_PACKET - 1) {
        if (cells[k] < GROUP_CELLS && cells[k] == cells[k + 1]) {
            values[k + 1] = op_apply(env, values[k], values[k + 1]);
            cells[k] = GROUP_SPARE_CELL;
        }
        places |= aw_warp_any(lanes, cells[k] < GROUP_CELLS) << k;
    }
    return places;
}

/* Adds a packet for each lane of the warp. */
AW_INLINE void group_add_packet(const aw_env *env, group_adder *adder, uint *cells, carry_t *values)
{
    if (AW_NATIVE_LANES && GROUP_SHARES_CELLS && adder->is_crowded) {
        const uint places = group_join_runs(env, adder->lanes, cells, values);
        AW_EACH(k, AW_PACKET)
            if (places >> k & 1)
                group_add(env, adder, false, cells[k], values[k]);
    } else {
        AW_EACH(k, AW_PACKET)
            group_add(env, adder, AW_NATIVE_LANES, cells[k], values[k]);
    }
}
