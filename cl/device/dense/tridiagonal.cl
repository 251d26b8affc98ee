/* The partition method for tridiagonal systems (Wang, 1981). All systems together are one long one.
 *
 * A work-item takes a packet of equations, whose last unknown is a joint. Eliminating the others
 * leaves a shorter system in the joints alone, which the host solves in the same way, until
 * no system has two. The joints then give the other unknowns.
 *
 * Rows are never exchanged here. Each pivot is judged as it is used, and a system with an unsafe
 * one is marked, and left for pivoting.cl to solve.
 *
 * Slots: lower, diagonal, upper, right, x, joints. TRIDIAGONAL_IS_GIVEN says that the equations are
 * the caller's, and not those of joints.
 */
#include "marks.cl"
#if TRIDIAGONAL_IS_GIVEN
#include "pivoting.cl"
#endif

#define JOINT (AW_PACKET - 1)

/* What a packet adds to the equation of its own joint, and to that of the joint before. */
enum { OWN_LOWER, OWN_DIAGONAL, OWN_RIGHT, EARLIER_DIAGONAL, EARLIER_UPPER, EARLIER_RIGHT };

/* Once eliminated, equation k says: lower * (the joint before) + x[k] + upper * x[k+1] = right. */
typedef struct equations {
    x_t lower[AW_PACKET], diagonal[AW_PACKET], upper[AW_PACKET], right[AW_PACKET];
} equations;

/* A product that is 0 if `factor` is, so that a NaN in one system stays out of the next. */
AW_INLINE x_t coupled(x_t factor, x_t value)
{
    return factor == 0 ? 0 : factor * value;
}

/* Equations past the end say that their unknown is 0. */
AW_INLINE void tridiagonal_load(const aw_env *env, ulong first, ulong system_size, equations *e)
{
    const ulong length = right_length(env);
    if (first + AW_PACKET <= length) {
        lower_load_packet(env, first, e->lower);
        diagonal_load_packet(env, first, e->diagonal);
        upper_load_packet(env, first, e->upper);
        right_load_packet(env, first, e->right);
    } else {
        AW_EACH(k, AW_PACKET) {
            const bool exists = first + k < length;
            e->lower[k] = exists ? lower_load(env, first + k) : 0;
            e->diagonal[k] = exists ? diagonal_load(env, first + k) : 1;
            e->upper[k] = exists ? upper_load(env, first + k) : 0;
            e->right[k] = exists ? right_load(env, first + k) : 0;
        }
    }
    ulong place = first % system_size;
    AW_EACH(k, AW_PACKET) {
        if (place == 0)
            e->lower[k] = 0;
        place = place + 1 == system_size ? 0 : place + 1;
        if (place == 0)
            e->upper[k] = 0;
    }
}

/* Thomas's forward sweep, past unknown k. The next equation is left unscaled. */
AW_INLINE void tridiagonal_eliminate(equations *e, uint k)
{
    const x_t scale = 1 / e->diagonal[k], factor = e->lower[k + 1];
    e->lower[k] = coupled(e->lower[k], scale);
    e->upper[k] = coupled(e->upper[k], scale);
    e->right[k] *= scale;
    e->lower[k + 1] = -coupled(factor, e->lower[k]);
    e->diagonal[k + 1] -= coupled(factor, e->upper[k]);
    e->right[k + 1] -= coupled(factor, e->right[k]);
}

/* Whether rounding errors could swell if `pivot` eliminated `below`, in the two rows
 *
 *     pivot  beside
 *     below  diagonal
 *
 * They could if what is added to `diagonal` drowns it, or if a coupling outweighs both diagonal
 * items. Neither happens, even with a slack of 1, to a matrix that is positive definite or is
 * dominant by rows or by columns. A NaN is not unsafe: no exchange would help. */
AW_INLINE bool is_unsafe(x_t pivot, x_t beside, x_t below, x_t diagonal)
{
    const x_t slack = 4, scale = 1 / pivot;
    return isinf(scale) || scale == 0 || fabs(below * (beside * scale)) > slack * fabs(diagonal) ||
           fmax(fabs(beside), fabs(below)) > slack * fmax(fabs(pivot), fabs(diagonal));
}

/* Marks the caller's system that equation `i` belongs to. Each equation here stands for `reach` of
 * the caller's, whose systems have `given_size`. */
AW_INLINE void tridiagonal_mark(global uint *marks, ulong i, ulong reach, ulong given_size)
{
    marks_set(marks, ((i + 1) * reach - 1) / given_size);
}

/* `parts` has a row of `stride` items for each of the six parts, and in it a column for each joint.
 */
AW_KERNEL void tridiagonal_condense(AW_BINDINGS, ulong system_size, global x_t *parts, ulong stride,
                                    global uint *marks, ulong reach, ulong given_size)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong packet = get_global_id(0), first = packet * AW_PACKET, joints = joints_length(env);
    if (packet > joints)
        return;
    equations e;
    tridiagonal_load(env, first, system_size, &e);

    /* The equation of the joint before: its factor of unknown k, and what it gains. */
    const bool follows = first % system_size != 0;
    const x_t earlier_diagonal = follows ? diagonal_load(env, first - 1) : 0;
    x_t factor = follows ? upper_load(env, first - 1) : 0, more_diagonal = 0, more_right = 0;
    uint unsafe = 0;
    AW_EACH(k, JOINT) {
        if (is_unsafe(e.diagonal[k], e.upper[k], e.lower[k + 1], e.diagonal[k + 1]) ||
            is_unsafe(e.diagonal[k], e.lower[k], factor, earlier_diagonal))
            unsafe |= 1U << k;
        tridiagonal_eliminate(&e, k);
        more_diagonal -= coupled(factor, e.lower[k]);
        more_right -= coupled(factor, e.right[k]);
        factor = e.upper[k] == 0 ? 0 : -coupled(factor, e.upper[k]);
    }
    for (uint k = 0; unsafe >> k; k++)
        if (unsafe >> k & 1)
            tridiagonal_mark(marks, first + k, reach, given_size);

    if (packet < joints) {
        parts[OWN_LOWER * stride + packet] = e.lower[JOINT];
        parts[OWN_DIAGONAL * stride + packet] = e.diagonal[JOINT];
        parts[OWN_RIGHT * stride + packet] = e.right[JOINT];
    }
    if (packet > 0) {
        parts[EARLIER_DIAGONAL * stride + packet - 1] = more_diagonal;
        parts[EARLIER_UPPER * stride + packet - 1] = factor;
        parts[EARLIER_RIGHT * stride + packet - 1] = more_right;
    }
}

#if !TRIDIAGONAL_IS_GIVEN
/* Solves joints that are so far apart that no two are in one system. */
AW_KERNEL void tridiagonal_divide(AW_BINDINGS, global uint *marks, ulong reach, ulong given_size)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong i = get_global_id(0);
    if (i >= right_length(env))
        return;
    const x_t pivot = diagonal_load(env, i);
    if (is_unsafe(pivot, 0, 0, 0))
        tridiagonal_mark(marks, i, reach, given_size);
    x_store(env, i, right_load(env, i) * (1 / pivot));
}
#endif

/* A bit for each unknown of the packet that is not to be stored. */
AW_INLINE uint tridiagonal_skipped(const aw_env *env, ulong first, ulong system_size,
                                   global const uint *marks)
{
    const ulong length = right_length(env);
    uint skipped = first + AW_PACKET > length ? ~0U << (uint)(length - first) : 0;
#if TRIDIAGONAL_IS_GIVEN
    const ulong end = min(first + AW_PACKET, length);
    for (ulong system = first / system_size, i = first; i < end; system++) {
        const ulong next = min((system + 1) * system_size, end);
        if (marks_has(marks, system))
            skipped |= (1U << (uint)(next - first)) - (1U << (uint)(i - first));
        i = next;
    }
#endif
    return skipped;
}

AW_KERNEL void tridiagonal_expand(AW_BINDINGS, ulong system_size, global const uint *marks)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong packet = get_global_id(0), first = packet * AW_PACKET, joints = joints_length(env);
    if (packet > joints)
        return;
    equations e;
    tridiagonal_load(env, first, system_size, &e);
    const x_t earlier = packet > 0 ? joints_load(env, packet - 1) : 0;
    x_t solved[AW_PACKET];
    solved[JOINT] = packet < joints ? joints_load(env, packet) : 0;
    const uint skipped = tridiagonal_skipped(env, first, system_size, marks);
    AW_EACH(k, JOINT)
        tridiagonal_eliminate(&e, k);
    AW_EACH(back, JOINT) {
        const uint k = JOINT - 1 - back;
        solved[k] = e.right[k] - coupled(e.lower[k], earlier) - coupled(e.upper[k], solved[k + 1]);
    }
    if (!skipped)
        x_store_packet(env, first, solved);
    else
        AW_EACH(k, AW_PACKET)
            if (!(skipped >> k & 1))
                x_store(env, first + k, solved[k]);
}
