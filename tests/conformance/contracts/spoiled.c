/* Until a wait has reported a refusal, nothing that depends on its outputs reaches the host. */
#include "fixtures.h"

#include <string.h>

enum { N = 100 };

static const char *const CAUSE = "aw_scan: op: this built-in operator is not associative";

static aw_view some_items(trial *t)
{
    return device_items(t, AW_U32, index_items(t, N), N);
}

static void refuse_scan_into(trial *t, aw_view out)
{
    const aw_view in = aw_counting(AW_U32, 0, aw_view_capacity(out));
    expect(t, aw_scan(t->aw, in, out, AW_SCAN(.op = AW_MINUS)) == AW_ERROR_ARGUMENT);
}

/* Neither of these waits. Each uses host memory that nothing has spoiled. */
static void expect_kept_back(trial *t, aw_view view, const char *cause)
{
    const uint64_t n = aw_view_capacity(view);
    uint32_t *const host = memset(host_items(t, AW_U32, n), GUARD_BYTE, n * sizeof *host);
    const aw_status status = aw_copy(t->aw, view, aw_host(AW_U32, host, n));
    if (!t->rehearses &&
        (aw_error_kind_of(status) != AW_REFUSED || !strstr(aw_last_error(), cause)))
        fail_trial(t, "expected a refusal with \"%s\", but got %s: %s", cause,
                   aw_status_name(status), aw_last_error());
    for (uint64_t i = 0; i < n; i++)
        expect(t, host[i] == GUARD_BYTE * 0x01010101U);
}

static void expect_let_through(trial *t, aw_view view)
{
    const uint64_t n = aw_view_capacity(view);
    expect_ok(t, aw_copy(t->aw, view, aw_host(AW_U32, host_items(t, AW_U32, n), n)));
}

static void expect_reported(trial *t)
{
    expect(t, aw_error_kind_of(aw_wait(t->aw)) == AW_REFUSED);
    expect_ok(t, aw_wait(t->aw));
}

static void expect_spoiled_until_a_wait(trial *t, aw_status status, aw_view out, const char *cause)
{
    expect(t, aw_error_kind_of(status) == AW_REFUSED);
    expect_kept_back(t, out, cause);
    expect_reported(t);
    expect_let_through(t, out);
}

static void whatever_the_refusal(trial *t)
{
    aw_context *const aw = t->aw;
    const aw_view x = some_items(t), y = some_items(t), z = some_items(t);
    const aw_view bad = aw_slice(x, 1, N);
    expect_spoiled_until_a_wait(t, aw_scan(aw, x, aw_slice(y, 1, N - 1), NULL), y, "99 items");
    expect_spoiled_until_a_wait(t, aw_scan(aw, bad, y, NULL), y, "aw_scan: in: aw_slice");
    expect_spoiled_until_a_wait(t, aw_scan(aw, x, y, &(aw_scan_options){0}), y, "options");
    expect_spoiled_until_a_wait(t, aw_scan(aw, x, y, AW_SCAN(.op = aw_expr("a +"))), y, "compile");
    expect_spoiled_until_a_wait(t, aw_scan(aw, x, aw_reverse(aw_slice(y, 1, N)), NULL), y,
                                "aw_scan: out: aw_slice");
    expect_spoiled_until_a_wait(t, aw_copy(aw, aw_zip(x, x), aw_zip(bad, z)), z, "aw_slice");
    expect_spoiled_until_a_wait(t, aw_copy(aw, bad, aw_gather(y, x)), y, "aw_slice");
    expect_spoiled_until_a_wait(t, aw_sort(aw, bad, y, AW_SORT(.indices = z)), z, "aw_sort");
    expect_spoiled_until_a_wait(
        t, aw_for_each(aw, bad, aw_bind_writable(aw_body("seen[a] = 1;"), "seen", y)), y,
        "aw_for_each");
    expect_spoiled_until_a_wait(
        t, aw_launch(aw, (aw_program){0}, "fill", aw_over_items(N, 1, 1), aw_arg_out(y)), y,
        "aw_launch: program");

    expect(t, aw_scan(aw_dry_run(aw), bad, y, NULL) == AW_ERROR_SIZE);
    expect_let_through(t, y);
}

static void however_it_is_read(trial *t)
{
    aw_context *const aw = t->aw;
    const aw_view x = some_items(t), y = some_items(t), z = some_items(t), w = some_items(t);
    const aw_view one = aw_slice(y, 0, 1), host = aw_host(AW_U32, index_items(t, N), N);
    refuse_scan_into(t, y);
    refuse_scan_into(t, host);
    const aw_view readers[] = {aw_take(x, one),
                               aw_drop(x, one),
                               aw_gather(x, y),
                               aw_gather(y, x),
                               aw_constant(one, N),
                               aw_map(AW_U32, aw_bind(aw_expr("a + k"), "k", one), x),
                               aw_map(AW_U32, aw_bind_table(aw_expr("k[a]"), "k", y), x),
                               host,
                               aw_take(x, aw_slice(host, 3, 1))};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        expect_kept_back(t, readers[i], CAUSE);

    expect_ok(t, aw_copy(aw, y, z));
    expect_ok(t, aw_copy(aw, z, w));
    expect_kept_back(t, w, CAUSE);
    expect_ok(t, aw_copy(aw_dry_run(aw), w, host));
    expect_let_through(t, x);

    uint32_t sum = 7;
    expect(t,
           aw_reduce(aw, x, aw_host(AW_U32, &sum, 1), AW_REDUCE(.init = one)) == AW_ERROR_ARGUMENT);
    expect(t, sum == 7 && strstr(aw_last_error(), "aw_reduce: init: "));
    expect_reported(t);
}

static void by_a_kernel(trial *t)
{
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program,
                          AW_BUILD(.text = "AW_KERNEL void first(AW_VIEW(uint, from), "
                                           "AW_VIEW(uint, to)) {}")));
    const aw_view y = some_items(t), host = aw_host(AW_U32, host_items(t, AW_U32, N), N);
    refuse_scan_into(t, y);
    expect_error(
        t,
        aw_launch(t->aw, program, "first", aw_over_items(1, 1, 1), aw_arg_out(y), aw_arg_out(host)),
        AW_ERROR_ARGUMENT, CAUSE);
}

static void in_pieces(trial *t)
{
    enum { LONG = 1 << 16 };
    const aw_view first = aw_host(AW_U32, index_items(t, LONG), LONG);
    expect_ok(t, aw_limit_scratch(t->aw, LONG));
    refuse_scan_into(t, first);
    expect_kept_back(t, first, CAUSE);
    expect_ok(t, aw_copy(t->aw, aw_counting(AW_U32, 0, LONG), first));
    expect_let_through(t, first);
    expect_reported(t);
}

static void only_those_bytes(trial *t)
{
    const aw_view y = some_items(t), z = some_items(t);
    refuse_scan_into(t, aw_slice(y, 10, 10));
    expect_let_through(t, aw_slice(y, 0, 10));
    expect_let_through(t, aw_slice(aw_map(AW_U32, AW_PLUS, y, y), 20, 80));
    expect_kept_back(t, aw_slice(y, 19, 2), CAUSE);
    refuse_scan_into(t, aw_stride(z, 2));
    expect_let_through(t, aw_stride(aw_slice(z, 1, N - 1), 2));
    expect_kept_back(t, aw_stride(aw_slice(z, 2, N - 2), 2), CAUSE);

    enum { PART = 4096 };
    aw_view all;
    expect_ok(t, aw_alloc(t->aw, AW_U32, 3 * (uint64_t)PART, &all));
    expect_ok(t, aw_copy(t->aw, aw_counting(AW_U32, 0, 3 * (uint64_t)PART), all));
    const cl_buffer_region region = {PART * sizeof(uint32_t), PART * sizeof(uint32_t)};
    cl_int code;
    cl_mem part = clCreateSubBuffer(aw_view_buffer(all, NULL), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &region, &code);
    expect_cl(t, code);
    refuse_scan_into(t, aw_buffer(AW_U32, part, PART));
    clReleaseMemObject(part);
    expect_let_through(t, aw_slice(all, 0, PART));
    expect_kept_back(t, aw_slice(all, PART, 1), CAUSE);
    expect_ok(t, aw_free(t->aw, all));
    expect_ok(t, aw_alloc(t->aw, AW_U32, 3 * (uint64_t)PART, &all));
    expect_ok(
        t, aw_copy(t->aw, aw_counting(AW_U32, 0, N), aw_gather(all, aw_counting(AW_U32, PART, N))));
    expect_let_through(t, aw_slice(all, PART, N));
    expect_ok(t, aw_free(t->aw, all));
    expect_reported(t);
}

static void until_overwritten(trial *t)
{
    aw_context *const aw = t->aw;
    const aw_view x = some_items(t), y = some_items(t), count = device_output(t, AW_U32, 1);
    refuse_scan_into(t, y);
    expect_ok(t, aw_copy(aw_warm_up(aw), x, y));
    expect_ok(t, aw_copy(aw, y, y));
    expect_ok(t, aw_copy(aw, aw_slice(x, 0, 1), aw_gather(y, aw_slice(x, 0, 1))));
    expect_ok(t, aw_select(aw, x, y, count, AW_NONZERO, NULL));
    expect_kept_back(t, y, CAUSE);

    expect_ok(t, aw_copy(aw, aw_slice(x, 0, 10), aw_slice(y, 40, 60)));
    expect_let_through(t, aw_slice(y, 40, 10));
    expect_kept_back(t, aw_slice(y, 39, 1), CAUSE);
    expect_kept_back(t, aw_slice(y, 50, 1), CAUSE);
    expect_ok(t, aw_copy(aw, x, aw_reverse(y)));
    expect_let_through(t, y);

    expect(t, aw_select(aw, x, y, count, (aw_function){0}, NULL) == AW_ERROR_ARGUMENT);
    expect_ok(t, aw_select(aw, x, y, count, AW_NONZERO, NULL));
    expect_let_through(t, aw_take(y, count));
    expect_reported(t);
}

static void a_table_until_rebuilt(trial *t)
{
    const aw_view keys = some_items(t), found = aw_host(AW_U32, host_items(t, AW_U32, N), N);
    aw_hash_table table;
    expect_ok(t, aw_hash_alloc(t->aw, AW_U32, N, &table, NULL));
    expect(t, aw_hash_build(t->aw, aw_slice(keys, 1, N), table, NULL) == AW_ERROR_SIZE);
    expect(t, aw_hash_find(t->aw, table, keys, found, NULL) == AW_ERROR_SIZE);
    expect_ok(t, aw_hash_build(t->aw, keys, table, NULL));
    expect_ok(t, aw_hash_find(t->aw, table, keys, found, NULL));
    expect_ok(t, aw_free(t->aw, table.memory));
    expect_reported(t);
}

/* Far more stretches than are listed one by one. */
static void without_a_wait(trial *t)
{
    enum { STRETCHES = 1000, STEP = 3 };
    const aw_view y = device_output(t, AW_U32, (uint64_t)STEP * STRETCHES), x = some_items(t);
    for (uint64_t i = 0; i < STRETCHES; i++)
        refuse_scan_into(t, aw_slice(y, STEP * i, 1));
    for (uint64_t i = 0; i < STRETCHES; i++)
        expect_kept_back(t, aw_slice(y, STEP * i, 1), CAUSE);
    expect_let_through(t, x);
    expect_reported(t);
}

static const conformance_case cases[] = {
    {"refusal/spoils-outputs", whatever_the_refusal, FIRST_SETTING},
    {"refusal/spoils-readers", however_it_is_read, FIRST_SETTING},
    {"refusal/spoils-a-launch", by_a_kernel, FIRST_SETTING},
    {"refusal/spoils-pieces", in_pieces, FIRST_SETTING},
    {"refusal/spoils-no-more", only_those_bytes, FIRST_SETTING},
    {"refusal/spoils-until-written", until_overwritten, FIRST_SETTING},
    {"refusal/spoils-a-table", a_table_until_rebuilt, FIRST_SETTING},
    {"refusal/spoils-much", without_a_wait, FIRST_SETTING},
};
SUITE(spoiled, cases);
