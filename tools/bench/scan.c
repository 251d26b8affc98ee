#include "draw_types.h"
#include "peers.h"
#include "primitive.h"
#include "sums.h"

static void prepare(job *j)
{
    add_summands(j, &j->drawn.item, j->n);
    add_output(j, device_type(&j->drawn.item), j->n);
    j->functions[0] = plus_of(&j->drawn);
}

static aw_status run(job *j)
{
    static const uint64_t zero[LARGEST_ITEM / sizeof(uint64_t)];
    const uint64_t *const of = j->drawn.of;
    aw_scan_options options = {sizeof options, .op = j->functions[0],
                               .exclusive = of[SET_EXCLUSIVE],
                               .reproducible = of[SET_REPRODUCIBLE]};
    if (of[SET_OWN_OPERATOR] && of[SET_EXCLUSIVE])
        options.init = aw_host_const(aw_view_type(j->in[0]), zero, 1);
    return aw_scan(j->aw, j->in[0], j->out[0], &options);
}

static bool check(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    return is_scan(&in, 0, j->n, &out, j->drawn.of[SET_EXCLUSIVE]);
}

static void vary(draw *d, dice *roll)
{
    d->of[SET_EXCLUSIVE] = roll_chance(roll, 30);
    d->of[SET_OWN_OPERATOR] = roll_chance(roll, 15);
    if (d->of[SET_EXCLUSIVE])
        ROLL_ITEMS(d, roll, SCALAR_TYPES);
    else
        ROLL_ITEMS(d, roll, SUM_TYPES);
}

static const primitive primitives[] = {
    {"scan", prepare, run, check, "CUB", PEER(cub_scan), vary, 3,
     WITH(EXCLUSIVE) | WITH(OWN_OPERATOR) | WITH(REPRODUCIBLE)},
};

static const row rows[] = {
    {"scan/u32", .draw = "scan u32 exclusive"},
    {"scan/f32", .draw = "scan f32 exclusive"},
    {"scan/f64", .draw = "scan f64 n=100M"},
    {"scan/u8", .draw = "scan u8 exclusive"},
    {"cliff/scan-odd", .draw = "scan u32 n=268435455 exclusive"},
    {"cliff/scan-offset", .draw = "scan u32 exclusive offset"},
    {"cliff/scan-own-operator", .draw = "scan u32 exclusive own-operator"},
    {"limits/reproducible-scan", .draw = "scan f32 reproducible"},
};
ROWS_AND_PRIMITIVES(scan, rows, primitives);
