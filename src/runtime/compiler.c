#include "runtime/compiler.h"

#include "device/build_log.h"
#include "device/inspection.h"
#include "device/lost_stores.h"
#include "device/residency.h"
#include "runtime/disk_cache.h"
#include "runtime/source.h"
#include "support/hash.h"

#include <inttypes.h>
#include <stdlib.h>

static cl_int build_with(const awi_compiler *compiler, cl_program program, const char *options)
{
    return clBuildProgram(program, 1, &compiler->facts->info.id, options, NULL, NULL);
}

/* These two give NULL if the driver will not take the binary. The second may be given NULL. */
static cl_program create_from(const awi_compiler *compiler, const awi_text *binary)
{
    const unsigned char *bytes = (const unsigned char *)binary->chars;
    return clCreateProgramWithBinary(compiler->cl, 1, &compiler->facts->info.id, &binary->length,
                                     &bytes, NULL, NULL);
}

static cl_program assemble(const awi_compiler *compiler, cl_program program)
{
    if (!program || build_with(compiler, program, compiler->facts->build_options) == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return NULL;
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

static cl_program load_binary(const awi_compiler *compiler, uint64_t disk_key)
{
    awi_text binary = {0};
    cl_program program = awi_cache_load(compiler->cache_dir, disk_key, &binary)
                             ? assemble(compiler, create_from(compiler, &binary))
                             : NULL;
    awi_text_free(&binary);
    return program;
}

static void store_binary(const awi_compiler *compiler, const awi_logger *log, uint64_t disk_key,
                         cl_program program)
{
    awi_text binary = binary_of(program);
    if (binary.length && !awi_cache_store(compiler->cache_dir, compiler->cache_limit, disk_key,
                                          binary.chars, binary.length))
        awi_log(log, AW_LOG_WARNING,
                "cannot cache in \"%s\", which this user and no other must be able to write",
                compiler->cache_dir);
    awi_text_free(&binary);
}

/* Replaces `*program` by a mended one, or on error by NULL. */
static aw_status keep_stores(const awi_compiler *compiler, cl_program *program)
{
    awi_text binary = binary_of(*program);
    clReleaseProgram(*program);
    *program = awi_make_stores_volatile(&binary)
                   ? assemble(compiler, create_from(compiler, &binary))
                   : NULL;
    awi_text_free(&binary);
    return *program ? AW_OK
                    : awi_fail(AW_ERROR_UNSUPPORTED,
                               "Mesa %s loses stores to structs, and this program could not be "
                               "mended; install Mesa 26.1 or later",
                               compiler->facts->info.driver);
}

static aw_status refuse_flags(const char *options)
{
    return awi_fail(AW_ERROR_BUILD, "flags: the compiler does not take \"%s\"", options);
}

static aw_status report_build_log(const awi_compiler *compiler, cl_program program,
                                  const char *source, const char *options)
{
    cl_device_id device = compiler->facts->info.id;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    awi_text placed = {0};
    awi_print_build_log(log ? log : "", source, &placed);
    if (log && awi_blames_flags(log))
        refuse_flags(options);
    else
        awi_fail(AW_ERROR_BUILD, "the source does not compile:\n%s", awi_chars(&placed));
    awi_text_free(&placed);
    free(log);
    return AW_ERROR_BUILD;
}

static aw_status compile(const awi_compiler *compiler, const char *source, const char *options,
                         cl_program *program)
{
    cl_int code;
    *program = clCreateProgramWithSource(compiler->cl, 1, &source, NULL, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateProgramWithSource");
    code = build_with(compiler, *program, options);
    if (code == CL_SUCCESS)
        return awi_loses_stores(compiler->facts) ? keep_stores(compiler, program) : AW_OK;
    aw_status status = awi_cl_status(code, "clBuildProgram");
    if (code == CL_BUILD_PROGRAM_FAILURE)
        status = report_build_log(compiler, *program, source, options);
    else if (code == CL_INVALID_BUILD_OPTIONS)
        status = refuse_flags(options);
    clReleaseProgram(*program);
    *program = NULL;
    return status;
}

/* Gives a program that is yet to be assembled, or NULL if the driver's binaries will not do. */
static aw_status make_from_draft(const awi_compiler *compiler, const char *source,
                                 const char *options, cl_program *program)
{
    char *const draft_options = awi_format("%s " AWI_DRAFT_OPTION, options);
    cl_program draft = NULL;
    const aw_status status =
        draft_options ? compile(compiler, source, draft_options, &draft) : awi_out_of_memory();
    free(draft_options);
    if (!draft)
        return status;
    awi_text drafted = binary_of(draft), binary = {0};
    clReleaseProgram(draft);
    if (drafted.length && awi_print_resident_binary(
                              drafted.chars, awi_resident_groups(compiler->facts, source), &binary))
        *program = create_from(compiler, &binary);
    awi_text_free(&drafted);
    awi_text_free(&binary);
    return AW_OK;
}

/* A draft is only for speed, so if nothing comes of it, the source is built as it is. */
static aw_status compile_by_draft(const awi_compiler *compiler, const char *source,
                                  const char *options, awi_lock *drafting, cl_program *program)
{
    if (drafting)
        awi_lock_acquire(drafting);
    const aw_status status = make_from_draft(compiler, source, options, program);
    if (drafting)
        awi_lock_release(drafting);
    *program = assemble(compiler, *program);
    return *program || status != AW_OK ? status : compile(compiler, source, options, program);
}

static void dump_source(const awi_compiler *compiler, const awi_logger *log, uint64_t key,
                        const awi_text *source)
{
    if (!compiler->dump_dir)
        return;
    char *const path = awi_format("%s/%016" PRIx64 ".cl", compiler->dump_dir, key);
    if (path && awi_replace_file(path, source->chars, source->length))
        awi_log(log, AW_LOG_NOTE, "wrote %s", path);
    else
        awi_log(log, AW_LOG_WARNING, "cannot write source to \"%s\"", compiler->dump_dir);
    free(path);
}

static aw_status load_or_compile(const awi_compiler *compiler, const char *source,
                                 const char *options, awi_build *build)
{
    const awi_logger log = awi_deferred_log(&build->notes);
    const uint64_t key = build->program->key;
    cl_program *const program = &build->program->program;
    const bool is_cached = compiler->cache_dir && build->recipe.kind == AWI_BUILD_CACHED;
    *program = is_cached ? load_binary(compiler, key) : NULL;
    if (*program) {
        build->loaded++;
        awi_log(&log, AW_LOG_NOTE, "loaded program %016" PRIx64 " from the cache", key);
        return AW_OK;
    }
    const double start = awi_seconds_now();
    const aw_status status =
        build->drafting || awi_resident_groups(compiler->facts, source)
            ? compile_by_draft(compiler, source, options, build->drafting, program)
            : compile(compiler, source, options, program);
    if (status == AW_OK) {
        build->compiled++;
        awi_log(&log, AW_LOG_NOTE, "compiled program %016" PRIx64 " in %.0f ms", key,
                1e3 * (awi_seconds_now() - start));
        if (is_cached)
            store_binary(compiler, &log, key, *program);
    }
    return status;
}

static aw_status find_or_make(const awi_compiler *compiler, const awi_text *source,
                              const char *options, awi_build *build)
{
    const uint64_t key = awi_hash(awi_hash_string(compiler->facts->identity, options),
                                  source->chars, source->length);
    const awi_logger log = awi_deferred_log(&build->notes);
    dump_source(compiler, &log, key, source);
    awi_shared_program *const shared = awi_take_shared(compiler->cl, compiler->facts->info.id, key);
    if (!shared)
        return awi_out_of_memory();
    build->program = shared;
    awi_lock_acquire(shared->making);
    aw_status status = AW_OK;
    const bool keeps_source = build->recipe.kind == AWI_BUILD_WITH_PARAMETER_INFO;
    if (keeps_source && !shared->source)
        shared->source = awi_format("%s", source->chars);
    if (keeps_source && !shared->source)
        status = awi_out_of_memory();
    else if (shared->program)
        awi_log(&log, AW_LOG_NOTE, "shares program %016" PRIx64, key);
    else
        status = load_or_compile(compiler, source->chars, options, build);
    awi_lock_release(shared->making);
    if (status != AW_OK)
        awi_drop_shared(shared);
    return status;
}

aw_status awi_print_recipe(const awi_compiler *compiler, const awi_facts *facts,
                           const awi_recipe *recipe, awi_text *source, awi_text *options)
{
    /* Our options start with the standard, and drivers disagree on which of two counts. */
    const char *ours = facts->build_options;
    if (recipe->flags && strstr(recipe->flags, "-cl-std="))
        ours += strcspn(ours, " ");
    awi_print(options, "%s%s", ours,
              recipe->kind == AWI_BUILD_WITH_PARAMETER_INFO ? " -cl-kernel-arg-info" : "");
    if (recipe->flags && *recipe->flags)
        awi_print(options, " %s", recipe->flags);
    awi_print_facts(facts, source);
    return options->failed
               ? awi_out_of_memory()
               : awi_expand_source(compiler->kernel_dir, recipe->name, recipe->source, source);
}

/* Replaces the build's program, if it has one. */
static awi_findings build_for(const awi_compiler *compiler, const awi_facts *facts,
                              bool saves_registers, awi_build *build)
{
    if (build->program)
        awi_drop_shared(build->program);
    awi_text source = {0}, options = {0};
    build->status = awi_print_recipe(compiler, facts, &build->recipe, &source, &options);
    if (saves_registers)
        awi_print(&options, " -DAW_SAVES_REGISTERS");
    if (build->status == AW_OK)
        build->status = options.failed ? awi_out_of_memory()
                                       : find_or_make(compiler, &source, options.chars, build);
    awi_text_free(&source);
    awi_text_free(&options);
    return build->status == AW_OK && build->program
               ? awi_inspect_program(facts, build->program->program)
               : (awi_findings){0};
}

void awi_compile(const awi_compiler *compiler, awi_build *build)
{
    awi_facts facts = *compiler->facts;
    awi_findings found = build_for(compiler, &facts, false, build);
    const bool saves_registers = found.group_limit;
    if (saves_registers)
        found = build_for(compiler, &facts, true, build);
    if (found.strays_in_width) {
        facts.info.backend = AW_BACKEND_PLAIN;
        found = build_for(compiler, &facts, saves_registers, build);
    }
    /* A user's program may have other kernels that can be launched. */
    if (found.group_limit && build->recipe.kind != AWI_BUILD_WITH_PARAMETER_INFO) {
        awi_drop_shared(build->program);
        build->status = awi_fail(AW_ERROR_LIMIT,
                                 "the driver launches a kernel in work-groups of at most %zu; open "
                                 "with that `max_group_size`, or set ANYWARP_MAX_GROUP_SIZE=%zu",
                                 found.group_limit, found.group_limit);
    }
    if (build->status != AW_OK)
        build->message = awi_save_message();
}
