/* Copies a matrix that is stored by rows, a square of TRANSPOSE_SIDE at a time, to one that is
 * stored by columns if TRANSPOSE_TO_COLUMNS. Going through local memory keeps both loads and stores
 * coalesced. Slots: in, out. */
#include <anywarp/port/port.cl>

#define TRANSPOSE_STEPS AW_DIVIDE_UP(TRANSPOSE_SIDE *TRANSPOSE_SIDE, AW_GROUP_SIZE)

typedef struct transpose_spot {
    uint line, along;
} transpose_spot;

/* The item that this work-item moves in `step`. The group's size is a power of two, so a step adds
 * a constant to each coordinate. */
AW_INLINE transpose_spot transpose_spot_of(uint step)
{
    const uint id = aw_local_id(), passed = step * AW_GROUP_SIZE;
    return (transpose_spot){id / TRANSPOSE_SIDE + passed / TRANSPOSE_SIDE,
                            id % TRANSPOSE_SIDE + passed % TRANSPOSE_SIDE};
}

AW_INLINE ulong transpose_index(ulong corner, ulong leading, uint step)
{
    const transpose_spot own = transpose_spot_of(0);
    const uint passed = step * AW_GROUP_SIZE;
    return corner + own.line * leading + own.along + passed / TRANSPOSE_SIDE * leading +
           passed % TRANSPOSE_SIDE;
}

typedef struct transpose_job {
    ulong in_corner, in_leading, out_corner, out_leading;
    uint height, width;
} transpose_job;

AW_INLINE void transpose_square(const aw_env *env, local in_t (*square)[TRANSPOSE_SIDE + 1],
                                transpose_job job, bool is_whole)
{
    in_t items[TRANSPOSE_STEPS];
    AW_EACH(step, TRANSPOSE_STEPS) {
        const transpose_spot spot = transpose_spot_of(step);
        if (is_whole || (spot.line < job.height && spot.along < job.width))
            items[step] = in_load(env, transpose_index(job.in_corner, job.in_leading, step));
    }
    AW_EACH(step, TRANSPOSE_STEPS) {
        const transpose_spot spot = transpose_spot_of(step);
        if (is_whole || spot.line < TRANSPOSE_SIDE)
            square[spot.line][spot.along] = items[step];
    }
    aw_group_sync(); /* The square is stored before other work-items read it. */
    AW_EACH(step, TRANSPOSE_STEPS) {
        const transpose_spot spot = transpose_spot_of(step);
        const uint row = TRANSPOSE_TO_COLUMNS ? spot.along : spot.line;
        const uint column = TRANSPOSE_TO_COLUMNS ? spot.line : spot.along;
        if (is_whole || (row < job.height && column < job.width))
            out_store(env, transpose_index(job.out_corner, job.out_leading, step),
                      square[row][column]);
    }
}

AW_KERNEL void transpose(AW_BINDINGS, ulong rows, ulong columns, ulong in_leading,
                         ulong out_leading)
{
    AW_OPEN_ENVIRONMENT(env);
    local in_t square[TRANSPOSE_SIDE][TRANSPOSE_SIDE + 1]; /* A column then spans all banks. */
    /* Neighbouring work-groups write neighbouring memory. */
    const uint squares_down = AW_DIVIDE_UP(rows, TRANSPOSE_SIDE), number = get_group_id(0);
    const ulong top = (ulong)(number % squares_down) * TRANSPOSE_SIDE;
    const ulong left = (ulong)(number / squares_down) * TRANSPOSE_SIDE;
    const transpose_job job = {top * in_leading + left,
                               in_leading,
                               TRANSPOSE_TO_COLUMNS ? left * out_leading + top
                                                    : top * out_leading + left,
                               out_leading,
                               min(rows - top, (ulong)TRANSPOSE_SIDE),
                               min(columns - left, (ulong)TRANSPOSE_SIDE)};
    const bool is_busy = TRANSPOSE_SIDE * TRANSPOSE_SIDE >= AW_GROUP_SIZE;
    if (!AW_IS_CPU && is_busy && job.height == TRANSPOSE_SIDE && job.width == TRANSPOSE_SIDE)
        transpose_square(env, square, job, true);
    else
        transpose_square(env, square, job, false);
}
