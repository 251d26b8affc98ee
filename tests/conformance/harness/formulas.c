#include "formulas.h"

#include <inttypes.h>
#include <stdio.h>

enum { WORK_ITEMS = 1 << 20 };

/* With `wrong` it checks, and leaves there the index of some wrong item. */
#define SOURCE_FORMAT                                                                         \
    "typedef %s item;\n"                                                                      \
    "kernel void visit(global item *items, global ulong *wrong, ulong capacity, ulong count," \
    "                  ulong n) {\n"                                                          \
    "    for (ulong i = get_global_id(0); i < capacity; i += get_global_size(0)) {\n"         \
    "        const item due = i < count ? (item)(%s) : (item)(0x01010101u * %d);\n"           \
    "        if (!wrong) items[i] = due;\n"                                                   \
    "        else if (items[i] != due) *wrong = i;\n"                                         \
    "    }\n"                                                                                 \
    "}\n"

static cl_int launch(const trial *t, cl_program program, const cl_mem buffers[2],
                     const uint64_t numbers[3])
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, "visit", &code);
    if (code != CL_SUCCESS)
        return code;
    for (cl_uint i = 0; i < 2 && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    for (cl_uint i = 0; i < 3 && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, 2 + i, sizeof *numbers, &numbers[i]);
    const size_t work_items = WORK_ITEMS;
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(aw_cl_queue(t->aw), kernel, 1, NULL, &work_items, NULL, 0,
                                      NULL, NULL);
    clReleaseKernel(kernel);
    return code;
}

static void visit(trial *t, const aw_view *view, cl_mem wrong, uint64_t count, const char *formula,
                  uint64_t n)
{
    char source[1024];
    snprintf(source, sizeof source, SOURCE_FORMAT, aw_view_type(*view) == AW_U8 ? "uchar" : "uint",
             formula, GUARD_BYTE);
    cl_int code;
    cl_program program =
        clCreateProgramWithSource(aw_cl_context(t->aw), 1, &(const char *){source}, NULL, &code);
    expect_cl(t, code);
    code = clBuildProgram(program, 0, NULL, "", NULL, NULL);
    if (code == CL_SUCCESS)
        code = launch(t, program, (const cl_mem[]){aw_view_buffer(*view, NULL), wrong},
                      (const uint64_t[]){aw_view_capacity(*view), count, n});
    clReleaseProgram(program);
    expect_cl(t, code);
}

void fill_by_formula(trial *t, aw_view view, const char *formula, uint64_t n)
{
    visit(t, &view, NULL, aw_view_capacity(view), formula, n);
}

void expect_formula(trial *t, const char *what, aw_view view, uint64_t count, const char *formula,
                    uint64_t n)
{
    expect_ok(t, aw_wait(t->aw));
    cl_mem report = aw_view_buffer(device_blank(t, AW_U64, 1), NULL);
    visit(t, &view, report, count, formula, n);
    uint64_t wrong = 0;
    expect_cl(t, clEnqueueReadBuffer(aw_cl_queue(t->aw), report, CL_TRUE, 0, sizeof wrong, &wrong,
                                     0, NULL, NULL));
    if (wrong < aw_view_capacity(view) && !t->rehearses)
        fail_trial(t, "%s[%" PRIu64 "] is wrong, with %" PRIu64 " items", what, wrong, n);
}
