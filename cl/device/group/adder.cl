/* How a warp adds items to its table. Slots: those of tables.cl.
 *
 * Lanes that meet in a cell combine their values first, in the order of the lanes. They notice each
 * other because each takes the cell by swapping a mark into it, which is cheaper than to match all
 * their cells. Both ways give the same sums. */
#pragma once

#include "tables.cl"

#include <anywarp/warp/vote.cl>

/* A warp at its table. Swaps at one cell take turns, so while its lanes crowd, it only matches. */
typedef struct group_adder {
    local aw_lanes *lanes;
    local group_table *table;
    uint mark;
    bool is_crowded;
} group_adder;

AW_INLINE group_adder group_adder_at(local aw_lanes *lanes, local group_table *tables)
{
    return (group_adder){lanes, &tables[aw_warp()], aw_opaque(GROUP_TAKEN + aw_lane())};
}

#if GROUP_SHARES_CELLS
/* More meetings in a warp than this make a crowd. That changes how sums round, so it must be
 * noticed whichever lanes came first. */
#define GROUP_MOST_CALM max(AW_LANES / 4, 3)

/* Whether a lane's `cell`, whose `head` it has read, holds a sum. It will afterwards. Native lanes
 * ask all or none, so that they never diverge. */
AW_INLINE bool group_has_sum(const group_adder *adder, uint cell, uint head)
{
    bool has_sum = cell < GROUP_CELLS;
    if (AW_NATIVE_LANES ? aw_warp_any(adder->lanes, head == GROUP_EMPTY) : head == GROUP_EMPTY)
        has_sum &= group_use(adder->table, cell);
    return has_sum;
}

/* Combines the values of each set of `peers` in its last lane, by pointer jumping, and returns
 * whether this is one. Plain lanes take all the rounds, to keep in step with other warps. */
AW_INLINE bool group_join_peers(const aw_env *env, local aw_lanes *lanes, aw_mask peers,
                                carry_t *value)
{
    enum { MOST_PEERS = GROUP_SURVEYS ? AW_LANES : AW_LANES / GROUP_COPIES };
    const aw_mask earlier = peers & aw_lanes_below(aw_lane());
    uint source = aw_last_lane(earlier | 1);
    source = earlier ? source : UINT_MAX;
    AW_ROLLED
    for (uint joined = 1;
         AW_NATIVE_LANES ? aw_warp_any(lanes, source < AW_LANES) : joined < MOST_PEERS;
         joined *= 2) {
        const carry_t before = carry_shuffle(lanes, *value, source % AW_LANES);
        const uint further = aw_shuffle(lanes, source, source % AW_LANES);
        if (source < AW_LANES) {
            *value = op_apply(env, before, *value);
            source = further;
        }
    }
    return peers >> aw_lane() == 1;
}

/* A lane takes its `cell` to get its `head`, and whether it holds a sum. Of lanes that share one,
 * one gets all their values, and the others turn to their spare cells. */
AW_INLINE bool group_take_by_match(const aw_env *env, group_adder *adder, uint *cell, uint *head,
                                   carry_t *value)
{
    if (AW_NATIVE_LANES)
        aw_warp_sync(); /* Other lanes' writes come before this one's reads. */
    const aw_mask peers = aw_match(adder->lanes, *cell, 32 - __builtin_clz(GROUP_ALL_CELLS - 1));
    const bool is_last = group_join_peers(env, adder->lanes, peers, value);
    if (AW_NATIVE_LANES)
        adder->is_crowded = aw_warp_count(adder->lanes, !is_last) > GROUP_MOST_CALM;
    *cell = is_last ? *cell : GROUP_SPARE_CELL;
    *head = *group_head(adder->table, *cell);
    return group_has_sum(adder, *cell, *head);
}

/* The usual meetings are of two lanes. The one that came first to the cell got its `head`, and
 * finds the other's mark there now. It takes that lane's value. Returns false, and changes nothing,
 * for a crowd, or any other meeting: of more lanes, or at a sum that looks like a mark. */
AW_INLINE bool group_join_pairs(const aw_env *env, const group_adder *adder, uint head, uint *cell,
                                carry_t *value)
{
    aw_warp_sync(); /* All swaps come before the marks are read. */
    const uint last = *group_head(adder->table, *cell) - GROUP_TAKEN;
    const bool gives = head - GROUP_TAKEN < AW_LANES, takes = !gives && last != aw_lane();
    aw_warp_sync(); /* They are read before any lane writes. */
    const uint meetings = aw_warp_count(adder->lanes, gives);
    if (meetings != min(aw_warp_count(adder->lanes, takes), (uint)GROUP_MOST_CALM))
        return false;
    const carry_t given = carry_shuffle(adder->lanes, *value, last);
    const bool is_first = aw_lane() < last;
    if (takes)
        *value = op_apply(env, carry_choose(is_first, *value, given),
                          carry_choose(is_first, given, *value));
    *cell = gives ? GROUP_SPARE_CELL : *cell;
    return true;
}

AW_INLINE bool group_take_by_swap(const aw_env *env, group_adder *adder, uint *cell, uint *head,
                                  carry_t *value)
{
    aw_warp_sync(); /* Other lanes' writes for earlier items come before this one's reads. */
    *head = atomic_xchg(group_head(adder->table, *cell), adder->mark);
    if (!aw_warp_any(adder->lanes, *head - GROUP_TAKEN < AW_LANES) ||
        group_join_pairs(env, adder, *head, cell, value))
        return group_has_sum(adder, *cell, *head);
    atomic_xor(group_head(adder->table, *cell), *head ^ adder->mark); /* This undoes the swaps. */
    return group_take_by_match(env, adder, cell, head, value);
}

/* Adds one item a lane, unless its `cell` is the spare one. */
AW_INLINE void group_add(const aw_env *env, group_adder *adder, bool swaps, uint cell,
                         carry_t value)
{
    uint head;
    const bool has_sum = swaps ? group_take_by_swap(env, adder, &cell, &head, &value)
                               : group_take_by_match(env, adder, &cell, &head, &value);
    group_cell held;
    group_read(adder->table, cell, &held);
    held.head = head;
    if (has_sum)
        value = op_apply(env, held.sum, value);
    group_write(adder->table, cell, value);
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
    if (AW_NATIVE_LANES && adder->is_crowded) {
        const uint places = group_join_runs(env, adder->lanes, cells, values);
        AW_EACH(k, AW_PACKET)
            if (places >> k & 1)
                group_add(env, adder, false, cells[k], values[k]);
    } else {
        AW_EACH(k, AW_PACKET)
            group_add(env, adder, AW_NATIVE_LANES, cells[k], values[k]);
    }
}
#else
AW_INLINE void group_add_packet(const aw_env *env, group_adder *adder, uint *cells, carry_t *values)
{
    AW_EACH(k, AW_PACKET)
        if (cells[k] < GROUP_CELLS) {
            group_cell held;
            group_read(adder->table, cells[k], &held);
            if (held.head != GROUP_EMPTY || group_use(adder->table, cells[k]))
                values[k] = op_apply(env, held.sum, values[k]);
            group_write(adder->table, cells[k], values[k]);
        }
}
#endif
