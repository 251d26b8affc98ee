/* Gives each group of a task cells in proportion to its items in a sample, so that lanes seldom
 * meet however few or skewed the groups are. Without GROUP_SURVEYS, all have their usual spreads.
 *
 * Spreads decide how sums round, so their sizes follow only from counts that timing cannot change.
 * Groups are ranked in *levels* of half an octave. Every two levels double the cells, from a *lift*
 * that is as high as the table allows. Higher levels come first, which aligns each spread. */
#pragma once

#include "tables.cl"

enum {
    SURVEY_LEVELS = 32,
    SURVEY_LIFTS = 48,
    /* A lane's items in a sample, which has some 4,096. */
    SURVEY_ITEMS = AW_TILE_ITEMS <= 4096 ? AW_ROWS * AW_PACKET : AW_DIVIDE_UP(4096, AW_GROUP_SIZE)
};
#define SURVEY_BITS (UINT_MAX >> (32 - SURVEY_ITEMS))

typedef struct survey {
    ushort spreads[GROUP_SURVEYS ? GROUP_COUNT : 1];
    uint groups_at[SURVEY_LEVELS];
    uint next_cell_at[SURVEY_LEVELS];
    uint lift; /* 0 if the groups have their usual spreads. */
} survey;

AW_INLINE uint survey_spread_of(local const survey *s, uint group)
{
    return GROUP_SURVEYS && s->lift ? s->spreads[group]
                                    : group_spread(group * GROUP_COPIES, GROUP_COPIES);
}

/* Starts at the tile of which this warp samples its strip. Those lie evenly along the span, so that
 * groups which drift show. */
AW_INLINE group_span survey_sample_of(group_span span)
{
    const ulong tiles = sub_sat(span.end, span.begin) / AW_TILE_ITEMS;
    span.begin += (ulong)((uint)min(tiles, 1UL << 20) * aw_warp() / AW_WARPS) * AW_TILE_ITEMS;
    return span;
}

/* The sample is counted in the first of the `tables`, which must be cleared afterwards. */
AW_INLINE local uint *survey_counts(local group_table *tables)
{
    return group_head(tables, 0);
}

AW_INLINE void survey_clear(local survey *s, local group_table *tables)
{
    for (uint group = aw_local_id(); group < GROUP_COUNT; group += AW_GROUP_SIZE)
        survey_counts(tables)[group] = 0;
    for (uint level = aw_local_id(); level < SURVEY_LEVELS; level += AW_GROUP_SIZE)
        s->groups_at[level] = 0;
    if (aw_local_id() == 0)
        s->lift = 0;
    aw_group_sync(); /* All is clear before any counts. */
}

AW_INLINE uint survey_level_of(local group_table *tables, uint group)
{
    const uint count = survey_counts(tables)[group];
    return 32 - clz(count * count);
}

AW_INLINE uint survey_copies(uint level, uint lift)
{
    return min(1U << sub_sat(level + lift, (uint)SURVEY_LEVELS) / 2, (uint)AW_LANES);
}

/* The cells of all levels from `least` up. */
AW_INLINE uint survey_cells(local const survey *s, uint least, uint lift)
{
    uint cells = 0;
#pragma unroll 8
    for (uint level = 0; level < SURVEY_LEVELS; level++)
        cells += s->groups_at[level] * (level >= least ? survey_copies(level, lift) : 0);
    return cells;
}

/* Ranks the first `groups`, once they are counted. */
AW_INLINE void survey_rank(local survey *s, local group_table *tables, uint groups)
{
    for (uint group = aw_local_id(); group < groups; group += AW_GROUP_SIZE)
        atomic_inc(&s->groups_at[survey_level_of(tables, group)]);
    aw_group_sync(); /* All groups are ranked before the levels are read. */
}

/* Whether with the usual spreads, lanes would meet more than about once in a round. A level's power
 * of two is about 1.5 times the square of its groups' counts. */
AW_INLINE bool survey_foresees_crowds(local const survey *s)
{
    const uint rounds = SURVEY_ITEMS * AW_WARPS;
    uint squares = 0;
    for (uint level = 2; level < SURVEY_LEVELS; level++)
        squares += s->groups_at[level] << (level - 2);
    return squares > rounds * rounds * GROUP_COPIES * 3 / 4;
}

/* Spreads the `groups` that were ranked, and returns true, if otherwise lanes would crowd. What is
 * opaque would take many registers if it were worked out ahead of a caller's loop. */
AW_INLINE bool survey_spread(local survey *s, local group_table *tables, uint groups)
{
    groups = survey_foresees_crowds(s) ? groups : 0;
    for (uint lift = aw_local_id(); groups && lift < SURVEY_LIFTS; lift += AW_GROUP_SIZE)
        if (survey_cells(s, 0, aw_opaque(lift)) <= GROUP_CELLS)
            atomic_max(&s->lift, lift);
    aw_group_sync(); /* All lifts are tried before the highest is read. */
    for (uint level = aw_local_id(); groups && level < SURVEY_LEVELS; level += AW_GROUP_SIZE)
        s->next_cell_at[level] = survey_cells(s, aw_opaque(level + 1), s->lift);
    aw_group_sync(); /* Each level has its cells before its groups take them. */
    for (uint group = aw_local_id(); group < groups; group += AW_GROUP_SIZE) {
        const uint level = survey_level_of(tables, group), copies = survey_copies(level, s->lift);
        s->spreads[group] = group_spread(atomic_add(&s->next_cell_at[level], copies), copies);
    }
    aw_group_sync(); /* Spreads are set before they are read, and counts read before they go. */
    return groups;
}
