/* Opening and closing contexts. */
#include "device/choose.h"
#include "runtime/context.h"
#include "runtime/pipe.h"
#include "runtime/probe.h"
#include "runtime/settings.h"
#include "runtime/source.h"
#include "support/process.h"

#include <stdlib.h>

enum { DEFAULT_CACHE_LIMIT = 256 << 20 };

static aw_status create_queue(awi_context *context, const char *selector, awi_answers *answers)
{
    awi_choice choice;
    const aw_status status = awi_find_device(selector, answers, &choice);
    if (status != AW_OK)
        return status;
    cl_int code;
    context->cl = clCreateContext(NULL, 1, &answers->id, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateContext");
    context->queue = clCreateCommandQueue(context->cl, answers->id,
                                          context->is_timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    return awi_cl_status(code, "clCreateCommandQueue");
}

static aw_status adopt_queue(awi_context *context, cl_command_queue queue, awi_answers *answers)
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
    if (context->is_timed && !(properties & CL_QUEUE_PROFILING_ENABLE))
        return awi_fail(AW_ERROR_ARGUMENT, "timed: needs a queue with CL_QUEUE_PROFILING_ENABLE");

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

static aw_status choose_cache_dir(awi_compiler *compiler, const char *asked)
{
    if (!asked) {
        compiler->cache_dir = compiler->facts->caches_binaries ? NULL : awi_user_cache_dir();
        return AW_OK;
    }
    if (awi_says_off(asked))
        return AW_OK;
    compiler->cache_dir = awi_format("%s", asked);
    return compiler->cache_dir ? AW_OK : awi_out_of_memory();
}

static aw_status make_dump_dir(awi_compiler *compiler, const char *asked)
{
    if (!asked)
        return AW_OK;
    if (!awi_make_directories(asked))
        return awi_fail(AW_ERROR_ARGUMENT, "the dump directory \"%s\" cannot be made", asked);
    compiler->dump_dir = awi_format("%s", asked);
    return compiler->dump_dir ? AW_OK : awi_out_of_memory();
}

/* Gives each module what it needs of the device and of the others. */
static void connect_modules(awi_context *context)
{
    context->buffers = (awi_buffers){context->cl, context->facts.info.id, context->queue,
                                     .max_bytes = context->facts.info.max_buffer_bytes};
    awi_allocations_open(&context->allocations, context->cl);
    context->pool.buffers = &context->buffers;
    context->programs.compiler.cl = context->cl;
    context->programs.compiler.facts = &context->facts;
    context->programs.log = &context->log;
    context->programs.statistics = &context->statistics;
}

static aw_status open_device(awi_context *context, const aw_open_options *settings)
{
    const awi_overrides overrides = {settings->backend, settings->path, settings->lane_width,
                                     settings->max_group_size, settings->shapes_of};
    awi_answers answers;
    aw_status status = settings->queue ? adopt_queue(context, settings->queue, &answers)
                                       : create_queue(context, settings->device, &answers);
    if (status == AW_OK)
        status = awi_derive_facts(&answers, overrides, &context->facts);
    connect_modules(context);
    if (status == AW_OK)
        status = choose_cache_dir(&context->programs.compiler, settings->cache_dir);
    if (status == AW_OK)
        status = awi_open_fault_words(&context->faults, context->cl);
    if (status == AW_OK)
        status = awi_create_blank_buffer(context->cl, &context->stand_in);
    return status == AW_OK ? awi_probe_facts(context, &answers, overrides) : status;
}

/* The log and the scratch limit start after the probes, which may fail and must have memory. */
static void start_service(awi_context *context, const aw_open_options *settings)
{
    context->log = (awi_logger){settings->log, settings->log_data};
    context->pool.limit = settings->scratch_limit;
    awi_free_pending(&context->pending);
    awi_pool_trim(&context->pool);
    awi_free_span(&context->latest_span);

    const aw_device_info *const info = &context->facts.info;
    awi_log(&context->log, AW_LOG_NOTE, "opened %s, driver %s: %s lanes of width %u, %s path",
            info->name, info->driver, aw_backend_name(info->backend), info->lane_width,
            aw_path_name(info->path));
}

static aw_status set_up(awi_context *context, const aw_open_options *options)
{
    for (awi_mode mode = AWI_FOR_REAL; mode < AWI_MODE_COUNT; mode++)
        context->handles[mode] = (aw_context){context, mode};
    aw_open_options settings;
    aw_status status = awi_read_settings(options, &settings);
    if (status != AW_OK)
        return status;
    if (settings.queue && settings.device)
        return awi_fail(AW_ERROR_ARGUMENT, "options: give `queue` or `device`, not both");
    context->is_timed = settings.timed;
    context->shapes.has_read_file = settings.shapes_of; /* So that none is. */
    awi_compiler *const compiler = &context->programs.compiler;
    compiler->cache_limit = settings.cache_limit ? settings.cache_limit : DEFAULT_CACHE_LIMIT;
    context->lock = awi_lock_new();

    status = context->lock ? awi_find_kernel_dir(settings.kernel_dir, &compiler->kernel_dir)
                           : awi_out_of_memory();
    if (status == AW_OK)
        status = make_dump_dir(compiler, settings.dump_dir);
    if (status == AW_OK)
        status = open_device(context, &settings);
    if (status == AW_OK)
        start_service(context, &settings);
    return status;
}

static void close_context(awi_context *context)
{
    while (context->pinned)
        awi_free_pinned(context->queue, &context->pinned);
    if (context->queue && !context->is_overdue)
        clFinish(context->queue);
    awi_free_span(&context->latest_span);
    awi_free_pipe(context->pipe);
    awi_pool_trim(&context->pool);
    awi_allocations_free(&context->allocations);
    awi_free_programs(&context->programs);
    awi_close_buffers(&context->buffers);
    awi_close_fault_words(&context->faults);
    if (context->stand_in)
        clReleaseMemObject(context->stand_in);
    awi_free_spoiled(&context->spoiled);
    if (context->queue)
        clReleaseCommandQueue(context->queue);
    if (context->cl)
        clReleaseContext(context->cl);
    awi_arena_free(&context->arena);
    awi_lock_free(context->lock);
    awi_free_pending(&context->pending);
    awi_free_shapes(&context->shapes);
    free(context);
}

aw_status aw_open(aw_context **context, const aw_open_options *options)
{
    if (!context)
        return awi_fail(AW_ERROR_ARGUMENT, "aw_open: context: is NULL");
    *context = NULL;
    aw_status status = awi_check_process();
    if (status != AW_OK)
        return awi_blame(status, __func__);
    awi_context *const opened = calloc(1, sizeof *opened);
    if (!opened)
        return awi_blame(awi_out_of_memory(), __func__);
    status = set_up(opened, options);
    if (status == AW_OK)
        *context = &opened->handles[AWI_FOR_REAL];
    else
        close_context(opened);
    return awi_blame(status, __func__);
}

void aw_close(aw_context *context)
{
    if (context && context->mode == AWI_FOR_REAL && awi_check_process() == AW_OK)
        close_context(context->shared);
}
