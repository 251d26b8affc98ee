/* Building from files, as editors and people leave them. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

static void put(trial *t, const char *path, const char *bytes, size_t size)
{
    FILE *const file = fopen(path, "wb");
    expect(t, file != NULL);
    const bool is_whole = fwrite(bytes, 1, size, file) == size;
    expect(t, fclose(file) == 0 && is_whole);
}

#define PUT(t, path, literal) put(t, path, literal, sizeof(literal) - 1)

static void expect_answer(trial *t, const char *path, uint32_t expected)
{
    aw_program program;
    const aw_view out = device_output(t, AW_U32, 1);
    expect_ok(t, aw_build(t->aw, &program,
                          AW_BUILD(.text = "#define TENS 40 // no line end", .file = path,
                                   .group = {1})));
    expect_ok(t, aw_launch(t->aw, program, "answer", aw_over_items(1, 1, 1), aw_arg_out(out)));
    expect_number(t, "the answer", out, expected);
}

static void from_files(trial *t)
{
    const char *const temporary = getenv("TMPDIR");
    char dir[PATH_SIZE / 2], kernel[PATH_SIZE], header[PATH_SIZE];
    snprintf(dir, sizeof dir, "%s/anywarp \"a b\" XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(dir))
        skip_trial(t, "there is no directory for temporary files");
    snprintf(kernel, sizeof kernel, "%s/my kernel.cl", dir);
    snprintf(header, sizeof header, "%s/units.h", dir);

    PUT(t, kernel,
        "\xEF\xBB\xBF# include \"units.h\"\r\n"
        "AW_KERNEL void answer(AW_VIEW(uint, out)) { *aw_items(out) = TENS + \\\r\n UNITS; }");
    PUT(t, header, "#pragma once\r\n#define UNITS 2");
    expect_answer(t, kernel, 42);
    PUT(t, header, "#define UNITS 3\n");
    expect_answer(t, kernel, 43);

    aw_program program;
    remove(header);
    if (!t->rehearses)
        expect_error(t, aw_build(t->aw, &program, AW_BUILD(.file = kernel)), AW_ERROR_BUILD,
                     "cannot include");
    PUT(t, kernel, "\xFF\xFE#\0i\0f\0");
    expect_error(t, aw_build(t->aw, &program, AW_BUILD(.file = kernel)), AW_ERROR_ARGUMENT,
                 "not UTF-8");
    expect_error(t, aw_build(t->aw, &program, AW_BUILD(.file = dir)), AW_ERROR_ARGUMENT, "file: ");
    remove(kernel);
    rmdir(dir);
}

static const conformance_case cases[] = {
    {"kernel/files", from_files, FIRST_SETTING},
};
SUITE(kernel_files, cases);
