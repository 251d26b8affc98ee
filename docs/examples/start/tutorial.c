/* The program of docs/tutorial.md: a day of a shop's orders, queried on the device. */
#include "../require.h"

#include <string.h>

typedef struct order {
    uint32_t customer;
    uint32_t quantity;
    uint32_t cents; /* for one */
} order;

static const aw_member order_members[] = {AW_MEMBER(order, customer, AW_U32),
                                          AW_MEMBER(order, quantity, AW_U32),
                                          AW_MEMBER(order, cents, AW_U32)};
static const aw_layout order_layout = AW_LAYOUT(order, order_members);

enum { ORDERS = 6 };
static const order todays[ORDERS] = {{17, 2, 450}, {4, 1, 12000}, {17, 10, 300},
                                     {9, 1, 99},   {23, 3, 2500}, {4, 5, 600}};

static aw_view cost_of(aw_view orders)
{
    return aw_map(AW_U64, aw_expr("(ulong)a.quantity * a.cents"), orders);
}

static void add_up(aw_context *aw, aw_view orders)
{
    uint64_t revenue = 0;
    aw_reduce(aw, cost_of(orders), aw_host(AW_U64, &revenue, 1), NULL);
    require(revenue == 26499);

    uint32_t first_parcel[ORDERS];
    aw_scan(aw, aw_field(orders, "quantity"), aw_host(AW_U32, first_parcel, ORDERS),
            AW_SCAN(.exclusive = true));
    require(memcmp(first_parcel, (uint32_t[]){0, 2, 3, 13, 14, 17}, sizeof first_parcel) == 0);
}

static void rank_large_orders(aw_context *aw, aw_view orders, uint64_t least_cents)
{
    aw_view large, count, costs;
    aw_alloc(aw, aw_struct(&order_layout), ORDERS, &large);
    aw_alloc(aw, AW_U64, ORDERS, &costs);
    aw_alloc(aw, AW_U32, 1, &count);

    const aw_function is_large = aw_bind(aw_expr("a >= least"), "least", aw_u64(least_cents));
    aw_select(aw, orders, large, count, is_large, AW_SELECT(.stencil = cost_of(orders)));

    const aw_view found = aw_take(large, count);
    aw_sort(aw, cost_of(found), costs,
            AW_SORT(.descending = true, .values_in = found, .values_out = large));

    uint32_t customers[ORDERS] = {0};
    aw_copy(aw, aw_field(found, "customer"), aw_host(AW_U32, customers, ORDERS));
    require(aw_wait(aw) == AW_OK);
    require(memcmp(customers, (uint32_t[]){4, 23, 17, 4, 0, 0}, sizeof customers) == 0);
}

static void make_a_mistake(aw_context *aw, aw_view orders)
{
    uint32_t most = 0;
    const aw_view misspelt = aw_map(AW_U32, aw_expr("a.quantitty"), orders);
    aw_status status = aw_reduce(aw, misspelt, aw_host(AW_U32, &most, 1), AW_REDUCE(.op = AW_MAX));
    require(status == AW_ERROR_BUILD && strstr(aw_last_error(), "quantitty") && most == 0);
}

int main(void)
{
    aw_context *aw;
    if (aw_open(&aw, NULL) != AW_OK) {
        fprintf(stderr, "%s\n", aw_last_error());
        return 1;
    }

    aw_view orders;
    aw_alloc(aw, aw_struct(&order_layout), ORDERS, &orders);
    aw_copy(aw, aw_host_const(aw_struct(&order_layout), todays, ORDERS), orders);

    add_up(aw, orders);
    rank_large_orders(aw, orders, 3000);
    make_a_mistake(aw, orders);
    aw_close(aw);
    return 0;
}
