/* Which views and values a kernel's parameters take. */
#include "fixtures.h"

extern const char parameters_source[];

static aw_status copy_first(trial *t, const char *kernel, aw_argument in, aw_argument out)
{
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program, AW_BUILD(.text = parameters_source, .group = {1})));
    return aw_launch(t->aw, program, kernel, aw_over_items(1, 1, 1), in, out);
}

static void expect_taken(trial *t, const char *kernel, aw_type type)
{
    const void *const item = random_items(t, type, 1, ANY_BITS);
    const aw_view out = device_output(t, type, 1);
    expect_ok(t, copy_first(t, kernel, aw_arg_in(aw_host_const(type, item, 1)), aw_arg_out(out)));
    expect_items(t, kernel, out, item, 1);
}

static void expect_refused(trial *t, const char *kernel, aw_type right, aw_type wrong,
                           const char *words)
{
    const aw_view in = device_output(t, right, 1), out = device_output(t, wrong, 1);
    expect_error(t, copy_first(t, kernel, aw_arg_in(in), aw_arg_out(out)), AW_ERROR_TYPE, words);
    expect_untouched(t, kernel, out);
}

static void writable_views_take_no_input(trial *t)
{
    uint32_t word = 7;
    const aw_argument in = aw_arg_in(aw_u32(1));
    expect_error(t, copy_first(t, "of_const_typedef", in, aw_arg_in(aw_host(AW_U32, &word, 1))),
                 AW_ERROR_ARGUMENT, "argument 2: the kernel may write it");
    expect_error(t, copy_first(t, "of_side", in, aw_arg_in(device_output(t, AW_U32, 1))),
                 AW_ERROR_ARGUMENT, "argument 2: the kernel may write it");
    expect_taken(t, "of_const_typedef", AW_U32);
}

static void typedefs_are_seen_through(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it needs the compiler's verdicts");
    expect_taken(t, "of_macro", AW_F32);
    expect_refused(t, "of_macro", AW_F32, AW_F64, "2: is f64, but the kernel takes metres");
    expect_refused(t, "of_colour", AW_VECTOR(AW_F32, 4), AW_VECTOR(AW_I32, 4), "takes colour");
    expect_refused(t, "of_f16", AW_F16, AW_BF16, "2: is bf16, but the kernel takes aw_f16");
    expect_taken(t, "of_side", AW_I32);
    expect_error(
        t,
        copy_first(t, "of_value", aw_arg_value(aw_i32(1)), aw_arg_out(device_output(t, AW_F32, 1))),
        AW_ERROR_TYPE, "1: is i32, but the kernel takes real");
}

static void structs_are_compared(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it needs the compiler's verdicts");
    static const aw_member swapped_members[] = {{"shift", AW_U32, 0, 4}, {"scale", AW_U32, 4, 4}};
    static const aw_member real_members[] = {{"scale", AW_F32, 0, 4}, {"shift", AW_U32, 4, 4}};
    static const aw_layout swapped = {"swapped", 8, swapped_members, 2};
    static const aw_layout real = {"real_affine", 8, real_members, 2};
    expect_taken(t, "of_affine", affine_type());
    expect_refused(t, "of_affine", affine_type(), words_type(3), "another size");
    expect_refused(t, "of_affine", affine_type(), aw_struct(&swapped), "members in other places");
    expect_refused(t, "of_affine", affine_type(), aw_struct(&real), "or of other types");

    expect_taken(t, "of_renamed", affine_type());
    aw_statistics before = {.size = sizeof before}, after = before;
    expect_ok(t, aw_get_statistics(t->aw, &before));
    expect_taken(t, "of_renamed", affine_type());
    expect_ok(t, aw_get_statistics(t->aw, &after));
    expect(t, after.programs_compiled == before.programs_compiled);
}

static void unwritten_items_are_kept_or_zero(trial *t)
{
    const uint32_t held[] = {5, 6, 7};
    const aw_view kept = device_items(t, AW_U32, held, 3),
                  mapped = device_items(t, AW_U32, held, 3);
    const aw_view out = aw_zip(kept, aw_map_output(AW_U32, aw_expr("a + 100"), mapped));
    const aw_view in = aw_host_const(AW_VECTOR(AW_U32, 2), &(cl_uint2){{1, 2}}, 1);
    expect_ok(t, copy_first(t, "of_pair", aw_arg_in(in), aw_arg_out(out)));
    expect_items(t, "memory", kept, (uint32_t[]){1, 6, 7}, 3);
    expect_items(t, "what cannot be read", mapped, (uint32_t[]){102, 100, 100}, 3);
}

static const conformance_case cases[] = {
    {"kernel/const-views", writable_views_take_no_input, FIRST_SETTING},
    {"kernel/typedefs", typedefs_are_seen_through, FIRST_SETTING},
    {"kernel/structs", structs_are_compared, FIRST_SETTING},
    {"kernel/unwritten-items", unwritten_items_are_kept_or_zero, FIRST_SETTING},
};
SUITE(parameters, cases);
