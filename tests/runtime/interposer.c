#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "interposer.h"

#include "../devices/pretend.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REFERENCES = 1 << 16 };

cl_int (*intercept)(const char *function);

/* The library builds programs on several threads. An intercept may itself call OpenCL. */
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* An object is listed once for each reference to it. */
static const void *references[MAX_REFERENCES];
static size_t reference_count;

size_t held_references(void)
{
    return reference_count;
}

static void add_reference(const void *object)
{
    pthread_mutex_lock(&mutex);
    if (reference_count == MAX_REFERENCES)
        abort();
    if (object)
        references[reference_count++] = object;
    pthread_mutex_unlock(&mutex);
}

/* Objects made by functions that are not replaced here are not listed. */
static void drop_reference(const void *object)
{
    pthread_mutex_lock(&mutex);
    size_t place = reference_count;
    while (place && references[place - 1] != object)
        place--;
    if (place)
        references[place - 1] = references[--reference_count];
    pthread_mutex_unlock(&mutex);
}

static cl_int verdict_on(const char *function, const void *caller)
{
    Dl_info from;
    if (!intercept || !dladdr(caller, &from) || !strstr(from.dli_fname, "libanywarp"))
        return CL_SUCCESS;
    pthread_mutex_lock(&mutex);
    const cl_int code = intercept(function);
    pthread_mutex_unlock(&mutex);
    return code;
}

#define VERDICT verdict_on(__func__, __builtin_return_address(0))
#define LIST(...) __VA_ARGS__

#define FALLIBLE(name, parameters, arguments)                             \
    cl_int name(LIST parameters)                                          \
    {                                                                     \
        const cl_int code = VERDICT;                                      \
        return code != CL_SUCCESS ? code : LOADERS(name)(LIST arguments); \
    }

#define CREATOR(type, name, parameters, arguments)                                    \
    type name(LIST parameters, cl_int *errcode_ret)                                   \
    {                                                                                 \
        cl_int code = VERDICT;                                                        \
        type made = code != CL_SUCCESS ? NULL : LOADERS(name)(LIST arguments, &code); \
        add_reference(made);                                                          \
        if (errcode_ret)                                                              \
            *errcode_ret = code;                                                      \
        return made;                                                                  \
    }

/* `parameters` and `arguments` are what lies between the queue and the events. */
#define ENQUEUER(name, parameters, arguments)                                                     \
    cl_int name(cl_command_queue queue LIST parameters, cl_uint waits, const cl_event *wait_list, \
                cl_event *event)                                                                  \
    {                                                                                             \
        cl_int code = VERDICT;                                                                    \
        if (code == CL_SUCCESS)                                                                   \
            code = LOADERS(name)(queue LIST arguments, waits, wait_list, event);                  \
        if (code == CL_SUCCESS && event)                                                          \
            add_reference(*event);                                                                \
        return code;                                                                              \
    }

#define COUNTED(type, kind)                                \
    cl_int clRetain##kind(type object)                     \
    {                                                      \
        cl_int code = VERDICT;                             \
        if (code == CL_SUCCESS)                            \
            code = LOADERS(clRetain##kind)(object);        \
        add_reference(code == CL_SUCCESS ? object : NULL); \
        return code;                                       \
    }                                                      \
    cl_int clRelease##kind(type object)                    \
    {                                                      \
        drop_reference(object);                            \
        return LOADERS(clRelease##kind)(object);           \
    }

#define QUERY(name, type, question)                                                      \
    FALLIBLE(name, (type object, question what, size_t room, void *value, size_t *size), \
             (object, what, room, value, size))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the macros share names. */

COUNTED(cl_context, Context)
COUNTED(cl_command_queue, CommandQueue)
COUNTED(cl_mem, MemObject)
COUNTED(cl_program, Program)
COUNTED(cl_kernel, Kernel)
COUNTED(cl_event, Event)

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

CREATOR(cl_context, clCreateContext,
        (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
         context_callback notify, void *data),
        (properties, count, devices, notify, data))
CREATOR(cl_command_queue, clCreateCommandQueue,
        (cl_context context, cl_device_id device, cl_command_queue_properties properties),
        (context, device, properties))
CREATOR(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host),
        (context, flags, size, host))
CREATOR(cl_program, clCreateProgramWithSource,
        (cl_context context, cl_uint count, const char **texts, const size_t *lengths),
        (context, count, texts, lengths))
CREATOR(cl_program, clCreateProgramWithBinary,
        (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
         const unsigned char **binaries, cl_int *statuses),
        (context, count, devices, lengths, binaries, statuses))
CREATOR(cl_kernel, clCreateKernel, (cl_program program, const char *name), (program, name))

QUERY(clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info)
QUERY(clGetMemObjectInfo, cl_mem, cl_mem_info)
QUERY(clGetSamplerInfo, cl_sampler, cl_sampler_info)
QUERY(clGetEventInfo, cl_event, cl_event_info)
QUERY(clGetEventProfilingInfo, cl_event, cl_profiling_info)

FALLIBLE(clBuildProgram,
         (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
          build_callback notify, void *data),
         (program, count, devices, options, notify, data))
FALLIBLE(clSetKernelArgSVMPointer, (cl_kernel kernel, cl_uint index, const void *address),
         (kernel, index, address))
FALLIBLE(clFlush, (cl_command_queue queue), (queue))
FALLIBLE(clFinish, (cl_command_queue queue), (queue))
FALLIBLE(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))

size_t buffer_arguments, null_buffer_arguments;

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const cl_int code = VERDICT;
    if (code != CL_SUCCESS)
        return code;
    /* Of the parameters that take a value, only a buffer may also go without. */
    if (value && size == sizeof(cl_mem) &&
        LOADERS(clSetKernelArg)(kernel, index, size, NULL) == CL_SUCCESS) {
        pthread_mutex_lock(&mutex);
        buffer_arguments++;
        null_buffer_arguments += !*(const cl_mem *)value;
        pthread_mutex_unlock(&mutex);
    }
    return LOADERS(clSetKernelArg)(kernel, index, size, value);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint waits, const cl_event *wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    const cl_int code = VERDICT;
    if (code == CL_SUCCESS)
        return LOADERS(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, waits,
                                           wait_list, event, errcode_ret);
    *errcode_ret = code;
    return NULL;
}

ENQUEUER(clEnqueueMarkerWithWaitList, (), ())
ENQUEUER(clEnqueueBarrierWithWaitList, (), ())
ENQUEUER(clEnqueueMigrateMemObjects,
         (, cl_uint count, const cl_mem *buffers, cl_mem_migration_flags flags),
         (, count, buffers, flags))
ENQUEUER(clEnqueueNDRangeKernel,
         (, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global_size,
          const size_t *group_size),
         (, kernel, dimensions, offset, global_size, group_size))
ENQUEUER(clEnqueueFillBuffer,
         (, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset, size_t size),
         (, buffer, pattern, pattern_size, offset, size))
ENQUEUER(clEnqueueCopyBuffer,
         (, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size),
         (, from, to, from_offset, to_offset, size))
ENQUEUER(clEnqueueWriteBuffer,
         (, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *host),
         (, buffer, blocks, offset, size, host))
ENQUEUER(clEnqueueReadBuffer,
         (, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host),
         (, buffer, blocks, offset, size, host))
ENQUEUER(clEnqueueSVMMemFill,
         (, void *address, const void *pattern, size_t pattern_size, size_t size),
         (, address, pattern, pattern_size, size))
ENQUEUER(clEnqueueSVMMemcpy, (, cl_bool blocks, void *to, const void *from, size_t size),
         (, blocks, to, from, size))

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
