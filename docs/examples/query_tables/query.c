/* Runs query.h on made-up tables. */
#include "../example.h"
#include "../made_up.h"

#include "query.h"

#include <string.h>

enum { ROWS = 100000, PARTS = 3000 };

static uint8_t flag[ROWS], status[ROWS];
static uint16_t day[ROWS];
static int32_t quantity[ROWS], price[ROWS], discount[ROWS], tax[ROWS];
static uint32_t sold[ROWS], part_key[PARTS], part_size[PARTS], part_kind[PARTS];

static uint8_t group_flags[GROUPS][2];
static summary summaries[GROUPS];
static uint32_t group_count, best_rows[BEST];

#define COLUMN(type, name) aw_host_const(type, name, sizeof(name) / sizeof *(name))

static void run_queries(aw_context *aw)
{
    const sales s = {COLUMN(AW_U8, flag),      COLUMN(AW_U8, status), COLUMN(AW_U16, day),
                     COLUMN(AW_I32, quantity), COLUMN(AW_I32, price), COLUMN(AW_I32, discount),
                     COLUMN(AW_I32, tax),      COLUMN(AW_U32, sold)};
    summarise(aw, &s, aw_host(AW_VECTOR(AW_U8, 2), group_flags, GROUPS),
              aw_host(aw_struct(&summary_layout), summaries, GROUPS),
              aw_host(AW_U32, &group_count, 1));

    parts p = {COLUMN(AW_U32, part_key), COLUMN(AW_U32, part_size), COLUMN(AW_U32, part_kind),
               allocate(aw, AW_VECTOR(AW_U32, 2), PARTS), allocate(aw, AW_U32, 1)};
    aw_hash_alloc(aw, AW_U32, PARTS, &p.sizes, NULL);
    find_best_sales(aw, &s, &p, aw_discard(AW_U64, BEST), aw_host(AW_U32, best_rows, BEST));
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
    flag[i] = (uint8_t)random_below(RETURN_FLAGS);
    status[i] = (uint8_t)random_below(STATUSES);
    day[i] = (uint16_t)random_below(2500);
    quantity[i] = 1 + (int32_t)random_below(50);
    price[i] = 1 + (int32_t)random_below(10000000);
    discount[i] = (int32_t)random_below(11);
    tax[i] = (int32_t)random_below(9);
    sold[i] = part_key[part];
    rank[i] = part_kind[part] == 0 ? (uint64_t)part_size[part] << 32 | (uint32_t)price[i] : 0;
    if (day[i] <= LAST_DAY)
        add_sale(&expected[flag[i] * STATUSES + status[i]], quantity[i], price[i], discount[i],
                 tax[i]);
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
    run_queries(aw);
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
    printf("%u groups; the best sale is row %u, at %d\n", group_count, best_rows[0],
           price[best_rows[0]]);
    return 0;
}
