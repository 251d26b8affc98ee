/* Sums of segments, each by a team, with no search and no wait for other work-groups. Slots:
 * first_team_bits, and those of spans.cl and teams.cl.
 *
 * A work-group takes as many segments as it has teams. The few that are far longer than the rest
 * are left to another round, which has as few teams as they need, so larger ones.
 *
 * A segment's body of aligned packets is shared among its team, and the first member adds the few
 * items at either edge.
 */
#pragma once

#include <anywarp/device/engine/spans.cl>

#include "teams.cl"

/* In a step, each member loads SPAN_ROWS packets. A round takes as long as a few steps. */
#define SPAN_STEP_ITEMS (SPAN_ROWS * AW_PACKET)
#define SPAN_FEW_STEPS 2
#define SPAN_MOST_STEPS (UINT_MAX / 2 / AW_GROUP_SIZE)

typedef struct span_storage {
    team_storage teams;
    ushort left[AW_GROUP_SIZE]; /* The segments that are left to the next round. */
    /* The steps of all long segments, and how many were left. Rounds take differences of these. */
    uint steps, leavers;
} span_storage;

/* The sum of a member's packets of a `body`, from number `own` up to `end` and `stride` apart;
 * unspecified for none. */
AW_INLINE carry_t span_own_sum(const aw_env *env, span_index body, span_index own, span_index end,
                               uint stride)
{
    carry_t sum = carry_none().value;
    AW_ROLLED
    for (span_index packet = own; packet < end; packet += SPAN_ROWS * stride) {
        const uint rest = min(end - packet, (span_index)(SPAN_ROWS * stride));
        carry_t items[SPAN_ROWS][AW_PACKET];
        AW_EACH(row, SPAN_ROWS)
            if (row == 0 || row * stride < rest)
                in_load_packet(env, body + (packet + row * stride) * AW_PACKET, items[row]);
        aw_issue_loads();
        /* The step is summed apart, so that a long sum rounds less. */
        carry_t step = items[0][0];
        AW_EACH(row, SPAN_ROWS)
            if (row == 0 || row * stride < rest)
                AW_EACH(k, AW_PACKET)
                    if (row + k > 0)
                        step = team_then(env, step, items[row][k]);
        if (packet > own)
            step = team_then(env, sum, step);
        sum = step;
    }
    return sum;
}

/* The sum of `count` items from `first` on, which are fewer than a packet. */
AW_INLINE carry_sum span_edge(const aw_env *env, ulong first, uint count)
{
    carry_t items[AW_PACKET];
    AW_EACH(k, AW_PACKET - 1)
        if (k < count)
            items[k] = in_load(env, first + k);
    carry_sum sum = carry_none();
    AW_EACH(k, AW_PACKET - 1)
        if (k < count)
            carry_append(env, &sum, items[k]);
    return sum;
}

/* Gives each team's first member the sum of its span, unless that is empty. */
AW_INLINE carry_t span_sum(const aw_env *env, local team_storage *storage, uint team_bits,
                           span_bounds span)
{
    const uint team = 1U << team_bits, member = aw_local_id() & (team - 1);
    const uint before = min(-span.begin % AW_PACKET, span.length);
    const span_index body = span.begin + before, packets = (span.length - before) / AW_PACKET;
    /* Members take packets in turn if the operator allows, as that coalesces best. */
    const span_index each = (packets >> team_bits) + 1, own = SUMS_COMMUTE ? member : member * each;
    const span_index holders =
        SUMS_COMMUTE ? min(packets, (span_index)team) : AW_DIVIDE_UP(packets, each);
    const carry_t own_sum = span_own_sum(
        env, body, own, SUMS_COMMUTE ? packets : min(own + each, packets), SUMS_COMMUTE ? team : 1);

    carry_sum head = carry_none(), tail = head;
    if (AW_PACKET > 1 && member == 0) {
        head = span_edge(env, span.begin, before);
        tail = span_edge(env, body + packets * AW_PACKET, (span.length - before) % AW_PACKET);
    }
    const carry_t of_body = team_join(env, storage, team, holders, own_sum);
    if (packets && member == 0)
        carry_append(env, &head, of_body);
    if (tail.exists)
        carry_append(env, &head, tail.value);
    return head.value;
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
        const uint steps =
            min(span.length / SPAN_STEP_ITEMS >> team_bits, (span_index)SPAN_MOST_STEPS);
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
