/* The partition method for tridiagonal systems (Wang, 1981). All systems together are one long one.
 *
 * A work-item takes a packet of equations, whose last unknown is a joint. Eliminating the others
 * leaves a shorter system in the joints alone, which the host solves in the same way. The joints
 * then give the other unknowns.
 *
 * Slots: lower, diagonal, upper, right, x, joints, and zero_pivot, a fault site.
 */
#include <anywarp/port/port.cl>

#define JOINT (AW_PACKET - 1)

/* What a packet adds to the equation of its own joint, and to that of the joint before. */
enum { OWN_LOWER, OWN_DIAGONAL, OWN_RIGHT, EARLIER_DIAGONAL, EARLIER_UPPER, EARLIER_RIGHT };

/* Once eliminated, equation k says: lower * (the joint before) + x[k] + upper * x[k+1] = right. */
typedef struct equations {
    x_t lower[AW_PACKET], diagonal[AW_PACKET], upper[AW_PACKET], right[AW_PACKET];
} equations;

/* A zero couples nothing, so a NaN in one system stays out of the next. */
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

/* Thomas's forward sweep. The joint's equation is left unscaled. */
AW_INLINE void tridiagonal_eliminate(const aw_env *env, equations *e)
{
    bool met_zero = false;
    AW_EACH(k, JOINT) {
        met_zero |= e->diagonal[k] == 0;
        const x_t scale = 1 / e->diagonal[k], factor = e->lower[k + 1];
        e->lower[k] = coupled(e->lower[k], scale);
        e->upper[k] = coupled(e->upper[k], scale);
        e->right[k] *= scale;
        e->lower[k + 1] = -coupled(factor, e->lower[k]);
        e->diagonal[k + 1] -= coupled(factor, e->upper[k]);
        e->right[k + 1] -= coupled(factor, e->right[k]);
    }
    if (met_zero)
        aw_fault(env, zero_pivot_load(env, 0));
}

/* `parts` has a row of `stride` items for each of the six parts, and in it a column for each joint.
 */
AW_KERNEL void tridiagonal_condense(AW_BINDINGS, ulong system_size, global x_t *parts, ulong stride)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong packet = get_global_id(0), first = packet * AW_PACKET, joints = joints_length(env);
    if (packet > joints)
        return;
    equations e;
    tridiagonal_load(env, first, system_size, &e);
    tridiagonal_eliminate(env, &e);
    if (packet < joints) {
        parts[OWN_LOWER * stride + packet] = e.lower[JOINT];
        parts[OWN_DIAGONAL * stride + packet] = e.diagonal[JOINT];
        parts[OWN_RIGHT * stride + packet] = e.right[JOINT];
    }
    if (packet == 0)
        return;

    /* The first unknown in terms of the two joints, which is what the joint before needs. */
    x_t earlier = 0, own = -1, right = 0;
    AW_EACH(back, JOINT) {
        const uint k = JOINT - 1 - back;
        earlier = e.lower[k] - coupled(e.upper[k], earlier);
        own = -coupled(e.upper[k], own);
        right = e.right[k] - coupled(e.upper[k], right);
    }
    const x_t factor = first % system_size ? upper_load(env, first - 1) : 0;
    parts[EARLIER_DIAGONAL * stride + packet - 1] = -coupled(factor, earlier);
    parts[EARLIER_UPPER * stride + packet - 1] = -coupled(factor, own);
    parts[EARLIER_RIGHT * stride + packet - 1] = -coupled(factor, right);
}

AW_KERNEL void tridiagonal_expand(AW_BINDINGS, ulong system_size)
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
    tridiagonal_eliminate(env, &e);
    AW_EACH(back, JOINT) {
        const uint k = JOINT - 1 - back;
        solved[k] = e.right[k] - coupled(e.lower[k], earlier) - coupled(e.upper[k], solved[k + 1]);
    }
    if (packet < joints)
        x_store_packet(env, first, solved);
    else
        AW_EACH(k, JOINT)
            if (first + k < right_length(env))
                x_store(env, first + k, solved[k]);
}
