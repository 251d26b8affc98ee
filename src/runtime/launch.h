/* One launch of a kernel, with its arguments. */
#ifndef AWI_RUNTIME_LAUNCH_H
#define AWI_RUNTIME_LAUNCH_H

#include "runtime/call.h"

/* One kernel argument: `size` bytes at `bytes`, or in `immediate` if that is NULL. */
typedef struct awi_argument {
    size_t size;
    const void *bytes;
    union {
        cl_mem buffer;
        uint64_t u64;
        uint32_t u32;
    } immediate;
    bool is_buffer;
    bool is_local; /* `size` bytes of local memory. */
} awi_argument;

static inline awi_argument awi_arg_buffer(cl_mem buffer)
{
    return (awi_argument){.size = sizeof(cl_mem), .immediate.buffer = buffer, .is_buffer = true};
}

static inline awi_argument awi_arg_u64(uint64_t value)
{
    return (awi_argument){.size = sizeof value, .immediate.u64 = value};
}

static inline awi_argument awi_arg_u32(uint32_t value)
{
    return (awi_argument){.size = sizeof value, .immediate.u32 = value};
}

/* `bytes` must last until the call closes. */
static inline awi_argument awi_arg_bytes(const void *bytes, size_t size)
{
    return (awi_argument){.size = size, .bytes = bytes};
}

static inline awi_argument awi_arg_local(size_t bytes)
{
    return (awi_argument){.size = bytes, .is_local = true};
}

/* Not for a buffer that stands for SVM. */
aw_status awi_set_argument(cl_kernel kernel, cl_uint index, const awi_argument *argument);

typedef struct awi_launch_step {
    cl_kernel kernel;
    const awi_argument *arguments; /* Must last until the call closes. */
    size_t argument_count;
    cl_uint dimensions;
    size_t global_size[3], group_size[3];

    /* If `kernel` is NULL, it is the one called `name` in the program requested under `key`. */
    uint64_t key;
    const char *name;
} awi_launch_step;

#endif
