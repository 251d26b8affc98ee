/* A database query: filter, group by two flags, and eight aggregates; then join with the parts of
 * one kind, order by two keys, and keep ten rows. */
#include "app_query.h"

#include "peers.h"
#include "row.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_A_PART = 30, KINDS = 5, DAYS_IN_ALL = 2500 };

static const aw_member members[] = {
    AW_MEMBER(summary, quantity, AW_I64),   AW_MEMBER(summary, price, AW_I64),
    AW_MEMBER(summary, discounted, AW_I64), AW_MEMBER(summary, charged, AW_I64),
    AW_MEMBER(summary, discount, AW_I64),   AW_MEMBER(summary, rows, AW_I64),
    AW_MEMBER(summary, cheapest, AW_I32),   AW_MEMBER(summary, dearest, AW_I32)};
static const aw_layout layout = AW_LAYOUT(summary, members);

/* The memory that the query's steps pass on, and for the check, the part that each row sells. */
typedef struct workspace {
    aw_hash_table sizes;
    aw_view chosen, count;
    uint32_t *part_sold;
} workspace;

static uint32_t below(job *j, uint64_t limit)
{
    return (uint32_t)((random_bits(&j->random) >> 32) * limit >> 32);
}

static void prepare(job *j)
{
    const uint64_t n = j->n, m = j->numbers[0] = n / ROWS_A_PART + 1;
    uint8_t *const flags = add_input(j, AW_U8, 2 * n);
    uint16_t *const days = add_input(j, AW_U16, n);
    uint32_t *const measures = add_input(j, AW_I32, MEASURE_COUNT * n);
    uint32_t *const sold = add_input(j, AW_U32, n), *const parts =
                                                        add_input(j, AW_U32, PART_COLUMNS * m);
    workspace *const w = j->state = must_allocate(1, sizeof *w);
    w->part_sold = must_allocate(n, sizeof *w->part_sold);
    for (uint64_t i = 0; i < m; i++) {
        parts[PART_KEY * m + i] = (uint32_t)(i * 0x9e3779b1);
        parts[PART_SIZE * m + i] = 1 + below(j, 50);
        parts[PART_KIND * m + i] = below(j, KINDS);
    }
    for (uint64_t i = 0; i < n; i++) {
        flags[i] = (uint8_t)below(j, RETURN_FLAGS);
        flags[n + i] = (uint8_t)below(j, STATUSES);
        days[i] = (uint16_t)below(j, DAYS_IN_ALL);
        measures[QUANTITY * n + i] = 1 + below(j, 50);
        measures[PRICE * n + i] = 100 + below(j, 10000000);
        measures[DISCOUNT * n + i] = below(j, 11);
        measures[TAX * n + i] = below(j, 9);
        sold[i] = parts[PART_KEY * m + (w->part_sold[i] = below(j, m))];
    }
    add_output(j, AW_VECTOR(AW_U8, 2), GROUPS);
    add_output(j, aw_struct(&layout), GROUPS);
    add_output(j, AW_U32, 1);
    add_output(j, AW_U64, BEST);
    add_output(j, AW_U32, BEST);
    aw_hash_alloc(j->aw, AW_U32, m, &w->sizes, NULL);
    w->chosen = add_scratch(j, AW_VECTOR(AW_U32, 2), m);
    w->count = add_scratch(j, AW_U32, 1);
}

static aw_view column(const job *j, int input, uint64_t index)
{
    const uint64_t length = input == PARTS ? j->numbers[0] : j->n;
    return aw_slice(j->in[input], index * length, length);
}

static aw_status summarise(job *j)
{
    const aw_function of_row =
        aw_body("const long discounted = (long)b * (100 - c);"
                "return (summary){a, b, discounted, discounted * (100 + d), c, 1, b, b};");
    const aw_function join =
        aw_expr("(summary){a.quantity + b.quantity, a.price + b.price, a.discounted + b.discounted,"
                "          a.charged + b.charged, a.discount + b.discount, a.rows + b.rows,"
                "          min(a.cheapest, b.cheapest), max(a.dearest, b.dearest)}");
    const aw_function is_due = aw_bind(aw_expr("a <= last"), "last", aw_u32(LAST_DAY));
    return aw_group_by(j->aw, aw_zip(column(j, FLAGS, 0), column(j, FLAGS, 1)),
                       aw_map(aw_struct(&layout), of_row, column(j, MEASURES, QUANTITY),
                              column(j, MEASURES, PRICE), column(j, MEASURES, DISCOUNT),
                              column(j, MEASURES, TAX)),
                       j->out[GROUP_FLAGS], j->out[SUMMARIES], j->out[GROUP_COUNT],
                       AW_GROUP_BY(.op = join, .where = aw_map(AW_BOOL, is_due, j->in[DAYS])));
}

/* An error of any call surfaces at the wait. */
static aw_status run(job *j)
{
    const workspace *const w = j->state;
    summarise(j);
    aw_select(j->aw, aw_zip(column(j, PARTS, PART_KEY), column(j, PARTS, PART_SIZE)), w->chosen,
              w->count, AW_NONZERO,
              AW_SELECT(.stencil = column(j, PARTS, PART_KIND), .invert = true));
    const aw_view chosen = aw_take(w->chosen, w->count);
    aw_hash_build(j->aw, aw_field(chosen, "x"), w->sizes,
                  AW_HASH_BUILD(.values = aw_field(chosen, "y")));
    const aw_view ranks =
        aw_map(AW_U64, aw_expr("a ? upsample(a, (uint)b) : 0"),
               aw_hash_lookup(w->sizes, j->in[PARTS_SOLD], aw_u32(0)), column(j, MEASURES, PRICE));
    return aw_top(j->aw, ranks, j->out[BEST_RANKS], BEST, AW_TOP(.indices = j->out[BEST_ROWS]));
}

static bool check_summaries(const job *j)
{
    const uint8_t *const flags = j->host_in[FLAGS], *const flags_out = j->host_out[GROUP_FLAGS];
    const uint16_t *const days = j->host_in[DAYS];
    const int32_t *const measures = j->host_in[MEASURES];
    const uint64_t n = j->n;
    summary expected[GROUPS] = {{0}};
    for (uint64_t i = 0; i < n; i++) {
        if (days[i] > LAST_DAY)
            continue;
        summary *const s = &expected[flags[i] * STATUSES + flags[n + i]];
        const int32_t price = measures[PRICE * n + i], discount = measures[DISCOUNT * n + i];
        s->quantity += measures[QUANTITY * n + i];
        s->price += price;
        s->discounted += (int64_t)price * (100 - discount);
        s->charged += (int64_t)price * (100 - discount) * (100 + measures[TAX * n + i]);
        s->discount += discount;
        s->cheapest = s->rows++ && s->cheapest < price ? s->cheapest : price;
        s->dearest = s->dearest > price ? s->dearest : price;
    }
    const summary *const out = j->host_out[SUMMARIES];
    size_t count = 0;
    bool is_right = true;
    for (size_t group = 0; group < GROUPS; group++)
        if (expected[group].rows) {
            is_right &= flags_out[2 * count] == group / STATUSES &&
                        flags_out[2 * count + 1] == group % STATUSES &&
                        !memcmp(&out[count], &expected[group], sizeof *out);
            count++;
        }
    return is_right && count == *(const uint32_t *)j->host_out[GROUP_COUNT];
}

/* 0 for a row that the join drops. */
static uint64_t rank_of_row(const job *j, uint64_t i)
{
    const uint32_t *const parts = j->host_in[PARTS], *const measures = j->host_in[MEASURES];
    const uint64_t m = j->numbers[0], part = ((const workspace *)j->state)->part_sold[i];
    return parts[PART_KIND * m + part]
               ? 0
               : (uint64_t)parts[PART_SIZE * m + part] << 32 | measures[PRICE * j->n + i];
}

/* CUB breaks ties freely, so any rows with the best ranks will do. */
static bool check_best(const job *j)
{
    uint64_t best[BEST + 1] = {0};
    for (uint64_t i = 0; i < j->n; i++) {
        const uint64_t rank = rank_of_row(j, i);
        size_t place = BEST;
        for (; place > 0 && best[place - 1] < rank; place--)
            best[place] = best[place - 1];
        best[place] = rank;
    }
    const uint64_t *const ranks = j->host_out[BEST_RANKS];
    const uint32_t *const rows = j->host_out[BEST_ROWS];
    bool is_right = true;
    for (size_t place = 0; place < BEST && best[place]; place++)
        is_right &= ranks[place] == best[place] && rows[place] < j->n &&
                    rank_of_row(j, rows[place]) == best[place];
    return is_right;
}

static bool check(const job *j)
{
    return check_summaries(j) && check_best(j);
}

static void finish(job *j)
{
    workspace *const w = j->state;
    aw_free(j->aw, w->sizes.memory);
    free(w->part_sold);
}

static const row rows[] = {
    {"app/query", prepare, run, check, "CUB", PEER(cub_query), .items = 60000000, .finish = finish},
};
ROWS(app_query, rows);
