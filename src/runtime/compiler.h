/* From source to a built cl_program: another context's, one from the disk cache, or a new one. */
#ifndef AWI_RUNTIME_COMPILER_H
#define AWI_RUNTIME_COMPILER_H

#include "device/facts.h"
#include "runtime/log.h"
#include "runtime/shared_programs.h"

/* Set at opening. */
typedef struct awi_compiler {
    cl_context cl;
    const awi_facts *facts;
    char *kernel_dir, *cache_dir, *dump_dir; /* Each may be NULL. */
    uint64_t cache_limit;
} awi_compiler;

typedef enum awi_build_kind {
    AWI_BUILD_CACHED, /* May be loaded from the disk cache. */
    AWI_BUILD_FRESH,  /* Compiled by this process. */
    /* Its kernels must answer clGetKernelArgInfo(), which only a build from source is sure to. */
    AWI_BUILD_WITH_PARAMETER_INFO
} awi_build_kind;

typedef struct awi_recipe {
    const char *name;   /* The source's file name in messages. */
    const char *source; /* The device's facts go ahead of it, as macros. */
    awi_build_kind kind;
    const char *flags; /* The user's, or NULL. */
} awi_recipe;

/* A recipe, and what came of it. */
typedef struct awi_build {
    awi_recipe recipe;
    awi_lock *drafting; /* Unless NULL, it is built by way of a draft, which holds this. */
    aw_status status;
    awi_shared_program *program; /* If the status is AW_OK; to be dropped. */
    awi_saved_message message;   /* Otherwise. */
    uint32_t compiled, loaded;   /* For the statistics. */
    awi_text notes;              /* For awi_replay_log(); to be freed. */
} awi_build;

/* Appends the whole source and options that the driver is given, for a device with `facts`. */
aw_status awi_print_recipe(const awi_compiler *compiler, const awi_facts *facts,
                           const awi_recipe *recipe, awi_text *source, awi_text *options);

/* Changes nothing of a context's, so several threads may run it at once. */
void awi_compile(const awi_compiler *compiler, awi_build *build);

#endif
