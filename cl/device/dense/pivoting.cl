/* Gaussian elimination with scaled partial pivoting, for the tridiagonal systems that the partition
 * method has marked as unsafe. A work-item solves one whole system.
 *
 * The triangular factor is not stored. Elimination leaves a checkpoint every AW_PACKET equations,
 * from which back substitution computes that part of the factor again.
 *
 * Slots: lower, diagonal, upper, right, x, and singular, a fault site.
 * A row_t has the coefficients of three neighbouring unknowns in xyz, and the right side in w.
 */
#pragma once

#include "marks.cl"

typedef struct system_span {
    ulong begin, end;
} system_span;

/* Scaled, exactly, so that its largest coefficient is near 1. */
AW_INLINE row_t pivoting_load(const aw_env *env, system_span system, ulong i)
{
    const row_t row = (row_t)(i > system.begin ? lower_load(env, i) : 0, diagonal_load(env, i),
                              i + 1 < system.end ? upper_load(env, i) : 0, right_load(env, i));
    int exponent;
    frexp(fmax(fmax(fabs(row.x), fabs(row.y)), fabs(row.z)), &exponent);
    return ldexp(row, (int4)(-exponent)); /* Oclgrind mishandles a scalar exponent. */
}

/* Returns the pivot row: that of the two with the larger first coefficient. The other, with its
 * first unknown eliminated, becomes `waiting` for the next step. */
AW_INLINE row_t pivoting_step(row_t *waiting, row_t next)
{
    const bool swaps = fabs(next.x) > fabs(waiting->x);
    const row_t pivot = swaps ? next : *waiting, other = swaps ? *waiting : next;
    const row_t rest = other - other.x / pivot.x * pivot;
    *waiting = (row_t)(rest.y, rest.z, 0, rest.w);
    return pivot;
}

/* The row that waits for a system's first equation: the unknown before the system is 0. */
#define PIVOTING_START ((row_t)(1, 0, 0, 0))

/* Returns false if the system is singular. `last` gets the row that has only the last unknown.
 * Checkpoint i / AW_PACKET - 1 is the row that waits for equation i, so no two systems share one.
 */
AW_INLINE bool pivoting_descend(const aw_env *env, system_span system, global row_t *checkpoints,
                                row_t *last)
{
    bool met_zero = false;
    *last = PIVOTING_START;
    for (ulong first = system.begin; first < system.end; first += AW_PACKET) {
        if (first > system.begin)
            checkpoints[first / AW_PACKET - 1] = *last;
        AW_EACH(k, AW_PACKET)
            if (first + k < system.end)
                met_zero |= pivoting_step(last, pivoting_load(env, system, first + k)).x == 0;
    }
    return !met_zero && last->x != 0;
}

/* x[i] is stored only once equation i has been read for the last time, since it may be right[i]. */
AW_INLINE void pivoting_ascend(const aw_env *env, system_span system,
                               global const row_t *checkpoints, row_t last)
{
    x_t current = last.w / last.x, later = 0;
    for (ulong left = AW_DIVIDE_UP(system.end - system.begin, AW_PACKET); left > 0; left--) {
        const ulong first = system.begin + (left - 1) * AW_PACKET;
        row_t waiting = left > 1 ? checkpoints[first / AW_PACKET - 1] : PIVOTING_START;
        row_t pivots[AW_PACKET];
        AW_EACH(k, AW_PACKET)
            if (first + k < system.end)
                pivots[k] = pivoting_step(&waiting, pivoting_load(env, system, first + k));
        AW_EACH(back, AW_PACKET) {
            const uint k = AW_PACKET - 1 - back;
            if (first + k < system.end) {
                const row_t row = pivots[k];
                const x_t earlier = (row.w - row.y * current - row.z * later) / row.x;
                x_store(env, first + k, current);
                later = current;
                current = earlier;
            }
        }
    }
}

AW_KERNEL void tridiagonal_pivot(AW_BINDINGS, ulong system_size, global const uint *marks,
                                 global row_t *checkpoints)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong number = get_global_id(0);
    const system_span system = {number * system_size, (number + 1) * system_size};
    if (system.begin >= right_length(env) || !marks_has(marks, number))
        return;
    row_t last;
    if (pivoting_descend(env, system, checkpoints, &last)) {
        pivoting_ascend(env, system, checkpoints, last);
        return;
    }
    aw_fault_in(env, singular_load(env, 0), number);
    /* In place, this keeps the input. */
    for (ulong i = system.begin; i < system.end; i++)
        x_store(env, i, right_load(env, i));
}
