/* Two queries on a table of sales, in columns. The first filters its rows, groups them by two
 * flags, and finds eight aggregates. The second joins them with the parts of one kind, orders them
 * by the part's size and then by price, and keeps ten. Each reads the sales once. */
#ifndef EXAMPLES_QUERY_H
#define EXAMPLES_QUERY_H

#include "summary.h"

#include <anywarp/anywarp.h>

typedef struct sales {
    aw_view flag, status;                   /* u8 */
    aw_view day;                            /* u16 */
    aw_view quantity, price, discount, tax; /* i32 */
    aw_view part;                           /* u32: a part's key. */
} sales;

typedef struct parts {
    aw_view key, size, kind; /* u32 */
    aw_view chosen, count;   /* Scratch: two u32 for each part, one u32, */
    aw_hash_table sizes;     /* and a table for as many u32 keys. */
} parts;

static const aw_member summary_members[] = {
    AW_MEMBER(summary, quantity, AW_I64),   AW_MEMBER(summary, price, AW_I64),
    AW_MEMBER(summary, discounted, AW_I64), AW_MEMBER(summary, charged, AW_I64),
    AW_MEMBER(summary, discount, AW_I64),   AW_MEMBER(summary, rows, AW_I64),
    AW_MEMBER(summary, cheapest, AW_I32),   AW_MEMBER(summary, dearest, AW_I32)};
static const aw_layout summary_layout = AW_LAYOUT(summary, summary_members);

/* `flags` has two u8 for each group. */
static inline aw_status summarise(aw_context *aw, const sales *s, aw_view flags, aw_view summaries,
                                  aw_view count)
{
    const aw_function of_row =
        aw_body("const long discounted = (long)b * (100 - c);"
                "return (summary){a, b, discounted, discounted * (100 + d), c, 1, b, b};");
    const aw_function of_both =
        aw_expr("(summary){a.quantity + b.quantity, a.price + b.price, a.discounted + b.discounted,"
                "          a.charged + b.charged, a.discount + b.discount, a.rows + b.rows,"
                "          min(a.cheapest, b.cheapest), max(a.dearest, b.dearest)}");
    const aw_function is_due = aw_bind(aw_expr("a <= last"), "last", aw_u32(LAST_DAY));
    return aw_group_by(
        aw, aw_zip(s->flag, s->status),
        aw_map(aw_struct(&summary_layout), of_row, s->quantity, s->price, s->discount, s->tax),
        flags, summaries, count,
        AW_GROUP_BY(.op = of_both, .where = aw_map(AW_BOOL, is_due, s->day)));
}

/* A rank is a u64, with the part's size above the price. It is 0 for a row that the join drops,
 * since no part has that size. An error of any call surfaces at the next wait. */
static inline aw_status find_best_sales(aw_context *aw, const sales *s, const parts *p,
                                        aw_view best_ranks, aw_view best_rows)
{
    aw_select(aw, aw_zip(p->key, p->size), p->chosen, p->count, aw_expr("a == 0"),
              AW_SELECT(.stencil = p->kind));
    const aw_view chosen = aw_take(p->chosen, p->count);
    aw_hash_build(aw, aw_field(chosen, "x"), p->sizes,
                  AW_HASH_BUILD(.values = aw_field(chosen, "y")));
    const aw_view ranks = aw_map(AW_U64, aw_expr("a ? upsample(a, (uint)b) : 0"),
                                 aw_hash_lookup(p->sizes, s->part, aw_u32(0)), s->price);
    return aw_top(aw, ranks, best_ranks, BEST, AW_TOP(.indices = best_rows));
}

#endif
