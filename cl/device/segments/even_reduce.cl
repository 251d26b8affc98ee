/* Reduce of segments that all have one length. Slots: segment_count, and those of teams.cl.
 *
 * A team of 2^team_bits work-items, from one to the whole work-group, takes a segment. In each step
 * a member loads AW_ROWS packets of it. If SUMS_COMMUTE those are striped over the team, and
 * members keep their own sums until the end. Otherwise they are consecutive, and the team joins its
 * sums after each step. Where segments are so short that this would leave few loads in flight, a
 * team takes EVEN_BATCH of them at once.
 *
 * Packets are aligned. If EVEN_HAS_EDGES, segments are not, so each has a body of whole packets,
 * and a few items at either edge that are added last.
 *
 * A few long segments are cut into parts, a work-group each, which publish their sums. On the
 * single-pass path a segment's last part then joins those, and on the others a second launch does.
 */
#include "teams.cl"

/* The host's side of this is in even_reduce.c. */
typedef struct even_layout {
    ulong first, pitch; /* In items: where the first segment starts, and how far on the next. */
    ulong length;
    ulong packets; /* In a segment's body. */
    uint parts, team_bits;
} even_layout;

#define EVEN_PARAMETERS even_layout layout, CARRY_TILE_STATE_PARAMETERS

AW_INLINE even_index even_first(even_layout layout, even_index segment)
{
    return (even_index)layout.first + segment * (even_index)layout.pitch;
}

/* The index of the first item of a segment's body. */
AW_INLINE even_index even_body(even_layout layout, even_index segment)
{
    const even_index first = even_first(layout, segment);
    return EVEN_HAS_EDGES ? AW_DIVIDE_UP(first, AW_PACKET) * AW_PACKET : first;
}

/* Adds the edges to the sum of a segment's body, and stores it. */
AW_INLINE void even_finish(const aw_env *env, even_layout layout, even_index segment, carry_t sum)
{
#if EVEN_HAS_EDGES
    const even_index first = even_first(layout, segment), body = even_body(layout, segment);
    const even_index rest = body + layout.packets * AW_PACKET, end = first + layout.length;
    AW_EACH(k, AW_PACKET - 1)
        if (k < body - first)
            sum = op_apply(env, in_load(env, (ulong)body - 1 - k), sum);
    AW_EACH(k, 2 * (AW_PACKET - 1))
        if (k < end - rest)
            sum = op_apply(env, sum, in_load(env, (ulong)rest + k));
#endif
    result_store(env, segment, sum, false);
}

/* Of the `count` packets from each of `firsts` on, sums those that are this member's in one step.
 * Returns whether there are any. */
AW_INLINE bool even_step(const aw_env *env, uint team, const even_index firsts[EVEN_BATCH],
                         uint count, carry_t sums[EVEN_BATCH])
{
    const uint member = aw_local_id() & (team - 1);
    const uint own = SUMS_COMMUTE ? member : member * AW_ROWS, stride = SUMS_COMMUTE ? team : 1;
    carry_t items[EVEN_BATCH][AW_ROWS][AW_PACKET];
    AW_EACH(row, AW_ROWS)
        AW_EACH(b, EVEN_BATCH)
            if (own + row * stride < count)
                in_load_packet(env, firsts[b] + (own + row * stride) * AW_PACKET, items[b][row]);
    aw_issue_loads();
    AW_EACH(row, AW_ROWS)
        if (own + row * stride < count)
            AW_EACH(b, EVEN_BATCH)
                AW_EACH(k, AW_PACKET) {
                    if (row + k > 0)
                        items[b][row][k] = team_then(env, sums[b], items[b][row][k]);
                    sums[b] = items[b][row][k];
                }
    return own < count;
}

/* Gives each team's first member the sums of the `count` packets from each of `firsts` on. */
AW_INLINE void even_sum(const aw_env *env, local team_storage *storage, uint team,
                        even_index firsts[EVEN_BATCH], even_index count, carry_t sums[EVEN_BATCH])
{
    const uint step_packets = team * AW_ROWS;
    AW_ROLLED
    for (even_index done = 0; done < count; done += step_packets) {
        const uint packets = min(count - done, (even_index)step_packets);
        carry_t next[EVEN_BATCH];
        AW_EACH(b, EVEN_BATCH)
            next[b] = carry_none().value;
        const bool has_next = even_step(env, team, firsts, packets, next);
        AW_EACH(b, EVEN_BATCH) {
            if (!SUMS_COMMUTE)
                next[b] = team_join(env, storage, team, AW_DIVIDE_UP(packets, AW_ROWS), next[b]);
            if (done == 0)
                sums[b] = next[b];
            else if (has_next)
                sums[b] = team_then(env, sums[b], next[b]);
            firsts[b] += step_packets * AW_PACKET;
        }
    }
    if (SUMS_COMMUTE)
        AW_EACH(b, EVEN_BATCH)
            sums[b] = team_join(env, storage, team, min(count, (even_index)team), sums[b]);
}

/* The whole work-group joins the published sums of a segment's parts. */
AW_INLINE void even_join_parts(const aw_env *env, local team_storage *storage, even_layout layout,
                               carry_tile_state state, uint segment)
{
    const uint each = AW_DIVIDE_UP(layout.parts, AW_GROUP_SIZE), begin = aw_local_id() * each;
    carry_sum own = carry_none();
    for (uint part = begin; part < min(begin + each, layout.parts); part++)
        own = carry_then(env, own, carry_await(state, segment * layout.parts + part));
    own.value = team_join(env, storage, AW_GROUP_SIZE, AW_DIVIDE_UP(layout.parts, each), own.value);
    if (aw_local_id() == 0)
        even_finish(env, layout, segment, own.value);
}

AW_KERNEL void even_reduce(AW_BINDINGS, even_layout layout)
{
    AW_OPEN_ENVIRONMENT(env);
    local team_storage storage;
    const even_index count = segment_count_load(env, 0);
    const uint team = 1U << layout.team_bits, teams = AW_GROUP_SIZE >> layout.team_bits;
    for (even_index base = (even_index)get_group_id(0) * teams * EVEN_BATCH; base < count;
         base += (even_index)get_num_groups(0) * teams * EVEN_BATCH) {
        /* A team with no segment sums the last one again, which is cheaper than a branch. */
        const even_index own = base + (aw_local_id() >> layout.team_bits);
        even_index firsts[EVEN_BATCH];
        AW_EACH(b, EVEN_BATCH)
            firsts[b] = even_body(layout, min(own + b * teams, count - 1));
        carry_t sums[EVEN_BATCH];
        even_sum(env, &storage, team, firsts, layout.packets, sums);
        AW_EACH(b, EVEN_BATCH)
            if ((aw_local_id() & (team - 1)) == 0 && own + b * teams < count)
                even_finish(env, layout, own + b * teams, sums[b]);
    }
}

#if EVEN_BATCH == 1
/* There is a work-group for each part, and each part has at least one packet. */
AW_KERNEL void even_reduce_parts(AW_BINDINGS, EVEN_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local team_storage storage;
#if CARRY_IS_SINGLE_PASS
    local uint ticket;
    if (aw_local_id() == 0)
        ticket = carry_take_ticket(CARRY_TILE_STATE);
    aw_group_sync(); /* Work-item 0's ticket comes before all read it. */
    const uint number = ticket;
#else
    const uint number = get_group_id(0);
#endif
    const uint segment = number / layout.parts, part = number % layout.parts;
    if (segment >= segment_count_load(env, 0))
        return;
    const even_index packets = layout.packets;
    const even_index share = AW_DIVIDE_UP(packets, layout.parts), skipped = part * share;
    even_index first = even_body(layout, segment) + skipped * AW_PACKET;
    carry_t sum;
    even_sum(env, &storage, AW_GROUP_SIZE, &first, min(share, packets - skipped), &sum);
    if (aw_local_id() == 0)
        carry_publish(CARRY_TILE_STATE, number, sum);
    if (CARRY_IS_SINGLE_PASS && part == layout.parts - 1)
        even_join_parts(env, &storage, layout, CARRY_TILE_STATE, segment);
}

#if !CARRY_IS_SINGLE_PASS
AW_KERNEL void even_reduce_published(AW_BINDINGS, EVEN_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local team_storage storage;
    if (get_group_id(0) < segment_count_load(env, 0))
        even_join_parts(env, &storage, layout, CARRY_TILE_STATE, get_group_id(0));
}
#endif
#endif
