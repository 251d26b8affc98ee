/* The order of rows by two keys: by the items, falling, and then by the values, rising. */
#include "sort_by_two.h"

#include "primitive.h"

static void prepare(job *j)
{
    add_drawn_items(j, j->n);
    add_random_items(j, &j->drawn.value, j->n);
    add_output(j, AW_U32, j->n);
}

static aw_status run(job *j)
{
    return aw_sort(j->aw, aw_counting(AW_U32, 0, j->n), j->out[0],
                   AW_SORT(.by = aw_zip(aw_descending(j->in[0]), j->in[1])));
}

static bool goes_before(const items *major, const items *minor, uint32_t a, uint32_t b)
{
    if (rank_at(major, a) != rank_at(major, b))
        return rank_at(major, a) > rank_at(major, b);
    return rank_at(minor, a) != rank_at(minor, b) ? rank_at(minor, a) < rank_at(minor, b) : a < b;
}

static bool check(const job *j)
{
    const items major = ITEMS_IN(j, 0), minor = VALUES_IN(j, 1);
    const uint32_t *const order = j->host_out[0];
    bool is_in_order = order[0] < j->n;
    for (uint64_t i = 1; i < j->n && is_in_order; i++)
        is_in_order = order[i] < j->n && goes_before(&major, &minor, order[i - 1], order[i]);
    return is_in_order;
}

static void vary(draw *d, dice *roll)
{
    ROLL_ITEMS(d, roll, TWO_KEY_TYPES);
    roll_data(d, roll);
}

static const char *objection(const draw *d)
{
    return d->value.members > 1 ? "values: are the second keys, so must be scalars" : NULL;
}

static const primitive primitives[] = {
    {"sort-by-two", prepare, run, check, "CUB", PEER(cub_sort_by_two), vary, 1, WITH(DATA),
     WITH(VALUES), .needs_scalars = true, .objection = objection},
};

static const row rows[] = {
    {"sort/two-keys", .draw = "sort-by-two f32 n=2^26 values=u32 data=normal"},
};
ROWS_AND_PRIMITIVES(sort_by_two, rows, primitives);
