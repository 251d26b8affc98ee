/* Mistakes that any primitive refuses, with their cause, before it writes. */
#include "fixtures.h"

#include <string.h>

enum { N = 100 };

/* A core primitive, from `in` to `out`, with `function` as its mapping, operator or predicate. */
typedef aw_status primitive(aw_context *aw, aw_view in, aw_view out, aw_function function);

static aw_status transform(aw_context *aw, aw_view in, aw_view out, aw_function function)
{
    return aw_transform(aw, in, out, function, NULL);
}

static aw_status reduce(aw_context *aw, aw_view in, aw_view out, aw_function function)
{
    return aw_reduce(aw, in, out, AW_REDUCE(.op = function));
}

static aw_status scan(aw_context *aw, aw_view in, aw_view out, aw_function function)
{
    return aw_scan(aw, in, out, AW_SCAN(.op = function));
}

static aw_status select_items(aw_context *aw, aw_view in, aw_view out, aw_function function)
{
    return aw_select(aw, in, out, aw_discard(AW_U64, 1), function, NULL);
}

static aw_status sort_mapped(aw_context *aw, aw_view in, aw_view out, aw_function function)
{
    return aw_sort(aw, aw_map(AW_U32, function, in), out, NULL);
}

static primitive *const primitives[] = {transform, reduce, scan, select_items, sort_mapped};

static void all_refuse(trial *t, aw_view in, aw_view out, aw_status status, const char *words)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        expect_error(t, primitives[i](t->aw, in, out, aw_expr("a")), status, words);
}

static void wrong_types(trial *t)
{
    const aw_view in = device_output(t, AW_U32, N), floats = device_output(t, AW_F32, N);
    const aw_view maps = device_output(t, affine_type(), N);
    expect_error(t, aw_copy(t->aw, in, maps), AW_ERROR_TYPE, "affine");
    expect_error(t, aw_reduce(t->aw, in, maps, NULL), AW_ERROR_TYPE, "aw_reduce: in: ");
    expect_error(t, aw_scan(t->aw, in, maps, NULL), AW_ERROR_TYPE, "aw_scan: in: ");
    expect_error(t, aw_sort(t->aw, in, floats, NULL), AW_ERROR_TYPE, "aw_sort: out: ");
    expect_error(t, select_items(t->aw, in, floats, AW_NONZERO), AW_ERROR_TYPE, "aw_select: out: ");
    expect_error(t, aw_select(t->aw, in, in, floats, AW_NONZERO, NULL), AW_ERROR_TYPE, "count: ");
    expect_error(t, scan(t->aw, floats, floats, AW_XOR), AW_ERROR_TYPE, "needs integers");
    expect_error(t, scan(t->aw, in, in, AW_MINUS), AW_ERROR_ARGUMENT, "not associative");
    all_refuse(t, aw_counting(0, 0, N), in, AW_ERROR_TYPE, "aw_counting: ");
    expect_untouched(t, "the integers", in);
    expect_untouched(t, "the floats", floats);
    expect_untouched(t, "the structs", maps);
}

static void short_buffers(trial *t)
{
    const aw_view in = device_output(t, AW_U32, N), out = device_output(t, AW_U32, N);
    const aw_view overstated = aw_buffer(AW_U32, aw_view_buffer(in, NULL), 1000000);
    all_refuse(t, overstated, aw_discard(AW_U32, 1000000), AW_ERROR_SIZE, "in: the buffer has");
    all_refuse(t, out, overstated, AW_ERROR_SIZE, "out: the buffer has");
    all_refuse(t, aw_slice(in, 1, N), out, AW_ERROR_SIZE, "aw_slice: 100 items from 1");
    const aw_view fewer = aw_slice(out, 0, N - 1);
    expect_error(t, aw_copy(t->aw, in, fewer), AW_ERROR_SIZE, "out: has 99 items");
    expect_error(t, aw_scan(t->aw, in, fewer, NULL), AW_ERROR_SIZE, "out: has 99 items");
    expect_error(t, aw_sort(t->aw, in, fewer, NULL), AW_ERROR_SIZE, "out: has 99 items");
    expect_error(t, aw_reduce(t->aw, in, aw_slice(out, 0, 0), NULL), AW_ERROR_SIZE,
                 "out: has no room");
    expect_untouched(t, "in", in);
    expect_untouched(t, "out", out);
}

static void expect_overlap_refused(trial *t, aw_view in, aw_view out)
{
    for (size_t i = 0; primitives[i] != sort_mapped; i++)
        expect_error(t, primitives[i](t->aw, in, out, aw_expr("a")), AW_ERROR_OVERLAP,
                     "out: overlaps `in`");
}

static void bad_overlap(trial *t)
{
    const aw_view all = device_output(t, AW_U32, N + 1);
    expect_overlap_refused(t, aw_slice(all, 0, N), aw_slice(all, 1, N));
    expect_overlap_refused(t, aw_reverse(all), all);
    expect_error(t, aw_sort(t->aw, all, all, AW_SORT(.values_in = all, .values_out = all)),
                 AW_ERROR_OVERLAP, "overlaps");
    expect_untouched(t, "the buffer", all);

    uint32_t *const host = index_items(t, N + 1);
    expect_overlap_refused(t, aw_host(AW_U32, host, N), aw_host(AW_U32, host + 1, N));
    expect_same(t, "host memory", AW_U32, host, index_items(t, N + 1), N + 1);
}

static void overlap_through_a_sub_buffer(trial *t)
{
    enum { OFFSET_ITEMS = 4096, COUNT = 3 * OFFSET_ITEMS };
    const aw_view all = device_output(t, AW_U32, COUNT);
    const cl_buffer_region region = {OFFSET_ITEMS * sizeof(uint32_t),
                                     OFFSET_ITEMS * sizeof(uint32_t)};
    cl_int code;
    cl_mem part = clCreateSubBuffer(aw_view_buffer(all, NULL), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &region, &code);
    expect_cl(t, code);
    const aw_status status = aw_scan(t->aw, aw_buffer(AW_U32, part, OFFSET_ITEMS), all, NULL);
    const aw_status shifted = aw_scan(t->aw, aw_buffer(AW_U32, part, OFFSET_ITEMS),
                                      aw_slice(all, OFFSET_ITEMS, OFFSET_ITEMS), NULL);
    clReleaseMemObject(part);
    expect(t, status == AW_ERROR_OVERLAP);
    expect_error(t, shifted, AW_ERROR_OVERLAP, "out: overlaps `in`");
    expect_untouched(t, "the buffer", all);
}

static void functions_that_do_not_compile(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it needs the compiler's verdict");
    const aw_view in = device_output(t, AW_U32, N), out = device_output(t, AW_U32, N);
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        expect_error(t, primitives[i](t->aw, in, out, aw_expr("a + mistyped")), AW_ERROR_BUILD,
                     "mistyped");
    uint32_t sum = 7;
    expect_error(t,
                 reduce(t->aw, aw_slice(in, 0, 1), aw_host(AW_U32, &sum, 1),
                        aw_body("uint c = a;\nreturn c +;")),
                 AW_ERROR_BUILD, "op:2:");
    expect(t, sum == 7);
    expect_untouched(t, "out", out);
}

static void missing_arguments(trial *t)
{
    const aw_view data = device_output(t, AW_U32, N);
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        expect_error(t, primitives[i](NULL, data, data, aw_expr("a")), AW_ERROR_ARGUMENT,
                     "context: is NULL");
    all_refuse(t, aw_host(AW_U32, NULL, N), data, AW_ERROR_ARGUMENT, "the memory is NULL");
    all_refuse(t, data, (aw_view){0}, AW_ERROR_ARGUMENT, "out: ");
    all_refuse(t, data, aw_counting(AW_U32, 0, N), AW_ERROR_ARGUMENT, "cannot be written");

    aw_view freed, successor;
    expect_ok(t, aw_alloc(t->aw, AW_U32, N, &freed));
    expect_ok(t, aw_free(t->aw, aw_slice(freed, 1, 1)));
    expect_ok(t, aw_alloc(t->aw, AW_U32, N, &successor));
    all_refuse(t, freed, data, AW_ERROR_ARGUMENT, "was freed");
    expect_error(t, aw_free(t->aw, freed), AW_ERROR_ARGUMENT, "was freed");
    expect_ok(t, aw_free(t->aw, successor));
    expect_untouched(t, "the data", data);
}

static void past_the_limits(trial *t)
{
    const aw_view data = device_output(t, AW_U32, N);
    aw_view nest = data, huge;
    for (int i = 0; i < AW_MAX_PARTS; i++)
        nest = aw_take(nest, aw_u32(N));
    all_refuse(t, nest, data, AW_ERROR_LIMIT, "48");
    all_refuse(t, aw_counting(AW_U32, 0, UINT64_MAX), data, AW_ERROR_LIMIT, "2^52");
    char *const text = memset(host_memory(t, AW_MAX_TEXT + 2, 1), ' ', AW_MAX_TEXT + 1);
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        expect_error(t, primitives[i](t->aw, data, data, aw_expr(text)), AW_ERROR_LIMIT,
                     "1048576 bytes");
    expect_error(t, aw_alloc(t->aw, AW_U64, UINT64_MAX / 4, &huge), AW_ERROR_LIMIT,
                 "bytes a buffer");
    all_refuse(t, huge, data, AW_ERROR_LIMIT, "aw_alloc: ");
    expect_untouched(t, "the data", data);
}

static void the_first_error_waits(trial *t)
{
    const aw_view data = device_items(t, AW_U32, (const uint32_t[]){1, 2, 3}, 3);
    expect(t, aw_scan(t->aw, data, aw_discard(AW_U32, 2), NULL) == AW_ERROR_SIZE);
    expect(t, aw_sort(t->aw, data, aw_discard(AW_F32, 3), NULL) == AW_ERROR_TYPE);
    expect_ok(t, aw_scan(t->aw, data, data, NULL));
    expect(t, aw_wait(t->aw) == AW_ERROR_SIZE && strstr(aw_last_error(), "aw_scan: out"));
    expect_items(t, "the sums", data, (const uint32_t[]){1, 3, 6}, 3);
}

/* A program built against another release has shorter or longer structs. */
static void options_of_other_sizes(trial *t)
{
    const uint32_t items[] = {1, 2, 3};
    const aw_view in = device_items(t, AW_U32, items, 3), out = device_output(t, AW_U32, 3);
    struct {
        aw_scan_options known;
        uint64_t unknown;
    } newer = {{.size = sizeof newer, .exclusive = true}, 1};
    expect_error(t, aw_scan(t->aw, in, out, &newer.known), AW_ERROR_UNSUPPORTED,
                 "options: a field");
    newer.known.size = 0;
    expect_error(t, aw_scan(t->aw, in, out, &newer.known), AW_ERROR_ARGUMENT, "options: `size`");
    expect_untouched(t, "out", out);

    newer.known.size = offsetof(aw_scan_options, exclusive);
    expect_ok(t, aw_scan(t->aw, in, out, &newer.known));
    expect_items(t, "the inclusive sums", out, (const uint32_t[]){1, 3, 6}, 3);
    newer.known.size = sizeof newer;
    newer.unknown = 0;
    expect_ok(t, aw_scan(t->aw, in, out, &newer.known));
    expect_items(t, "the exclusive sums", out, (const uint32_t[]){0, 1, 3}, 3);

    aw_statistics older = {.size = offsetof(aw_statistics, scratch_allocations),
                           .scratch_allocations = 7};
    expect_ok(t, aw_get_statistics(t->aw, &older));
    expect(t, older.launches > 0 && older.scratch_allocations == 7);
}

static const conformance_case cases[] = {
    {"refusal/type", wrong_types, FIRST_SETTING},
    {"refusal/short", short_buffers, FIRST_SETTING},
    {"refusal/overlap", bad_overlap, FIRST_SETTING},
    {"refusal/sub-buffer", overlap_through_a_sub_buffer, FIRST_SETTING},
    {"refusal/build", functions_that_do_not_compile, FIRST_SETTING},
    {"refusal/missing", missing_arguments, FIRST_SETTING},
    {"refusal/limits", past_the_limits, FIRST_SETTING},
    {"refusal/first-error", the_first_error_waits, FIRST_SETTING},
    {"refusal/options-size", options_of_other_sizes, FIRST_SETTING},
};
SUITE(refusals, cases);
