/* Sums of segments, each by a team, with no search and no wait for other work-groups. Slots:
 * first_team_bits, and those of spans.cl and teams.cl.
 *
 * A work-group takes as many segments as it has teams. The few that are far longer
 * than the rest are left to another round, which has as few teams as they need, so larger ones.
 */
#pragma once

#include <anywarp/device/engine/spans.cl>

#include "teams.cl"

/* In a step, each member loads SPAN_ROWS items. A round takes as long as a few steps. */
#define SPAN_FEW_STEPS 3
#define SPAN_MOST_STEPS (UINT_MAX / 2 / AW_GROUP_SIZE)

typedef struct span_storage {
    team_storage teams;
    ushort left[AW_GROUP_SIZE]; /* The segments that are left to the next round. */
    /* The steps of all long segments, and how many were left. Rounds take differences of these. */
    uint steps, leavers;
} span_storage;

/* The sum of a member's items from place `own` of a span on, up to `end`; unspecified for none. It
 * has SPAN_ROWS of them, `stride` apart, in each `step` places. */
AW_INLINE carry_t span_own_sum(const aw_env *env, span_index begin, span_index own, span_index end,
                               uint stride, uint step)
{
    carry_t sum = carry_none().value;
    AW_ROLLED
    for (span_index place = own; place < end; place += step) {
        const uint rest = min(end - place, (span_index)step);
        const ulong first = aw_opaque64(begin + place);
        carry_t items[SPAN_ROWS];
        AW_EACH(row, SPAN_ROWS)
            if (row == 0 || row * stride < rest)
                items[row] = in_load(env, first + row * stride);
        aw_issue_loads();
        /* The step is summed apart, so that a long sum rounds less. */
        AW_EACH(row, SPAN_ROWS)
            if (row > 0 && row * stride < rest)
                items[0] = op_apply(env, items[0], items[row]);
        if (place > own)
            items[0] = op_apply(env, sum, items[0]);
        sum = items[0];
    }
    return sum;
}

/* Gives each team's first member the sum of its span, unless that is empty. */
AW_INLINE carry_t span_sum(const aw_env *env, local team_storage *storage, uint team_bits,
                           span_bounds span)
{
    const uint team = 1U << team_bits, member = aw_local_id() & (team - 1);
    span_index holders = span.length;
    carry_t sum;
    if (!SUMS_COMMUTE) {
        const span_index each = (span.length >> team_bits) + 1, own = member * each;
        sum = span_own_sum(env, span.begin, own, min(own + each, span.length), 1, SPAN_ROWS);
        holders = AW_DIVIDE_UP(span.length, each);
    } else if (team < AW_LANES) {
        sum = span_own_sum(env, span.begin, member, span.length, team, SPAN_ROWS * team);
    } else {
        /* A strip for each warp makes the stride a constant, so its loads share one address. */
        enum { STRIP = SPAN_ROWS * AW_LANES };
        sum = span_own_sum(env, span.begin, member / AW_LANES * STRIP + aw_lane(), span.length,
                           AW_LANES, SPAN_ROWS * team);
        holders = span.length / STRIP * AW_LANES + min((uint)(span.length % STRIP), (uint)AW_LANES);
    }
    return team_join(env, storage, team, min(holders, (span_index)team), sum);
}

/* Sums `count` segments from `first` on, if they are no more than the teams. */
AW_INLINE void span_rounds(const aw_env *env, local span_storage *storage, uint team_bits,
                           ulong first, uint count, span_index longest, uint *steps_before,
                           uint *leavers_before)
{
    for (uint own = aw_local_id() >> team_bits; count;) {
        const bool exists = aw_local_id() >> team_bits < count;
        const bool leads = exists && (aw_local_id() & ((1U << team_bits) - 1)) == 0;
        span_bounds span = span_at(env, exists ? first + own : ULONG_MAX);
        span.length = min(span.length, longest);
        const uint steps = min(span.length / SPAN_ROWS >> team_bits, (span_index)SPAN_MOST_STEPS);
        if (leads && steps > SPAN_FEW_STEPS)
            atomic_add(&storage->steps, steps);
        aw_group_sync(); /* The steps are added up, and all have read the last round's list. */

        /* At most half of the teams have twice the mean. */
        const uint total = storage->steps - *steps_before;
        const bool leaves =
            steps > SPAN_FEW_STEPS && steps * (AW_GROUP_SIZE >> team_bits) >= 2 * total;
        if (leads && leaves)
            storage->left[aw_local_increment(&storage->leavers) - *leavers_before] = own;
        const carry_t sum = span_sum(env, &storage->teams, team_bits,
                                     (span_bounds){span.begin, leaves ? 0 : span.length});
        if (leads && !leaves)
            result_store(env, first + own, sum, span.length == 0);
        aw_group_sync(); /* The list is complete, and all have read the steps. */

        count = storage->leavers - *leavers_before;
        *steps_before += total;
        *leavers_before += count;
        team_bits = 31 - clz(AW_GROUP_SIZE / max(count, 1U));
        own = storage->left[aw_local_id() >> team_bits];
    }
}

/* Only bad offsets make a segment longer than `longest`. Cutting it keeps them from taking long. */
AW_INLINE void span_sums(const aw_env *env, local span_storage *storage, span_index longest)
{
    const ulong count = segment_count_load(env, 0);
    const uint team_bits = first_team_bits_load(env, 0), teams = AW_GROUP_SIZE >> team_bits;
    uint steps = 0, leavers = 0;
    if (aw_local_id() == 0)
        storage->steps = storage->leavers = 0;
    aw_group_sync(); /* The counts are zero before any team adds to them. */
    for (ulong first = (ulong)get_group_id(0) * teams; first < count;
         first += (ulong)get_num_groups(0) * teams)
        span_rounds(env, storage, team_bits, first, aw_items_from(first, count, teams), longest,
                    &steps, &leavers);
}
