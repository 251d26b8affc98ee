#include "draw_types.h"
#include "order.h"
#include "peers.h"
#include "primitive.h"

static void prepare(job *j)
{
    const items in = add_drawn_items(j, j->n);
    const uint64_t percent = setting_or(j, SET_KEEP, 50);
    set_limit(j, LIMIT, percent);
    j->functions[0] = is_below_limit(j, LIMIT);
    j->bytes = j->n * in.size * (100 + percent) / 100;
    if (j->drawn.of[SET_STENCIL]) {
        uint8_t *const stencil = add_input(j, AW_U8, j->n);
        for (uint64_t i = 0; i < j->n; i++)
            stencil[i] = is_below(&in, i, j->numbers[LIMIT]);
        j->functions[0] = AW_NONZERO;
        j->bytes += j->n;
    }
    add_output(j, device_type(&j->drawn.item), j->n);
    add_output(j, AW_U32, 1);
}

static aw_status run(job *j)
{
    return aw_select(j->aw, j->in[0], j->out[0], j->out[1], j->functions[0],
                     AW_SELECT(.stencil = j->in[1]));
}

static bool check(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    uint64_t kept = 0;
    bool is_wrong = false;
    for (uint64_t i = 0; i < j->n; i++) {
        const bool passes = is_below(&in, i, j->numbers[LIMIT]);
        is_wrong |= passes & !same_item(&in, i, &out, kept);
        kept += passes;
    }
    return !is_wrong && kept == *(const uint32_t *)j->host_out[1];
}

static void vary(draw *d, dice *roll)
{
    d->of[SET_STENCIL] = roll_chance(roll, 25);
    if (d->of[SET_STENCIL])
        ROLL_ITEMS(d, roll, SCALAR_TYPES);
    else
        ROLL_ITEMS(d, roll, MOVED_TYPES);
    d->of[SET_KEEP] = roll_percent(roll);
}

static const primitive primitives[] = {
    {"select", prepare, run, check, "CUB", PEER(cub_select), vary, 3, WITH(KEEP) | WITH(STENCIL)},
};

static const row rows[] = {
    {"select/half", .draw = "select u32"},
    {"cliff/select-odd", .draw = "select u32 n=268435455"},
    {"cliff/select-offset", .draw = "select u32 offset"},
};
ROWS_AND_PRIMITIVES(select, rows, primitives);
