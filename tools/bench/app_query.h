/* What both sides of app/query share. The job is that of docs/examples/query_tables/query.h. */
#ifndef BENCH_APP_QUERY_H
#define BENCH_APP_QUERY_H

#include "../../docs/examples/query_tables/summary.h"

/* Inputs. Each holds its columns end to end; `numbers[0]` is the number of parts. */
enum { FLAGS, DAYS, MEASURES, PARTS_SOLD, PARTS };
enum { QUANTITY, PRICE, DISCOUNT, TAX, MEASURE_COUNT };
enum { PART_KEY, PART_SIZE, PART_KIND, PART_COLUMNS };

/* Outputs. A rank has the part's size above the price. */
enum { GROUP_FLAGS, SUMMARIES, GROUP_COUNT, BEST_RANKS, BEST_ROWS };

#endif
