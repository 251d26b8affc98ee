#include "runtime/launch.h"

aw_status awi_set_argument(cl_kernel kernel, cl_uint index, const awi_argument *argument)
{
    const void *const value = argument->bytes ? argument->bytes : &argument->immediate;
    const cl_int code =
        clSetKernelArg(kernel, index, argument->size, argument->is_local ? NULL : value);
    return code == CL_SUCCESS ? AW_OK : awi_cl_status(code, "clSetKernelArg");
}
