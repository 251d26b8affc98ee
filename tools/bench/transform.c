#include "draw_types.h"
#include "peers.h"
#include "primitive.h"
#include "sums.h"

static void prepare(job *j)
{
    add_summands(j, &j->drawn.item, j->n);
    add_output(j, device_type(&j->drawn.item), j->n);
}

/* It doubles each item's lead. */
static aw_status run_transform(job *j)
{
    return aw_transform(j->aw, j->in[0], j->out[0],
                        j->drawn.item.members > 1 ? aw_body("a.v[0] += a.v[0]; return a;")
                                                  : aw_expr("a + a"),
                        NULL);
}

static bool check_transform(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    bool is_right = true;
    for (uint64_t lead = 0; lead < j->n * in.members; lead += in.members) {
        is_right &= holds_whole(&out, lead, 2 * whole_at(&in, lead));
        for (uint64_t member = lead + 1; member < lead + in.members; member++)
            is_right &= member_bits(&out, member) == member_bits(&in, member);
    }
    return is_right;
}

static void vary_transform(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, MOVED_TYPES);
}

static aw_status run_differences(job *j)
{
    return aw_differences(j->aw, j->in[0], j->out[0], NULL);
}

static bool check_differences(const job *j)
{
    const items in = ITEMS_IN(j, 0), out = ITEMS_OUT(j, 0);
    bool is_right = true;
    for (uint64_t member = 0; member < j->n * in.members; member++) {
        const uint64_t before = member < in.members ? 0 : whole_at(&in, member - in.members);
        is_right &= holds_whole(&out, member, whole_at(&in, member) - before);
    }
    return is_right;
}

static void vary_differences(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, SCALAR_TYPES);
}

static const primitive primitives[] = {
    {"transform", prepare, run_transform, check_transform, "CUB", PEER(cub_transform),
     vary_transform, 2},
    {"differences", prepare, run_differences, check_differences, "CUB", PEER(cub_differences),
     vary_differences, 1},
};

/* Defines a check that `out[i]` is `expected`, an expression in `in` and `i`. */
#define DEFINE_CHECK(name, expected)                                           \
    static bool name(const job *j)                                             \
    {                                                                          \
        const uint32_t *const in = j->host_in[0], *const out = j->host_out[0]; \
        (void)in;                                                              \
        for (uint64_t i = 0; i < j->n; i++)                                    \
            if (out[i] != (expected))                                          \
                return false;                                                  \
        return true;                                                           \
    }
DEFINE_CHECK(check_fill, j->parameter)
DEFINE_CHECK(check_reverse, in[j->n - 1 - i])
DEFINE_CHECK(check_gather, in[((const uint32_t *)j->host_in[1])[i]])

static void prepare_fill(job *j)
{
    add_output(j, AW_U32, j->n);
}

static aw_status run_fill(job *j)
{
    return aw_copy(j->aw, aw_constant(aw_u32((uint32_t)j->parameter), j->n), j->out[0]);
}

static aw_status run_reverse(job *j)
{
    return aw_copy(j->aw, aw_reverse(j->in[0]), j->out[0]);
}

static void prepare_gather(job *j)
{
    prepare_words(j);
    uint32_t *const indices = add_input(j, AW_U32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        indices[i] = (uint32_t)random_below(&j->random, j->n);
}

static aw_status run_gather(job *j)
{
    return aw_copy(j->aw, aw_gather(j->in[0], j->in[1]), j->out[0]);
}

static const row rows[] = {
    {"transform/u32", .draw = "transform u32"},
    {"cliff/transform-offset", .draw = "transform u32 offset"},
    {"differences/u32", .draw = "differences u32"},
    {"copy/fill", prepare_fill, run_fill, check_fill, "Thrust", PEER(thrust_fill), .parameter = 7},
    {"copy/reverse", prepare_words, run_reverse, check_reverse, "Thrust", PEER(thrust_reverse)},
    {"copy/gather", prepare_gather, run_gather, check_gather, "Thrust", PEER(thrust_gather),
     .items = 1 << 25},
};
ROWS_AND_PRIMITIVES(transform, rows, primitives);
