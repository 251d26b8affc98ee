/* The terms of query.h, and the aggregates of one group. */
#ifndef EXAMPLES_SUMMARY_H
#define EXAMPLES_SUMMARY_H

#include <stdint.h>

enum { RETURN_FLAGS = 3, STATUSES = 2, GROUPS = RETURN_FLAGS * STATUSES };
enum { LAST_DAY = 2450, BEST = 10 };

typedef struct summary {
    int64_t quantity, price, discounted, charged, discount, rows;
    int32_t cheapest, dearest;
} summary;

/* Adds a sale on the host, to check the device. */
static inline void add_sale(summary *s, int32_t quantity, int32_t price, int32_t discount,
                            int32_t tax)
{
    s->quantity += quantity;
    s->price += price;
    s->discounted += (int64_t)price * (100 - discount);
    s->charged += (int64_t)price * (100 - discount) * (100 + tax);
    s->discount += discount;
    s->cheapest = s->rows++ && s->cheapest < price ? s->cheapest : price;
    s->dearest = s->dearest > price ? s->dearest : price;
}

#endif
