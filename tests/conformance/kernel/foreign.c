/* Kernels, objects and OpenCL calls that an application had before it met the library. */
#include "fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const char foreign_source[];

enum { SCALE = 3, ITEMS = 5 };
#define FLAGS "-D SCALE=3 -cl-mad-enable"

static aw_program usual_program(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it needs the driver's account of parameters");
    aw_program program;
    expect_ok(t, aw_build(t->aw, &program, AW_BUILD(.text = foreign_source, .flags = FLAGS)));
    return program;
}

static aw_status weigh(trial *t, aw_view out, aw_view in, aw_argument by)
{
    const cl_ulong2 bounds = {{1, ITEMS}};
    return aw_launch(t->aw, usual_program(t), "weigh", aw_over_items(ITEMS, 1, 1), aw_arg_out(out),
                     aw_arg_in(in), aw_arg_value(aw_host_const(AW_VECTOR(AW_U64, 2), &bounds, 1)),
                     by);
}

static void plain_pointers(trial *t)
{
    const uint32_t held[] = {1, 1, 1, 1, 1, 1}, sums[] = {1, 31, 13, 91, 25};
    const aw_view in = aw_counting(AW_U64, 0, ITEMS);
    const aw_view weights = aw_host_const(AW_U32, (uint32_t[]){2, 10}, 2);
    const aw_view within = device_items_at(t, AW_U32, held, ITEMS, 1);
    expect_ok(t, weigh(t, within, in, aw_arg_in(weights)));
    expect_items(t, "items within a buffer", within, sums, ITEMS);

    uint32_t on_host[] = {1, 1, 1, 1, 1};
    const aw_view numbers = aw_host_const(AW_U64, (uint64_t[]){0, 1, 2, 3, 4}, ITEMS);
    expect_launches(t, 1, weigh(t, aw_host(AW_U32, on_host, ITEMS), numbers, aw_arg_in(weights)));
    expect_same(t, "items on the host", AW_U32, on_host, sums, ITEMS);

    uint32_t *const shared = svm_memory(t, held, sizeof held);
    if (shared) {
        const aw_view out = aw_slice(aw_svm(AW_U32, shared, ITEMS + 1), 1, ITEMS);
        expect_launches(t, 1, weigh(t, out, numbers, aw_arg_in(weights)));
        expect_svm(t, "items within SVM", AW_U32, shared + 1, sums, ITEMS);
    }
}

static void wrong_pointers(trial *t)
{
    const aw_view out = device_output(t, AW_U32, ITEMS), in = aw_counting(AW_U64, 0, ITEMS);
    expect_error(t, weigh(t, out, in, aw_arg_out(device_output(t, AW_U32, 2))), AW_ERROR_ARGUMENT,
                 "4: the kernel cannot write constant");
    expect_error(t, weigh(t, out, out, aw_arg_in(out)), AW_ERROR_TYPE, "2: is u32");
    /* This verdict takes a second build, with the same flags. */
    expect_error(t, weigh(t, out, in, aw_arg_in(aw_f32(1))), AW_ERROR_TYPE, "takes weight");
    expect_untouched(t, "the output", out);
}

static void packed_items(trial *t)
{
    const float in[] = {1, 2, 3, 4, 5, 6}, turned[] = {3, 1, 2, 6, 4, 5};
    const aw_view out = device_output(t, AW_PACKED_F32X3, 2);
    expect_ok(t, aw_launch(t->aw, usual_program(t), "turn", aw_over_items(2, 1, 1),
                           aw_arg_in(aw_host_const(AW_PACKED_F32X3, in, 2)), aw_arg_out(out)));
    expect_items(t, "the items", out, turned, 2);
}

static cl_uint4 pixels[] = {{{1}}, {{2}}, {{3}}, {{4}}};

static aw_argument square_image(trial *t)
{
    return aw_arg_image(plain_image(t, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, 2}, pixels));
}

static aw_status read_row(trial *t, aw_argument image, aw_argument sampler, aw_view out)
{
    return aw_launch(t->aw, usual_program(t), "read_row", aw_over_items(3, 1, 1), image, sampler,
                     aw_arg_out(out));
}

static void images(trial *t)
{
    const aw_argument image = square_image(t);
    const aw_view out = device_output(t, AW_U32, 3);
    expect_ok(t,
              read_row(t, image, aw_arg_sampler(plain_sampler(t, CL_ADDRESS_CLAMP_TO_EDGE)), out));
    expect_items(t, "the row and its edge", out, (uint32_t[]){3, 4, 4}, 3);
    expect_ok(t, read_row(t, image, aw_arg_sampler(plain_sampler(t, CL_ADDRESS_CLAMP)), out));
    expect_items(t, "the row and the border", out, (uint32_t[]){3, 4, 0}, 3);
}

static void wrong_images(trial *t)
{
    const aw_argument image = square_image(t),
                      sampler = aw_arg_sampler(plain_sampler(t, CL_ADDRESS_CLAMP));
    const aw_view out = device_output(t, AW_U32, 3);
    cl_mem line = plain_image(t, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 4}, pixels);
    expect_error(t, read_row(t, aw_arg_image(line), sampler, out), AW_ERROR_TYPE, "1: is not the");
    expect_error(t, read_row(t, aw_arg_image(aw_view_buffer(out, NULL)), sampler, out),
                 AW_ERROR_TYPE, "1: is not the");
    expect_error(t, read_row(t, aw_arg_image(NULL), sampler, out), AW_ERROR_ARGUMENT, "1: is NULL");
    expect_error(t, read_row(t, aw_arg_in(out), sampler, out), AW_ERROR_ARGUMENT,
                 "1: the kernel takes aw_arg_image()");
    expect_error(t, read_row(t, image, aw_arg_value(aw_u64(0)), out), AW_ERROR_ARGUMENT,
                 "2: the kernel takes aw_arg_sampler()");

    trial apart = *t;
    apart.aw = open_context(t, (aw_open_options){0});
    if (aw_cl_device(apart.aw) == t->device.id)
        expect_error(t, read_row(t, square_image(&apart), sampler, out), AW_ERROR_ARGUMENT,
                     "1: belongs to another OpenCL context");
    expect_untouched(t, "the output", out);
}

/* Runs one work-group of scan_ones() by plain OpenCL, and releases the program. */
static void expect_scan(trial *t, cl_program program, size_t group_size)
{
    uint32_t *const sums = host_items(t, AW_U32, group_size);
    cl_mem buffer = plain_buffer(t, CL_MEM_READ_WRITE, group_size * sizeof *sums);
    cl_command_queue queue = aw_cl_queue(t->aw);
    cl_kernel kernel = clCreateKernel(program, "scan_ones", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    const cl_int code =
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &group_size, &group_size, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, group_size * sizeof *sums, sums, 0, NULL, NULL);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    expect_cl(t, code);
    for (size_t i = 0; i < group_size; i++)
        expect(t, sums[i] == SCALE * (i + 1));
}

static void own_calls(trial *t)
{
    const aw_program program = usual_program(t);
    expect(t, !aw_cl_program(t->aw, (aw_program){0}) && !aw_cl_program(NULL, program));
    expect_cl(t, clRetainProgram(aw_cl_program(t->aw, program)));
    expect_scan(t, aw_cl_program(t->aw, program), program.group_size);

    const aw_build_options *const options = AW_BUILD(.text = foreign_source, .flags = FLAGS);
    aw_source source = {.size = sizeof source}, again = source;
    const aw_status status = aw_get_source(t->aw, &source, options);
    if (status == AW_ERROR_UNSUPPORTED && strstr(aw_last_error(), "loses stores"))
        skip_trial(t, aw_last_error());
    expect_ok(t, status);
    expect_ok(t, aw_get_source(t->aw, &again, options));
    expect(t, again.text == source.text && source.group[0] == source.group_size);
    cl_program own = clCreateProgramWithSource(aw_cl_context(t->aw), 1, &source.text, NULL, NULL);
    clBuildProgram(own, 1, &t->device.id, source.flags, NULL, NULL);
    expect_scan(t, own, source.group_size);
    expect_error(t, aw_get_source(t->aw, NULL, options), AW_ERROR_ARGUMENT, "source: ");
    expect_error(t, aw_get_source(t->aw, &source, NULL), AW_ERROR_ARGUMENT, "give `text`");
}

static void flags(trial *t)
{
    enum { PATH_SIZE = 1024 };
    const char *const temporary = getenv("TMPDIR");
    char dir[PATH_SIZE], header[2 * PATH_SIZE], words[2 * PATH_SIZE];
    snprintf(dir, sizeof dir, "%s/anywarp-XXXXXX", temporary ? temporary : "/tmp");
    if (t->rehearses || !mkdtemp(dir))
        skip_trial(t, "it needs a compiler, and a directory for temporary files");
    snprintf(header, sizeof header, "%s/tens.h", dir);
    FILE *const file = fopen(header, "w");
    expect(t, file && fputs("#define TENS 40\n", file) >= 0 && fclose(file) == 0);
    const char *const text = "#include <tens.h>\n"
                             "AW_KERNEL void answer(global uint *out) { *out = TENS + UNITS; }";
    aw_program programs[2];
    aw_status status = AW_OK;
    for (int units = 0; units < 2 && status == AW_OK; units++) {
        snprintf(words, sizeof words, "-DUNITS=%d -Ino-such -I%s%s", units, units ? " " : "", dir);
        status =
            aw_build(t->aw, &programs[units], AW_BUILD(.text = text, .group = {1}, .flags = words));
    }
    remove(header);
    rmdir(dir);
    expect_ok(t, status);
    const aw_view out = device_output(t, AW_U32, 1);
    for (int units = 0; units < 2; units++) {
        expect_ok(t, aw_launch(t->aw, programs[units], "answer", aw_over_items(1, 1, 1),
                               aw_arg_out(out)));
        expect_number(t, "the answer", out, 40 + units);
    }
    expect_error(t, aw_build(t->aw, programs, AW_BUILD(.text = "", .flags = "-no-such-flag")),
                 AW_ERROR_BUILD, "-no-such-flag");
}

static const conformance_case cases[] = {
    {"foreign/images", images, FIRST_SETTING},
    {"foreign/wrong-images", wrong_images, FIRST_SETTING},
    {"foreign/pointers", plain_pointers, FIRST_SETTING},
    {"foreign/wrong-pointers", wrong_pointers, FIRST_SETTING},
    {"foreign/packed-items", packed_items, FIRST_SETTING},
    {"foreign/own-calls", own_calls, ANY_SETTING},
    {"foreign/flags", flags, FIRST_SETTING},
};
SUITE(foreign, cases);
