#include "runtime/programs.h"

#include "device/build_log.h"
#include "device/residency.h"
#include "device/width.h"
#include "runtime/disk_cache.h"
#include "runtime/source.h"
#include "support/os.h"
#include "support/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS_SIZE = 256 };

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

awi_built *awi_find_program(const awi_programs *programs, uint64_t key)
{
    awi_built *built = programs->buckets[key % AWI_PROGRAM_BUCKETS];
    while (built && built->key != key)
        built = built->next;
    return built;
}

static cl_int build(const awi_programs *programs, cl_program program, const char *options)
{
    return clBuildProgram(program, 1, &programs->facts->info.id, options, NULL, NULL);
}

/* NULL if the driver will not take it. */
static cl_program from_binary(const awi_programs *programs, const awi_text *binary)
{
    const unsigned char *bytes = (const unsigned char *)binary->chars;
    cl_program program = clCreateProgramWithBinary(programs->cl, 1, &programs->facts->info.id,
                                                   &binary->length, &bytes, NULL, NULL);
    if (program && build(programs, program, programs->facts->build_options) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    return program;
}

/* The binary, to be freed, with a zero byte after it. It is empty if the driver gives none. */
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

static cl_program load_binary(const awi_programs *programs, uint64_t disk_key)
{
    awi_text binary = {0};
    cl_program program = awi_cache_load(programs->cache_dir, disk_key, &binary)
                             ? from_binary(programs, &binary)
                             : NULL;
    awi_text_free(&binary);
    return program;
}

static void store_binary(const awi_programs *programs, uint64_t disk_key, cl_program program)
{
    awi_text binary = binary_of(program);
    if (binary.length && !awi_cache_store(programs->cache_dir, programs->cache_limit, disk_key,
                                          binary.chars, binary.length))
        awi_log(programs->log, AW_LOG_WARNING,
                "cannot cache in \"%s\", which this user and no other must be able to write",
                programs->cache_dir);
    awi_text_free(&binary);
}

/* Rebuilds from a patched binary. That is only for speed, so if it fails `*program` stays as it is.
 */
static void make_resident(const awi_programs *programs, uint32_t groups, cl_program *program)
{
    awi_text binary = binary_of(*program), directed = {0};
    if (binary.length)
        awi_print_resident_binary(binary.chars, groups, &directed);
    cl_program rebuilt =
        directed.length && !directed.failed ? from_binary(programs, &directed) : NULL;
    if (rebuilt) {
        clReleaseProgram(*program);
        *program = rebuilt;
    }
    awi_text_free(&binary);
    awi_text_free(&directed);
}

static aw_status report_build_log(const awi_programs *programs, cl_program program,
                                  const char *source)
{
    cl_device_id device = programs->facts->info.id;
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

static aw_status compile(const awi_programs *programs, const char *source, const char *options,
                         cl_program *program)
{
    cl_int code;
    *program = clCreateProgramWithSource(programs->cl, 1, &source, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateProgramWithSource");
    code = build(programs, *program, options);
    if (code == CL_SUCCESS)
        return AW_OK;
    const aw_status status = code == CL_BUILD_PROGRAM_FAILURE
                                 ? report_build_log(programs, *program, source)
                                 : awi_cl_status(code, "clBuildProgram");
    clReleaseProgram(*program);
    return status;
}

static void dump_source(const awi_programs *programs, uint64_t key, const awi_text *source)
{
    if (!programs->dump_dir)
        return;
    char *const path = awi_format("%s/%016" PRIx64 ".cl", programs->dump_dir, key);
    if (path && awi_replace_file(path, source->chars, source->length))
        awi_log(programs->log, AW_LOG_NOTE, "wrote %s", path);
    else
        awi_log(programs->log, AW_LOG_WARNING, "cannot write source to \"%s\"", programs->dump_dir);
    free(path);
}

static aw_status load_or_compile(awi_programs *programs, const awi_text *source,
                                 awi_build_kind kind, cl_program *program)
{
    char options[MAX_OPTIONS_SIZE];
    snprintf(options, sizeof options, "%s%s", programs->facts->build_options,
             kind == AWI_BUILD_WITH_PARAMETER_INFO ? " -cl-kernel-arg-info" : "");
    const uint64_t disk_key = awi_hash(awi_hash_string(programs->facts->identity, options),
                                       source->chars, source->length);
    dump_source(programs, disk_key, source);
    const bool is_cached = programs->cache_dir && kind == AWI_BUILD_CACHED;
    *program = is_cached ? load_binary(programs, disk_key) : NULL;
    if (*program) {
        programs->statistics->programs_loaded++;
        awi_log(programs->log, AW_LOG_NOTE, "loaded program %016" PRIx64 " from the cache",
                disk_key);
        return AW_OK;
    }
    const double start = awi_seconds_now();
    const aw_status status = compile(programs, source->chars, options, program);
    if (status == AW_OK) {
        const uint32_t resident_groups = awi_resident_groups(programs->facts, source->chars);
        if (resident_groups)
            make_resident(programs, resident_groups, program);
        programs->statistics->programs_compiled++;
        awi_log(programs->log, AW_LOG_NOTE, "compiled program %016" PRIx64 " in %.0f ms", disk_key,
                1e3 * (awi_seconds_now() - start));
        if (is_cached)
            store_binary(programs, disk_key, *program);
    }
    return status;
}

static aw_status build_for(awi_programs *programs, const awi_facts *facts, const char *name,
                           const char *source, awi_build_kind kind, cl_program *program)
{
    awi_text whole = {0};
    awi_print_facts(facts, &whole);
    aw_status status = awi_expand_source(programs->kernel_dir, name, source, &whole);
    if (status == AW_OK)
        status = load_or_compile(programs, &whole, kind, program);
    awi_text_free(&whole);
    return status;
}

aw_status awi_build_program(awi_programs *programs, uint64_t key, const char *name,
                            const char *source, awi_build_kind kind, awi_built **built)
{
    awi_built *const added = calloc(1, sizeof *added);
    if (!added)
        return awi_out_of_memory();
    awi_facts facts = *programs->facts;
    aw_status status = build_for(programs, &facts, name, source, kind, &added->program);
    if (status == AW_OK && !awi_keeps_width(&facts, added->program)) {
        clReleaseProgram(added->program);
        facts.info.backend = AW_BACKEND_PLAIN;
        status = build_for(programs, &facts, name, source, kind, &added->program);
    }
    if (status != AW_OK) {
        free(added);
        return status;
    }
    awi_built **const bucket = &programs->buckets[key % AWI_PROGRAM_BUCKETS];
    added->key = key;
    added->next = *bucket;
    *built = *bucket = added;
    return AW_OK;
}

aw_status awi_get_kernel(awi_programs *programs, awi_built *built, const char *name,
                         cl_kernel *kernel)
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
    programs->statistics->kernels_created++;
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
    free(programs->kernel_dir);
    free(programs->cache_dir);
    free(programs->dump_dir);
}
