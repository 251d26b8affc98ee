/* Opening and closing contexts. */
#include "device/choose.h"
#include "runtime/context.h"
#include "runtime/probe.h"
#include "runtime/settings.h"
#include "runtime/source.h"

#include <stdlib.h>
#include <string.h>

static aw_status create_queue(aw_context *context, const char *selector, awi_answers *answers)
{
    awi_choice choice;
    const aw_status status = awi_find_device(selector, answers, &choice);
    if (status != AW_OK)
        return status;
    cl_int code;
    context->cl = clCreateContext(NULL, 1, &answers->id, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateContext");
    context->queue = clCreateCommandQueue(context->cl, answers->id, 0, &code);
    return awi_cl_status(code, "clCreateCommandQueue");
}

static aw_status adopt_queue(aw_context *context, cl_command_queue queue, awi_answers *answers)
{
    cl_context cl = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &cl, NULL);
    if (code == CL_SUCCESS)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code != CL_SUCCESS)
        return awi_blame(awi_cl_status(code, "clGetCommandQueueInfo"), "queue");
    context->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    code = clRetainContext(cl);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clRetainContext");
    context->cl = cl;
    code = clRetainCommandQueue(queue);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clRetainCommandQueue");
    context->queue = queue;
    return awi_ask_device(device, answers);
}

static aw_status choose_cache_dir(aw_context *context, const char *asked)
{
    char word[sizeof "off"];
    if (!asked) {
        context->cache_dir = context->facts.caches_binaries ? NULL : awi_user_cache_dir();
        return AW_OK;
    }
    if (awi_normalise(word, sizeof word, asked) && strcmp(word, "off") == 0)
        return AW_OK;
    context->cache_dir = awi_format("%s", asked);
    return context->cache_dir ? AW_OK : awi_out_of_memory();
}

static aw_status create_fault_word(aw_context *context)
{
    cl_uint none = 0;
    cl_int code;
    context->faults.word = clCreateBuffer(context->cl, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                          sizeof none, &none, &code);
    return awi_cl_status(code, "clCreateBuffer");
}

static aw_status set_up(aw_context *context, const aw_open_options *options)
{
    aw_open_options settings;
    aw_status status = awi_read_settings(options, &settings);
    if (status != AW_OK)
        return status;
    if (settings.queue && settings.device)
        return awi_fail(AW_ERROR_ARGUMENT, "options: give `queue` or `device`, not both");
    context->pool.limit = settings.scratch_limit;
    context->lock = awi_lock_new();
    if (!context->lock)
        return awi_out_of_memory();

    const awi_overrides overrides = {settings.backend, settings.path, settings.lane_width,
                                     settings.max_group_size};
    awi_answers answers;
    status = awi_find_kernel_dir(settings.kernel_dir, &context->kernel_dir);
    if (status == AW_OK)
        status = settings.queue ? adopt_queue(context, settings.queue, &answers)
                                : create_queue(context, settings.device, &answers);
    if (status == AW_OK)
        status = awi_derive_facts(&answers, overrides, &context->facts);
    if (status == AW_OK)
        status = choose_cache_dir(context, settings.cache_dir);
    if (status == AW_OK)
        status = create_fault_word(context);
    return status == AW_OK ? awi_probe_facts(context, &answers, overrides) : status;
}

aw_status aw_open(aw_context **context, const aw_open_options *options)
{
    if (!context)
        return awi_fail(AW_ERROR_ARGUMENT, "aw_open: context: is NULL");
    *context = calloc(1, sizeof **context);
    const aw_status status = *context ? set_up(*context, options) : awi_out_of_memory();
    if (status != AW_OK) {
        aw_close(*context);
        *context = NULL;
    }
    return awi_blame(status, __func__);
}

void aw_close(aw_context *context)
{
    if (!context)
        return;
    if (context->queue)
        clFinish(context->queue);
    awi_pool_trim(context);
    awi_allocations_free(&context->allocations);
    awi_free_programs(&context->programs);
    if (context->faults.word)
        clReleaseMemObject(context->faults.word);
    if (context->queue)
        clReleaseCommandQueue(context->queue);
    if (context->cl)
        clReleaseContext(context->cl);
    awi_arena_free(&context->arena);
    awi_lock_free(context->lock);
    free(context->faults.sites);
    free(context->shapes.list);
    free(context->kernel_dir);
    free(context->cache_dir);
    free(context);
}
