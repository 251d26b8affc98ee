/* The buffers that kernels are given. Each slows a launch, and a null one crashes some drivers. */
#include "interposer.h"
#include "runner.h"

static void none_is_null(trial *t)
{
    aw_context *const aw = t->aw;
    const aw_view items = device_items(t, AW_U32, (uint32_t[]){1, 2, 3}, 3);
    const aw_view none = aw_buffer(AW_U32, NULL, 0), one = device_output(t, AW_U32, 1);
    aw_program program;
    expect_ok(t, aw_build(aw, &program,
                          AW_BUILD(.text = "AW_KERNEL void add_lengths(AW_VIEW(const uint, a), "
                                           "    AW_VIEW(const uint, b), global uint *sum)"
                                           "{ *sum = aw_length(a) + aw_length(b); }")));
    buffer_arguments = null_buffer_arguments = 0;

    /* It has no use for the fault words or a tile state. */
    expect_ok(t, aw_reduce(aw_warm_up(aw), items, one, NULL));
    expect_ok(t, aw_reduce(aw, items, one, NULL));
    expect_number(t, "the sum", one, 6);
    expect_ok(t, aw_reduce(aw, none, one, NULL));
    expect_number(t, "the sum of nothing", one, 0);
    expect_ok(t, aw_launch(aw, program, "add_lengths", aw_over_items(1, 1, 1), aw_arg_in(items),
                           aw_arg_in(none), aw_arg_out(one)));
    expect_number(t, "the sum of the lengths", one, 3);
    expect(t, buffer_arguments > 0 && null_buffer_arguments == 0);
}

static void a_view_is_passed_once(trial *t)
{
    const aw_view items = device_items(t, AW_U32, (uint32_t[]){1, 2, 3}, 3);
    const aw_view out = device_output(t, AW_U32, 3);
    buffer_arguments = 0;
    expect_ok(t, aw_copy(t->aw, items, out));
    const size_t of_a_copy = buffer_arguments;

    /* The kernel reads `items` at two places. */
    buffer_arguments = 0;
    expect_ok(t, aw_differences(t->aw, items, out, NULL));
    expect(t, buffer_arguments == of_a_copy);
    expect_items(t, "the differences", out, (uint32_t[]){1, 1, 1}, 3);
}

static const conformance_case cases[] = {
    {"no-nulls", none_is_null},
    {"once", a_view_is_passed_once},
};
SUITE(runtime, cases);
