/* Copies that do not wait, pinned memory, and host views long enough for the pipe. */
#include "fixtures.h"

#include <string.h>

enum { ITEMS = 1001, BYTES = ITEMS * sizeof(uint32_t) };

static uint32_t *pinned_items(trial *t, uint64_t count)
{
    void *memory;
    expect_ok(t, aw_alloc_host(t->aw, count * sizeof(uint32_t), &memory));
    expect(t, (uintptr_t)memory % sizeof(cl_long16) == 0);
    memset(memory, 0, count * sizeof(uint32_t));
    return memory;
}

static void round_trips(trial *t)
{
    const uint32_t *const items = random_items(t, AW_U32, ITEMS, ANY_BITS);
    uint32_t *const pinned = pinned_items(t, ITEMS + 2);
    const aw_view all = aw_host(AW_U32, pinned, ITEMS + 2);
    const aw_view on_device[] = {
        device_items_at(t, AW_U32, NULL, ITEMS, 3),
        aw_slice(aw_buffer(AW_U32, plain_buffer(t, CL_MEM_HOST_NO_ACCESS, BYTES + 4), ITEMS + 1), 1,
                 ITEMS)};
    for (size_t i = 0; i < COUNT_OF(on_device); i++) {
        memset(pinned + 1, 0, BYTES);
        const aw_status sent =
            aw_start_copy(t->aw, aw_host_const(AW_U32, items, ITEMS), on_device[i]);
        const aw_status fetched =
            sent ? sent : aw_start_copy(t->aw, on_device[i], aw_slice(all, 1, ITEMS + 1));
        const aw_status waited = aw_wait(t->aw);
        expect_ok(t, fetched ? fetched : waited);
        expect_same(t, "the copy", AW_U32, pinned + 1, items, ITEMS);
        expect(t, pinned[0] == 0 && pinned[ITEMS + 1] == 0);
    }
    expect_items(t, "the upload", on_device[0], items, ITEMS);
    expect_ok(t, aw_free_host(t->aw, pinned));
}

/* If a copy waited, the gate would never open. */
static void do_not_wait(trial *t)
{
    uint32_t *const sent = pinned_items(t, ITEMS), *const fetched = pinned_items(t, ITEMS);
    const uint32_t *const items = random_items(t, AW_U32, ITEMS, ANY_BITS);
    const aw_view on_device = device_output(t, AW_U32, ITEMS);
    memcpy(sent, items, BYTES);
    cl_event gate = clCreateUserEvent(aw_cl_context(t->aw), NULL);
    aw_after_event(t->aw, gate);
    aw_start_copy(t->aw, aw_host(AW_U32, sent, ITEMS), on_device);
    aw_start_copy(t->aw, on_device, aw_host(AW_U32, fetched, ITEMS));
    aw_free_host(t->aw, sent);
    const aw_status early = aw_wait_for(t->aw, 0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    expect_ok(t, aw_wait(t->aw));
    expect(t, early == AW_ERROR_TIMEOUT);
    expect_same(t, "the copy", AW_U32, fetched, items, ITEMS);
    expect_ok(t, aw_free_host(t->aw, fetched));
}

static void refusals(trial *t)
{
    uint32_t items[4] = {0};
    const aw_view host = aw_host(AW_U32, items, 4), device = device_output(t, AW_U32, 4);
    expect_error(t, aw_start_copy(t->aw, host, host), AW_ERROR_ARGUMENT, "must be host memory");
    expect_error(t, aw_start_copy(t->aw, device, device), AW_ERROR_ARGUMENT, "must be host memory");
    expect_error(t, aw_start_copy(t->aw, aw_take(device, aw_slice(device, 0, 1)), host),
                 AW_ERROR_ARGUMENT, "in: is not contiguous");
    expect_error(t, aw_start_copy(t->aw, device, aw_reverse(host)), AW_ERROR_ARGUMENT,
                 "out: is not contiguous");
    expect_error(t, aw_start_copy(t->aw, aw_host(AW_F32, items, 4), device), AW_ERROR_TYPE,
                 "aw_copy() converts");
    expect(t, aw_start_copy(t->aw, host, aw_slice(device, 0, 3)) == AW_ERROR_SIZE);
    expect_error(t, aw_start_copy(t->aw, device, host), AW_ERROR_SIZE, "depends on a call");
    aw_wait(t->aw);
    expect_ok(t, aw_start_copy(t->aw, aw_host(AW_U32, NULL, 0), device));
    expect_ok(t, aw_start_copy(aw_dry_run(t->aw), host, device));
    expect_untouched(t, "the device's items", device);

    void *memory = items;
    expect_error(t, aw_free_host(t->aw, memory), AW_ERROR_ARGUMENT, "is not from");
    expect_error(t, aw_alloc_host(t->aw, UINT64_MAX, &memory), AW_ERROR_LIMIT, "bytes: needs");
    expect(t, !memory && !items[0]);
    expect_ok(t, aw_free_host(t->aw, NULL));
}

/* On a discrete GPU these go through the pipe, in more parts than it has slots. */
static void long_host_views(trial *t)
{
    enum { N = 2500001 };
    if (t->rehearses)
        skip_trial(t, "it has no kernels of its own");
    const uint32_t *const items = random_items(t, AW_U32, N, ANY_BITS);
    uint32_t *const out = host_items(t, AW_U32, N + 1);
    const aw_view in = aw_host_const(AW_U32, items, N), all = aw_host(AW_U32, out, N + 1);
    expect_ok(t, aw_copy(t->aw, in, all));
    expect(t, memcmp(out, items, N * sizeof *out) == 0 && out[N] == 0);

    /* The output has gaps, and is only partly written. */
    const aw_view half = aw_slice(in, 0, N / 2);
    expect_ok(t, aw_transform(t->aw, half, aw_stride(all, 2), aw_expr("~a"),
                              AW_TRANSFORM(.where = aw_map(AW_BOOL, aw_expr("a % 3 != 0"), half))));
    for (uint32_t i = 0; i < N; i++) {
        const bool is_written = i % 2 == 0 && i / 2 < N / 2 && items[i / 2] % 3 != 0;
        expect(t, out[i] == (is_written ? ~items[i / 2] : items[i]));
    }
}

static const conformance_case cases[] = {
    {"transfer/round-trips", round_trips, FIRST_SETTING},
    {"transfer/do-not-wait", do_not_wait, FIRST_SETTING},
    {"transfer/refusals", refusals, FIRST_SETTING},
    {"transfer/long-host-views", long_host_views, FIRST_SETTING},
};
SUITE(transfers, cases);
