/* A scan along each row of a matrix. Slots: in, out, op, row_count, and init if SCAN_HAS_INIT,
 * which SCAN_IS_EXCLUSIVE implies.
 *
 * A team of 2^team_bits lanes, at most a warp, takes a whole row, so no team waits for another. In
 * each step it loads up to AW_ROWS *rounds* of the row: a packet for each member. */
#include "carry.cl"

/* The host's side of this is in row_scan.c. */
typedef struct row_scan_layout {
    ulong in_leading, out_leading;
    uint packets, team_bits;
} row_scan_layout;

typedef struct row_scan_step {
    uint team, member;
    uint held, whole; /* The rounds in which this member has a packet, and in which all have. */
} row_scan_step;

/* Gives each member the sum of each round, up to and with its own packet. */
AW_INLINE void row_scan_rounds(const aw_env *env, local aw_lanes *lanes, row_scan_step step,
                               in_t items[AW_ROWS][AW_PACKET], in_t sums[AW_ROWS])
{
    AW_EACH(round, AW_ROWS) {
        sums[round] = items[round][0];
        AW_EACH(k, AW_PACKET)
            if (k > 0 && round < step.held)
                sums[round] = op_apply(env, sums[round], items[round][k]);
    }
    AW_ROLLED
    for (uint distance = 1; distance < step.team; distance *= 2)
        AW_EACH(round, AW_ROWS) {
            const in_t earlier = carry_shuffle_up(lanes, sums[round], distance);
            if (step.member >= distance && round < step.held)
                sums[round] = op_apply(env, earlier, sums[round]);
        }
}

AW_INLINE void row_scan_packet(const aw_env *env, carry_sum sum, in_t items[AW_PACKET])
{
    AW_EACH(k, AW_PACKET) {
        const in_t before = sum.value;
        carry_append(env, &sum, items[k]);
        items[k] = sum.value;
        if (SCAN_IS_EXCLUSIVE)
            items[k] = before;
    }
}

/* `from` and `to` are the member's first packet. It adds whole rounds to `before`. */
AW_INLINE void row_scan_take_step(const aw_env *env, local aw_lanes *lanes, row_scan_step step,
                                  ulong from, ulong to, carry_sum *before)
{
    /* Otherwise the compiler keeps every round's offsets in registers, from step to step. */
    uint round_items = aw_opaque(step.team * AW_PACKET);
    in_t items[AW_ROWS][AW_PACKET], sums[AW_ROWS];
    AW_EACH(round, AW_ROWS)
        if (round < step.held)
            in_load_packet(env, from + round * round_items, items[round]);
    aw_issue_loads();
    row_scan_rounds(env, lanes, step, items, sums);
    round_items = aw_opaque(round_items);
    AW_EACH(round, AW_ROWS) {
        const in_t earlier = carry_shuffle_up(lanes, sums[round], 1);
        const in_t total = carry_shuffle(lanes, sums[round], aw_lane() | (step.team - 1));
        if (round < step.held) {
            carry_sum sum = *before;
            if (step.member > 0)
                carry_append(env, &sum, earlier);
            row_scan_packet(env, sum, items[round]);
            out_store_packet(env, to + round * round_items, items[round]);
        }
        if (round < step.whole)
            carry_append(env, before, total);
    }
}

AW_KERNEL void row_scan(AW_BINDINGS, row_scan_layout layout)
{
    AW_OPEN_ENVIRONMENT(env);
    local aw_lanes lanes;
    const uint team = 1U << layout.team_bits, member = aw_local_id() & (team - 1);
    const ulong row = get_global_id(0) >> layout.team_bits;
    const bool has_row = row < row_count_load(env, 0);
    carry_sum before = carry_none();
#if SCAN_HAS_INIT
    before = carry_some(init_load(env, 0));
#endif
    AW_ROLLED
    for (uint done = 0; done < layout.packets; done += team * AW_ROWS) {
        const uint left = has_row ? layout.packets - done : 0;
        const row_scan_step step = {team, member, (left + team - 1 - member) >> layout.team_bits,
                                    left >> layout.team_bits};
        const uint along = (done + member) * AW_PACKET;
        row_scan_take_step(env, &lanes, step, row * layout.in_leading + along,
                           row * layout.out_leading + along, &before);
    }
}
