#include "runtime/programs.h"

#include "device/residency.h"
#include "support/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_kernel {
    struct named_kernel *next;
    cl_kernel kernel;
    char name[];
} named_kernel;

typedef struct awi_twin {
    struct awi_twin *next;
    cl_kernel original, kernel;
    uint64_t tag;
} awi_twin;

typedef struct awi_kept_string {
    struct awi_kept_string *next;
    char chars[];
} awi_kept_string;

struct awi_built {
    awi_built *next;
    uint64_t key;
    awi_shared_program *shared;
    named_kernel *kernels;
    char flags[];
};

awi_built *awi_find_program(const awi_programs *programs, uint64_t key)
{
    awi_built *built = programs->buckets[key % AWI_PROGRAM_BUCKETS];
    while (built && built->key != key)
        built = built->next;
    return built;
}

static aw_status keep(awi_programs *programs, uint64_t key, awi_build *build)
{
    programs->statistics->programs_compiled += build->compiled;
    programs->statistics->programs_loaded += build->loaded;
    awi_replay_log(&build->notes, programs->log);
    awi_text_free(&build->notes);
    if (build->status != AW_OK) {
        awi_restore_message(&build->message);
        return build->status;
    }
    const char *const flags = build->recipe.flags ? build->recipe.flags : "";
    const size_t flags_size = strlen(flags) + 1;
    awi_built *const added = malloc(sizeof *added + flags_size);
    if (!added) {
        awi_drop_shared(build->program);
        return awi_out_of_memory();
    }
    awi_built **const bucket = &programs->buckets[key % AWI_PROGRAM_BUCKETS];
    *added = (awi_built){*bucket, key, build->program};
    memcpy(added->flags, flags, flags_size);
    *bucket = added;
    return AW_OK;
}

aw_status awi_build_recipe(awi_programs *programs, uint64_t key, awi_recipe recipe)
{
    awi_build build = {.recipe = recipe};
    awi_compile(&programs->compiler, &build);
    return keep(programs, key, &build);
}

typedef struct batch {
    const awi_compiler *compiler;
    awi_lock *drafting;
    struct batch_entry {
        awi_text source;
        awi_build build;
    } entries[];
} batch;

static void compile_entry(void *data, size_t index, size_t count)
{
    (void)count;
    batch *const all = data;
    all->entries[index].build.drafting = all->drafting;
    awi_compile(all->compiler, &all->entries[index].build);
}

static aw_status generate_sources(batch *all, const awi_request *request)
{
    for (struct batch_entry *entry = all->entries; request; request = request->next, entry++) {
        const aw_status status = request->generate(request->subject, &entry->source);
        if (status != AW_OK)
            return request->explain(request->subject, status);
        entry->build.recipe = (awi_recipe){"generated", entry->source.chars, AWI_BUILD_CACHED};
    }
    return AW_OK;
}

/* Keeps every program that was built, and reports the first that was not. */
static aw_status keep_batch(awi_programs *programs, batch *all, const awi_request *request)
{
    aw_status first = AW_OK;
    awi_saved_message message = awi_save_message();
    for (struct batch_entry *entry = all->entries; request; request = request->next, entry++) {
        const aw_status status = keep(programs, request->key, &entry->build);
        if (status != AW_OK && first == AW_OK) {
            first = request->explain(request->subject, status);
            message = awi_save_message();
        }
    }
    awi_restore_message(&message);
    return first;
}

aw_status awi_build_requests(awi_programs *programs, const awi_request *requests)
{
    size_t count = 0;
    for (const awi_request *request = requests; request; request = request->next)
        count++;
    batch *const all = calloc(1, sizeof *all + count * sizeof *all->entries);
    const size_t threads = programs->compiler.facts->builds_in_turn ? 1 : count;
    awi_workers *const workers = all ? awi_workers_new(threads) : NULL;
    aw_status status = workers ? generate_sources(all, requests) : awi_out_of_memory();
    if (workers && status == AW_OK) {
        all->compiler = &programs->compiler;
        if (count > 1 && awi_has_drafts(all->compiler->facts))
            all->drafting = awi_lock_new();
        awi_share_work(workers, count, compile_entry, all);
        awi_lock_free(all->drafting);
        status = keep_batch(programs, all, requests);
    }
    awi_workers_free(workers);
    for (size_t i = 0; all && i < count; i++)
        awi_text_free(&all->entries[i].source);
    free(all);
    return status;
}

cl_program awi_program_of(const awi_built *built)
{
    return built->shared->program;
}

const char *awi_source_of(const awi_built *built)
{
    return built->shared->source;
}

const char *awi_flags_of(const awi_built *built)
{
    return built->flags;
}

const char *awi_keep_string(awi_programs *programs, const char *chars)
{
    for (const awi_kept_string *kept = programs->strings; kept; kept = kept->next)
        if (strcmp(kept->chars, chars) == 0)
            return kept->chars;
    const size_t size = strlen(chars) + 1;
    awi_kept_string *const added = malloc(sizeof *added + size);
    if (!added)
        return NULL;
    added->next = programs->strings;
    programs->strings = added;
    return memcpy(added->chars, chars, size);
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
    *kernel = added->kernel = clCreateKernel(awi_program_of(built), name, &code);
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

/* A second kernel object for the function of `original`, which is one of the context's. */
static cl_kernel duplicate(const awi_programs *programs, cl_kernel original, cl_int *code)
{
    for (size_t i = 0; i < AWI_PROGRAM_BUCKETS; i++)
        for (const awi_built *built = programs->buckets[i]; built; built = built->next)
            for (const named_kernel *known = built->kernels; known; known = known->next)
                if (known->kernel == original)
                    return clCreateKernel(awi_program_of(built), known->name, code);
    *code = CL_INVALID_KERNEL;
    return NULL;
}

aw_status awi_get_twin(awi_programs *programs, uint64_t tag, cl_kernel *kernel)
{
    awi_twin *twin = programs->twins;
    while (twin && (twin->original != *kernel || twin->tag != tag))
        twin = twin->next;
    if (!twin) {
        twin = malloc(sizeof *twin);
        if (!twin)
            return awi_out_of_memory();
        cl_int code;
        *twin = (awi_twin){programs->twins, *kernel, duplicate(programs, *kernel, &code), tag};
        if (code != CL_SUCCESS) {
            free(twin);
            return awi_cl_status(code, "clCreateKernel");
        }
        programs->twins = twin;
        programs->statistics->kernels_created++;
    }
    *kernel = twin->kernel;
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
    awi_drop_shared(built->shared);
    free(built);
}

void awi_free_programs(awi_programs *programs)
{
    while (programs->twins) {
        awi_twin *const first = programs->twins;
        programs->twins = first->next;
        clReleaseKernel(first->kernel);
        free(first);
    }
    for (size_t i = 0; i < AWI_PROGRAM_BUCKETS; i++)
        while (programs->buckets[i]) {
            awi_built *const first = programs->buckets[i];
            programs->buckets[i] = first->next;
            free_program(first);
        }
    while (programs->strings) {
        awi_kept_string *const first = programs->strings;
        programs->strings = first->next;
        free(first);
    }
    free(programs->compiler.kernel_dir);
    free(programs->compiler.cache_dir);
    free(programs->compiler.dump_dir);
}
