/* c = alpha * a * b + beta * c, with c stored by rows. Slots: a, b, c, alpha, and beta if
 * UPDATE_HAS_BETA. MULTIPLY_A_RUNS_DOWN and MULTIPLY_B_RUNS_DOWN say whether a sum's terms are
 * neighbours in memory.
 *
 * A work-group of MULTIPLY_SIDE squared makes a square of c, and each work-item 8 by 8 items of it.
 */
#define UPDATE_SLOT c
#include "panel.cl"
#include <anywarp/device/engine/scaled_update.cl>
#include <anywarp/port/matrix_unit.cl>

enum { MULTIPLY_SHARE = 8 };

#if AW_HAS_F64_MATRIX_UNIT && MULTIPLY_IS_F64 && MULTIPLY_SIDE == 16 && PANEL_DEPTH % 4 == 0

/* The warps are 2 by 4, each with 64 rows of 32 columns, shared out as the instruction dictates. */
AW_INLINE uint multiply_row(uint i)
{
    return aw_warp() % 2 * 64 + 8 * i + aw_lane() / 4;
}

AW_INLINE uint multiply_column(uint j)
{
    return aw_warp() / 2 * 32 + j / 2 * 8 + aw_lane() % 4 * 2 + j % 2;
}

AW_INLINE void multiply_panels(local const panel *a, local const panel *b,
                               c_t sums[MULTIPLY_SHARE][MULTIPLY_SHARE])
{
    AW_EACH(quad, PANEL_DEPTH / 4) {
        const uint down = 4 * quad + aw_lane() % 4;
        c_t left[MULTIPLY_SHARE], right[MULTIPLY_SHARE / 2];
        AW_EACH(i, MULTIPLY_SHARE)
            left[i] = a->at[down][multiply_row(i)];
        AW_EACH(j, MULTIPLY_SHARE / 2)
            right[j] = b->at[down][aw_warp() / 2 * 32 + 8 * j + aw_lane() / 4];
        AW_EACH(i, MULTIPLY_SHARE / 2)
            AW_EACH(j, MULTIPLY_SHARE / 2)
                aw_multiply_16x8x4(left[2 * i], left[2 * i + 1], right[j], &sums[2 * i][2 * j],
                                   &sums[2 * i + 1][2 * j]);
    }
}

#else

/* A work-item has two blocks of four rows, and likewise of columns, so it reads a panel in 16-byte
 * words next to its neighbours'. Work-items are laid out in patches 8 wide, so that a warp reads
 * few distinct words. */
#define MULTIPLY_PATCH (MULTIPLY_SIDE < 8 ? MULTIPLY_SIDE : 8)

AW_INLINE uint multiply_line(uint owner, uint k)
{
    return k / 4 * (PANEL_WIDTH / 2) + 4 * owner + k % 4;
}

AW_INLINE uint multiply_row(uint i)
{
    return multiply_line(aw_local_id() / MULTIPLY_PATCH % MULTIPLY_SIDE, i);
}

AW_INLINE uint multiply_column(uint j)
{
    const uint patch = aw_local_id() / (MULTIPLY_PATCH * MULTIPLY_SIDE);
    return multiply_line(patch * MULTIPLY_PATCH + aw_local_id() % MULTIPLY_PATCH, j);
}

AW_INLINE void multiply_panels(local const panel *a, local const panel *b,
                               c_t sums[MULTIPLY_SHARE][MULTIPLY_SHARE])
{
    AW_EACH(down, PANEL_DEPTH) {
        c_t left[MULTIPLY_SHARE], right[MULTIPLY_SHARE];
        AW_EACH(k, MULTIPLY_SHARE) {
            left[k] = a->at[down][multiply_row(k)];
            right[k] = b->at[down][multiply_column(k)];
        }
        AW_EACH(i, MULTIPLY_SHARE)
            AW_EACH(j, MULTIPLY_SHARE)
                sums[i][j] += left[i] * right[j];
    }
}

#endif

AW_KERNEL void multiply(AW_BINDINGS, ulong rows, ulong columns, ulong depth, ulong a_leading,
                        ulong b_leading, ulong c_leading)
{
    AW_OPEN_ENVIRONMENT(env);
    local panel a_panels[2], b_panels[2];
    if (alpha_load(env, 0) == 0)
        depth = 0;
    const uint squares_across = AW_DIVIDE_UP(columns, PANEL_WIDTH), square = get_group_id(0);
    const ulong top = (ulong)(square / squares_across) * PANEL_WIDTH;
    const ulong left = (ulong)(square % squares_across) * PANEL_WIDTH;
    panel_source a = {MULTIPLY_A_RUNS_DOWN ? top * a_leading : top, a_leading, rows - top, depth};
    panel_source b = {MULTIPLY_B_RUNS_DOWN ? left * b_leading : left, b_leading, columns - left,
                      depth};

    c_t sums[MULTIPLY_SHARE][MULTIPLY_SHARE] = {{0}};
    c_t a_share[PANEL_SHARE][AW_PACKET], b_share[PANEL_SHARE][AW_PACKET];
    PANEL_FETCH(a, env, a, MULTIPLY_A_RUNS_DOWN, a_share);
    PANEL_FETCH(b, env, b, MULTIPLY_B_RUNS_DOWN, b_share);
    for (ulong done = 0; done < depth; done += PANEL_DEPTH) {
        const uint side = done / PANEL_DEPTH % 2;
        panel_stage(&a_panels[side], MULTIPLY_A_RUNS_DOWN, a_share);
        panel_stage(&b_panels[side], MULTIPLY_B_RUNS_DOWN, b_share);
        aw_group_sync(); /* These panels are whole, and the other two are no longer read. */
        PANEL_FETCH(a, env, a, MULTIPLY_A_RUNS_DOWN, a_share);
        PANEL_FETCH(b, env, b, MULTIPLY_B_RUNS_DOWN, b_share);
        multiply_panels(&a_panels[side], &b_panels[side], sums);
    }

    AW_EACH(i, MULTIPLY_SHARE)
        AW_EACH(j, MULTIPLY_SHARE)
            if (multiply_row(i) < a.width && multiply_column(j) < b.width)
                scaled_update(env, (top + multiply_row(i)) * c_leading + left + multiply_column(j),
                              sums[i][j], depth > 0);
}
