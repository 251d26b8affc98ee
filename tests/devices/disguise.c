/* Preloaded into a program, makes Intel's CPU runtime pass for the record that DISGUISE names, so
 * that the code for that device really runs. AMD's builtins come from amd_model.cl. */
#include "pretend.h"
#include "records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const device_record *record;

__attribute__((constructor)) static void put_on_disguise(void)
{
    static awi_answers answers;
    const char *const key = getenv("DISGUISE");
    record = find_record(key ? key : "");
    if (!record) {
        fputs("DISGUISE does not name a record\n", stderr);
        exit(EXIT_FAILURE);
    }
    answers = record->answers;
    /* The cases take their lengths from this. */
    answers.compute_units = 1;
    pretend_to_be(&answers);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    if (count != 1 || lengths)
        return LOADERS(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    char model[4096] = "";
    if (strstr(*strings, "#define AW_BACKEND 3\n"))
        snprintf(model, sizeof model,
                 "#define MODEL_LANES %u\n#define MODEL_IS_RDNA %d\n#include \"%s\"\n",
                 record->true_width, strncmp(record->answers.name, "gfx1", strlen("gfx1")) == 0,
                 MODEL_PATH);
    /* Over unrolled lanes, this runtime's compiler takes ten times as long. */
    const char *parts[] = {"#define AW_KEEPS_LOOPS\n", model, *strings};
    return LOADERS(clCreateProgramWithSource)(context, 3, parts, NULL, errcode_ret);
}
