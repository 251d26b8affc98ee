/* Preloaded into a program, makes Intel's CPU runtime pass for the record that DISGUISE names, so
 * that the code for that device really runs. AMD's builtins come from amd_model.cl. */
#include "pretend.h"
#include "records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const device_record *record;
static _Thread_local bool is_probe; /* The latest program. */

__attribute__((constructor)) static void put_on_disguise(void)
{
    const char *const key = getenv("DISGUISE");
    record = find_record(key ? key : "");
    if (!record) {
        fputs("DISGUISE does not name a record\n", stderr);
        exit(EXIT_FAILURE);
    }
    pretend_to_be(&record->answers);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    const bool is_whole = count == 1 && !lengths;
    is_probe = is_whole && strstr(*strings, "#define AW_PROBE_WORDS");
    if (!is_whole || !strstr(*strings, "#define AW_BACKEND 3\n"))
        return LOADERS(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    char model[4096];
    snprintf(
        model, sizeof model, "#define MODEL_LANES %u\n#define MODEL_IS_RDNA %d\n#include \"%s\"\n",
        record->true_width, strncmp(record->answers.name, "gfx1", strlen("gfx1")) == 0, MODEL_PATH);
    const char *parts[] = {model, *strings};
    return LOADERS(clCreateProgramWithSource)(context, 2, parts, NULL, errcode_ret);
}

/* This runtime takes twenty times as long to vectorise 64 lanes as to build them unoptimised. The
 * probe is optimised, since it checks the operations that are chosen for constant operands. */
cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    char all[1024];
    snprintf(all, sizeof all, "%s%s", options ? options : "", is_probe ? "" : " -cl-opt-disable");
    return LOADERS(clBuildProgram)(program, num_devices, device_list, all, pfn_notify, user_data);
}
