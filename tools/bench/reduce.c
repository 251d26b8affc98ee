#include "draw_types.h"
#include "peers.h"
#include "primitive.h"
#include "sums.h"

static void prepare(job *j)
{
    if (j->drawn.of[SET_MAX])
        add_drawn_items(j, j->n);
    else
        add_summands(j, &j->drawn.item, j->n);
    add_output(j, device_type(&j->drawn.item), 1);
    j->functions[0] = j->drawn.of[SET_MAX] ? AW_MAX : plus_of(&j->drawn);
}

static aw_status run(job *j)
{
    return aw_reduce(
        j->aw, j->in[0], j->out[0],
        AW_REDUCE(.op = j->functions[0], .reproducible = j->drawn.of[SET_REPRODUCIBLE]));
}

static bool check(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    if (!j->drawn.of[SET_MAX])
        return is_sum(&in, 0, j->n, &out, 0);
    uint64_t greatest = 0;
    for (uint64_t i = 0; i < j->n; i++)
        greatest = rank_at(&in, i) > greatest ? rank_at(&in, i) : greatest;
    return rank_at(&out, 0) == greatest;
}

static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, SUM_TYPES);
    if (roll_chance(roll, 25)) {
        ROLL_ITEMS(d, roll, SCALAR_TYPES);
        d->of[SET_MAX] = true;
    } else {
        d->of[SET_OWN_OPERATOR] = roll_chance(roll, 20);
    }
}

static const char *objection(const draw *d)
{
    const bool is_plain = d->item.members == 1 && !d->of[SET_OWN_OPERATOR];
    return d->of[SET_MAX] && !is_plain ? "max: is for scalars, without own-operator" : NULL;
}

static const primitive primitives[] = {
    {"reduce", prepare, run, check, "CUB", PEER(cub_reduce), vary, 3,
     WITH(MAX) | WITH(OWN_OPERATOR) | WITH(REPRODUCIBLE), .objection = objection},
};

static aw_status run_sum_of_squares(job *j)
{
    return aw_reduce(j->aw, aw_map(AW_U32, aw_expr("a * a"), j->in[0]), j->out[0], NULL);
}

static bool check_sum_of_squares(const job *j)
{
    const uint32_t *const in = j->host_in[0];
    uint32_t sum = 0;
    for (uint64_t i = 0; i < j->n; i++)
        sum += in[i] * in[i];
    return sum == *(const uint32_t *)j->host_out[0];
}

static const row rows[] = {
    {"reduce/u32", .draw = "reduce u32"},
    {"reduce/fused", NULL, run_sum_of_squares, check_sum_of_squares, "CUB",
     PEER(cub_sum_of_squares), .draw = "reduce u32"},
    {"cliff/reduce-odd", .draw = "reduce u32 n=268435455"},
    {"cliff/reduce-offset", .draw = "reduce u32 offset"},
    {"cliff/reduce-own-operator", .draw = "reduce u32 own-operator"},
    {"limits/reproducible-reduce", .draw = "reduce f32 reproducible"},
};
ROWS_AND_PRIMITIVES(reduce, rows, primitives);
