#include "runtime/programs.h"

#include "runtime/build_log.h"
#include "runtime/context.h"
#include "runtime/disk_cache.h"
#include "runtime/probe.h"
#include "runtime/residency.h"
#include "runtime/source.h"
#include "support/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS_SIZE = 256 };

/* Only a program built from source is sure to describe its kernels' parameters, so one that must do
 * so is also fresh, and left to the driver's own cache. */
typedef enum build_kind { CACHED, FRESH, DESCRIBES_PARAMETERS } build_kind;

typedef struct named_kernel {
    struct named_kernel *next;
    cl_kernel kernel;
    char name[];
} named_kernel;

struct awi_built {
    awi_built *next;
    uint64_t key;
    cl_program program;
    named_kernel *kernels;
};

awi_built *awi_find_program(const aw_context *context, uint64_t key)
{
    awi_built *built = context->programs.buckets[key % AWI_PROGRAM_BUCKETS];
    while (built && built->key != key)
        built = built->next;
    return built;
}

static cl_int build(const aw_context *context, cl_program program, const char *options)
{
    return clBuildProgram(program, 1, &context->facts.info.id, options, NULL, NULL);
}

/* NULL if the driver will not take it. */
static cl_program from_binary(const aw_context *context, const awi_text *binary)
{
    const unsigned char *bytes = (const unsigned char *)binary->chars;
    cl_program program = clCreateProgramWithBinary(context->cl, 1, &context->facts.info.id,
                                                   &binary->length, &bytes, NULL, NULL);
    if (program && build(context, program, context->facts.build_options) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    return program;
}

/* To be freed. A zero byte follows its `length`, which is 0 if the driver gives none. */
static awi_text binary_of(cl_program program)
{
    /* An adopted OpenCL context may have several devices; only ours has a binary. */
    size_t sizes[AWI_MAX_DEVICES] = {0};
    char *binaries[AWI_MAX_DEVICES] = {0};
    size_t answered = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &answered);
    const size_t devices = answered / sizeof *sizes;
    size_t ours = 0;
    while (ours + 1 < devices && !sizes[ours])
        ours++;
    binaries[ours] = calloc(sizes[ours] + 1, 1);
    const bool is_given = binaries[ours] && sizes[ours] &&
                          clGetProgramInfo(program, CL_PROGRAM_BINARIES, devices * sizeof *binaries,
                                           binaries, NULL) == CL_SUCCESS;
    return (awi_text){.chars = binaries[ours], .length = is_given ? sizes[ours] : 0};
}

static cl_program load_binary(const aw_context *context, uint64_t disk_key)
{
    awi_text binary = {0};
    cl_program program = awi_cache_load(context->cache_dir, disk_key, &binary)
                             ? from_binary(context, &binary)
                             : NULL;
    awi_text_free(&binary);
    return program;
}

static void store_binary(const aw_context *context, uint64_t disk_key, cl_program program)
{
    awi_text binary = binary_of(program);
    if (binary.length && !awi_cache_store(context->cache_dir, context->cache_limit, disk_key,
                                          binary.chars, binary.length))
        awi_log(context, AW_LOG_WARNING,
                "cannot cache in \"%s\", which this user and no other must be able to write",
                context->cache_dir);
    awi_text_free(&binary);
}

/* This is only for speed, so if it fails `*program` stays as it is. */
static void make_resident(const aw_context *context, uint32_t groups, cl_program *program)
{
    awi_text binary = binary_of(*program), directed = {0};
    if (binary.length)
        awi_print_resident_binary(binary.chars, groups, &directed);
    cl_program rebuilt =
        directed.length && !directed.failed ? from_binary(context, &directed) : NULL;
    if (rebuilt) {
        clReleaseProgram(*program);
        *program = rebuilt;
    }
    awi_text_free(&binary);
    awi_text_free(&directed);
}

static aw_status report_build_log(const aw_context *context, cl_program program, const char *source)
{
    cl_device_id device = context->facts.info.id;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    awi_text placed = {0};
    awi_print_build_log(log ? log : "", source, &placed);
    awi_fail(AW_ERROR_BUILD, "the source does not compile:\n%s", awi_chars(&placed));
    awi_text_free(&placed);
    free(log);
    return AW_ERROR_BUILD;
}

static aw_status compile(const aw_context *context, const char *source, const char *options,
                         cl_program *program)
{
    cl_int code;
    *program = clCreateProgramWithSource(context->cl, 1, &source, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateProgramWithSource");
    code = build(context, *program, options);
    if (code == CL_SUCCESS)
        return AW_OK;
    const aw_status status = code == CL_BUILD_PROGRAM_FAILURE
                                 ? report_build_log(context, *program, source)
                                 : awi_cl_status(code, "clBuildProgram");
    clReleaseProgram(*program);
    return status;
}

static aw_status load_or_compile(aw_context *context, const awi_text *source, build_kind kind,
                                 cl_program *program)
{
    char options[MAX_OPTIONS_SIZE];
    snprintf(options, sizeof options, "%s%s", context->facts.build_options,
             kind == DESCRIBES_PARAMETERS ? " -cl-kernel-arg-info" : "");
    const uint64_t disk_key =
        awi_hash(awi_hash_string(context->facts.identity, options), source->chars, source->length);
    awi_dump_source(context, disk_key, source);
    const bool is_cached = context->cache_dir && kind == CACHED;
    *program = is_cached ? load_binary(context, disk_key) : NULL;
    if (*program) {
        context->statistics.programs_loaded++;
        awi_log(context, AW_LOG_NOTE, "loaded program %016" PRIx64 " from the cache", disk_key);
        return AW_OK;
    }
    const double start = awi_seconds_now();
    const aw_status status = compile(context, source->chars, options, program);
    if (status == AW_OK) {
        const uint32_t resident_groups = awi_resident_groups(&context->facts, source->chars);
        if (resident_groups)
            make_resident(context, resident_groups, program);
        context->statistics.programs_compiled++;
        awi_log(context, AW_LOG_NOTE, "compiled program %016" PRIx64 " in %.0f ms", disk_key,
                1e3 * (awi_seconds_now() - start));
        if (is_cached)
            store_binary(context, disk_key, *program);
    }
    return status;
}

static aw_status build_for(aw_context *context, const awi_facts *facts, const char *name,
                           const char *source, build_kind kind, cl_program *program)
{
    awi_text whole = {0};
    awi_print_facts(facts, &whole);
    aw_status status = awi_expand_source(context->kernel_dir, name, source, &whole);
    if (status == AW_OK)
        status = load_or_compile(context, &whole, kind, program);
    awi_text_free(&whole);
    return status;
}

static aw_status add_program(aw_context *context, uint64_t key, const char *name,
                             const char *source, build_kind kind, awi_built **built)
{
    awi_built *const added = calloc(1, sizeof *added);
    if (!added)
        return awi_out_of_memory();
    awi_facts facts = context->facts;
    aw_status status = build_for(context, &facts, name, source, kind, &added->program);
    if (status == AW_OK && !awi_keeps_width(&facts, added->program)) {
        clReleaseProgram(added->program);
        facts.info.backend = AW_BACKEND_PLAIN;
        status = build_for(context, &facts, name, source, kind, &added->program);
    }
    if (status != AW_OK) {
        free(added);
        return status;
    }
    awi_built **const bucket = &context->programs.buckets[key % AWI_PROGRAM_BUCKETS];
    added->key = key;
    added->next = *bucket;
    *built = *bucket = added;
    return AW_OK;
}

aw_status awi_build_program(aw_context *context, uint64_t key, const char *name, const char *source,
                            awi_built **built)
{
    return add_program(context, key, name, source, CACHED, built);
}

aw_status awi_build_fresh_program(aw_context *context, uint64_t key, const char *name,
                                  const char *source, awi_built **built)
{
    return add_program(context, key, name, source, FRESH, built);
}

aw_status awi_build_user_program(aw_context *context, uint64_t key, const char *name,
                                 const char *source, awi_built **built)
{
    return add_program(context, key, name, source, DESCRIBES_PARAMETERS, built);
}

aw_status awi_get_kernel(aw_context *context, awi_built *built, const char *name, cl_kernel *kernel)
{
    for (const named_kernel *known = built->kernels; known; known = known->next)
        if (strcmp(known->name, name) == 0) {
            *kernel = known->kernel;
            return AW_OK;
        }
    const size_t name_size = strlen(name) + 1;
    named_kernel *const added = malloc(sizeof *added + name_size);
    if (!added)
        return awi_out_of_memory();
    cl_int code;
    *kernel = added->kernel = clCreateKernel(built->program, name, &code);
    if (code != CL_SUCCESS) {
        free(added);
        return code == CL_INVALID_KERNEL_NAME
                   ? awi_fail(AW_ERROR_ARGUMENT, "the program has no kernel \"%s\"", name)
                   : awi_cl_status(code, "clCreateKernel");
    }
    memcpy(added->name, name, name_size);
    added->next = built->kernels;
    built->kernels = added;
    context->statistics.kernels_created++;
    return AW_OK;
}

static void free_program(awi_built *built)
{
    while (built->kernels) {
        named_kernel *const first = built->kernels;
        built->kernels = first->next;
        clReleaseKernel(first->kernel);
        free(first);
    }
    clReleaseProgram(built->program);
    free(built);
}

void awi_free_programs(awi_programs *programs)
{
    for (size_t i = 0; i < AWI_PROGRAM_BUCKETS; i++)
        while (programs->buckets[i]) {
            awi_built *const first = programs->buckets[i];
            programs->buckets[i] = first->next;
            free_program(first);
        }
}
