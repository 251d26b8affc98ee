/* Two queries on a table of sales, in columns. The first filters its rows, groups them by two
 * flags, and finds eight aggregates. The second joins them with the parts of one kind, orders them
 * by the part's size and then by price, and keeps ten. Each reads the sales once. */
#include "../example.h"
#include "../made_up.h"

#include <string.h>

enum { ROWS = 100000, PARTS = 3000, FLAGS = 3, STATUSES = 2, GROUPS = FLAGS * STATUSES, BEST = 10 };
enum { LAST_DAY = 2450 };

static uint8_t flag[ROWS], status[ROWS];
static uint32_t day[ROWS], quantity[ROWS], price[ROWS], discount[ROWS], tax[ROWS], sold[ROWS];
static uint32_t part_key[PARTS], part_size[PARTS], part_kind[PARTS];

#define COLUMN(name) \
    aw_host_const(sizeof *(name) == 1 ? AW_U8 : AW_U32, name, sizeof(name) / sizeof *(name))

typedef struct summary {
    uint64_t sums[6]; /* Quantity, price, after discount, with tax, discount, and rows. */
    uint32_t cheapest, dearest;
} summary;

static const aw_member members[] = {AW_ARRAY_MEMBER(summary, sums, AW_U64),
                                    AW_MEMBER(summary, cheapest, AW_U32),
                                    AW_MEMBER(summary, dearest, AW_U32)};
static const aw_layout layout = AW_LAYOUT(summary, members);

static uint8_t group_flags[GROUPS][2];
static summary summaries[GROUPS];
static uint32_t group_count, best_rows[BEST];

static void summarise(aw_context *aw)
{
    const aw_function of_row =
        aw_body("const ulong net = (ulong)b * (100 - c);"
                "return (summary){{a, b, net, net * (100 + d), c, 1}, b, b};");
    const aw_function of_both = aw_body("for (int k = 0; k < 6; k++) a.sums[k] += b.sums[k];"
                                        "a.cheapest = min(a.cheapest, b.cheapest);"
                                        "a.dearest = max(a.dearest, b.dearest); return a;");
    const aw_function is_due = aw_bind(aw_expr("a <= last"), "last", aw_u32(LAST_DAY));
    const aw_type type = aw_struct(&layout);
    aw_group_by(
        aw, aw_zip(COLUMN(flag), COLUMN(status)),
        aw_map(type, of_row, COLUMN(quantity), COLUMN(price), COLUMN(discount), COLUMN(tax)),
        aw_host(AW_VECTOR(AW_U8, 2), group_flags, GROUPS), aw_host(type, summaries, GROUPS),
        aw_host(AW_U32, &group_count, 1),
        AW_GROUP_BY(.op = of_both, .where = aw_map(AW_BOOL, is_due, COLUMN(day))));
}

/* No part has the size 0, so rows that the join drops come last. */
static void join_and_order(aw_context *aw)
{
    const aw_view parts = allocate(aw, AW_VECTOR(AW_U32, 2), PARTS),
                  count = allocate(aw, AW_U32, 1);
    const aw_view chosen = aw_take(parts, count);
    aw_select(aw, aw_zip(COLUMN(part_key), COLUMN(part_size)), parts, count, aw_expr("a == 0"),
              AW_SELECT(.stencil = COLUMN(part_kind)));
    aw_hash_table sizes;
    aw_hash_alloc(aw, AW_U32, PARTS, &sizes, NULL);
    aw_hash_build(aw, aw_field(chosen, "x"), sizes, AW_HASH_BUILD(.values = aw_field(chosen, "y")));
    const aw_view order = aw_map(AW_U64, aw_expr("upsample(a, b)"),
                                 aw_hash_lookup(sizes, COLUMN(sold), aw_u32(0)), COLUMN(price));
    aw_top(aw, order, aw_discard(AW_U64, BEST), BEST,
           AW_TOP(.indices = aw_host(AW_U32, best_rows, BEST)));
}

static uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    return (uint32_t)(next_uniform(&state) * 0x1p32) % limit;
}

/* The serial results, which are found as the rows are made. */
static summary expected[GROUPS];
static uint64_t rank[ROWS];

static void make_row(uint32_t i)
{
    const uint32_t part = random_below(PARTS);
    flag[i] = (uint8_t)random_below(FLAGS);
    status[i] = (uint8_t)random_below(STATUSES);
    day[i] = random_below(2500);
    quantity[i] = 1 + random_below(50);
    price[i] = 1 + random_below(10000000);
    discount[i] = random_below(11);
    tax[i] = random_below(9);
    sold[i] = part_key[part];
    rank[i] = part_kind[part] == 0 ? (uint64_t)part_size[part] << 32 | price[i] : 0;
    if (day[i] > LAST_DAY)
        return;
    summary *const s = &expected[flag[i] * STATUSES + status[i]];
    const uint64_t net = (uint64_t)price[i] * (100 - discount[i]);
    const uint64_t terms[] = {quantity[i], price[i], net, net * (100 + tax[i]), discount[i], 1};
    for (size_t k = 0; k < 6; k++)
        s->sums[k] += terms[k];
    s->cheapest = s->cheapest && s->cheapest < price[i] ? s->cheapest : price[i];
    s->dearest = s->dearest > price[i] ? s->dearest : price[i];
}

int main(void)
{
    for (uint32_t part = 0; part < PARTS; part++) {
        part_key[part] = part * 2654435761U;
        part_size[part] = 1 + random_below(50);
        part_kind[part] = random_below(5);
    }
    for (uint32_t i = 0; i < ROWS; i++)
        make_row(i);

    aw_context *aw = NULL;
    require(aw_open(&aw, NULL) == AW_OK);
    summarise(aw);
    join_and_order(aw);
    require(aw_wait(aw) == AW_OK);
    aw_close(aw);

    require(group_count == GROUPS && memcmp(summaries, expected, sizeof expected) == 0);
    for (uint32_t group = 0; group < GROUPS; group++)
        require(group_flags[group][0] == group / STATUSES &&
                group_flags[group][1] == group % STATUSES);
    for (uint32_t place = 0; place < BEST; place++) {
        uint32_t best = 0;
        for (uint32_t i = 0; i < ROWS; i++)
            best = rank[i] > rank[best] ? i : best;
        require(best_rows[place] == best);
        rank[best] = 0;
    }
    printf("%u groups; the best sale is row %u, at %u\n", group_count, best_rows[0],
           price[best_rows[0]]);
    return 0;
}
