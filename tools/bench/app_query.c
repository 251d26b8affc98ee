/* A database query: filter, group by two flags, and eight aggregates; then join with the parts of
 * one kind, order by two keys, and keep ten rows. */
#include "app_query.h"

#include "peers.h"
#include "row.h"

#include "examples/query_tables/query.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_A_PART = 30, KINDS = 5, DAYS_IN_ALL = 2500 };

/* The tables, and for the check, the part that each row sells. */
typedef struct workspace {
    sales sold;
    parts stocked;
    uint32_t *part_sold;
} workspace;

static uint32_t below(job *j, uint64_t limit)
{
    return (uint32_t)((random_bits(&j->random) >> 32) * limit >> 32);
}

static aw_view column(const job *j, int input, uint64_t index)
{
    const uint64_t length = input == PARTS ? j->numbers[0] : j->n;
    return aw_slice(j->in[input], index * length, length);
}

static void prepare(job *j)
{
    const uint64_t n = j->n, m = j->numbers[0] = n / ROWS_A_PART + 1;
    uint8_t *const flags = add_input(j, AW_U8, 2 * n);
    uint16_t *const days = add_input(j, AW_U16, n);
    uint32_t *const measures = add_input(j, AW_I32, MEASURE_COUNT * n);
    uint32_t *const sold = add_input(j, AW_U32, n);
    uint32_t *const stock = add_input(j, AW_U32, PART_COLUMNS * m);
    workspace *const w = j->state = must_allocate(1, sizeof *w);
    w->part_sold = must_allocate(n, sizeof *w->part_sold);
    for (uint64_t i = 0; i < m; i++) {
        stock[PART_KEY * m + i] = (uint32_t)(i * 0x9e3779b1);
        stock[PART_SIZE * m + i] = 1 + below(j, 50);
        stock[PART_KIND * m + i] = below(j, KINDS);
    }
    for (uint64_t i = 0; i < n; i++) {
        flags[i] = (uint8_t)below(j, RETURN_FLAGS);
        flags[n + i] = (uint8_t)below(j, STATUSES);
        days[i] = (uint16_t)below(j, DAYS_IN_ALL);
        measures[QUANTITY * n + i] = 1 + below(j, 50);
        measures[PRICE * n + i] = 100 + below(j, 10000000);
        measures[DISCOUNT * n + i] = below(j, 11);
        measures[TAX * n + i] = below(j, 9);
        sold[i] = stock[PART_KEY * m + (w->part_sold[i] = below(j, m))];
    }
    add_output(j, AW_VECTOR(AW_U8, 2), GROUPS);
    add_output(j, aw_struct(&summary_layout), GROUPS);
    add_output(j, AW_U32, 1);
    add_output(j, AW_U64, BEST);
    add_output(j, AW_U32, BEST);
    w->sold = (sales){
        column(j, FLAGS, 0),           column(j, FLAGS, 1),        j->in[DAYS],
        column(j, MEASURES, QUANTITY), column(j, MEASURES, PRICE), column(j, MEASURES, DISCOUNT),
        column(j, MEASURES, TAX),      j->in[PARTS_SOLD]};
    w->stocked = (parts){column(j, PARTS, PART_KEY), column(j, PARTS, PART_SIZE),
                         column(j, PARTS, PART_KIND), add_scratch(j, AW_VECTOR(AW_U32, 2), m),
                         add_scratch(j, AW_U32, 1)};
    aw_hash_alloc(j->aw, AW_U32, m, &w->stocked.sizes, NULL);
}

static aw_status run(job *j)
{
    const workspace *const w = j->state;
    summarise(j->aw, &w->sold, j->out[GROUP_FLAGS], j->out[SUMMARIES], j->out[GROUP_COUNT]);
    return find_best_sales(j->aw, &w->sold, &w->stocked, j->out[BEST_RANKS], j->out[BEST_ROWS]);
}

static bool check_summaries(const job *j)
{
    const uint8_t *const flags = j->host_in[FLAGS], *const flags_out = j->host_out[GROUP_FLAGS];
    const uint16_t *const days = j->host_in[DAYS];
    const int32_t *const measures = j->host_in[MEASURES];
    const uint64_t n = j->n;
    summary expected[GROUPS] = {{0}};
    for (uint64_t i = 0; i < n; i++)
        if (days[i] <= LAST_DAY)
            add_sale(&expected[flags[i] * STATUSES + flags[n + i]], measures[QUANTITY * n + i],
                     measures[PRICE * n + i], measures[DISCOUNT * n + i], measures[TAX * n + i]);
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
    const uint32_t *const stock = j->host_in[PARTS], *const measures = j->host_in[MEASURES];
    const uint64_t m = j->numbers[0], part = ((const workspace *)j->state)->part_sold[i];
    return stock[PART_KIND * m + part]
               ? 0
               : (uint64_t)stock[PART_SIZE * m + part] << 32 | measures[PRICE * j->n + i];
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
    aw_free(j->aw, w->stocked.sizes.memory);
    free(w->part_sold);
}

static const row rows[] = {
    {"app/query", prepare, run, check, "CUB", PEER(cub_query), .items = 60000000, .finish = finish},
};
ROWS(app_query, rows);
