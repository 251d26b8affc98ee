/* Mesa 25.0's rusticl drops the stores to a private struct that is copied and then stored to again.
 * Any struct assignment can meet that, in users' functions too, so the library cannot work round
 * it. With -O2 it still happens to large structs. Distributions patch Mesa, so a test kernel
 * decides, and not the version. */
#include "device/vet.h"

#include "support/error.h"

#include <string.h>

static const char source[] = "typedef struct { uint digit, other; } pair;\n"
                             "kernel void vet(global uint *answer)\n"
                             "{\n"
                             "    pair next = {0, 0}, copies[3];\n"
                             "    for (uint k = 0; k < 3; k++) {\n"
                             "        next.digit = get_global_size(0) + k;\n"
                             "        copies[k] = next;\n"
                             "    }\n"
                             "    *answer = 100 * copies[0].digit + 10 * copies[1].digit +\n"
                             "              copies[2].digit;\n"
                             "}\n";

/* Each step takes what the one before it made, so the first failure ends them all. */
static cl_int run_kernel(cl_device_id device, cl_uint *answer)
{
    const char *text = source;
    const size_t one = 1;
    cl_int code;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    cl_command_queue queue = context ? clCreateCommandQueue(context, device, 0, &code) : NULL;
    cl_mem word =
        queue ? clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof *answer, NULL, &code) : NULL;
    cl_program program = word ? clCreateProgramWithSource(context, 1, &text, NULL, &code) : NULL;
    if (code == CL_SUCCESS)
        code = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = code == CL_SUCCESS ? clCreateKernel(program, "vet", &code) : NULL;
    if (code == CL_SUCCESS)
        code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &word);
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clEnqueueReadBuffer(queue, word, CL_TRUE, 0, sizeof *answer, answer, 0, NULL, NULL);
    if (kernel)
        clReleaseKernel(kernel);
    if (program)
        clReleaseProgram(program);
    if (word)
        clReleaseMemObject(word);
    if (queue)
        clReleaseCommandQueue(queue);
    if (context)
        clReleaseContext(context);
    return code;
}

aw_status awi_vet_compiler(const awi_answers *answers)
{
    if (answers->compiler == AWI_COMPILER_IS_SOUND || strcmp(answers->platform, "rusticl") != 0)
        return AW_OK;
    cl_uint answer = 0;
    if (answers->compiler == AWI_COMPILER_IS_UNTRIED) {
        const cl_int code = run_kernel(answers->id, &answer);
        if (code != CL_SUCCESS)
            return awi_cl_status(code, "a test of the compiler");
    }
    return answer == AWI_VET_ANSWER
               ? AW_OK
               : awi_fail(AW_ERROR_UNSUPPORTED,
                          "%s: Mesa %s miscompiles copies of structs, so results would be wrong. "
                          "Mesa 26.1 does not; Debian 13 has it in trixie-backports",
                          answers->name, answers->driver);
}
