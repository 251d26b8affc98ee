/* A context's built programs and their kernel objects. */
#ifndef AWI_RUNTIME_PROGRAMS_H
#define AWI_RUNTIME_PROGRAMS_H

#include "device/facts.h"
#include "runtime/log.h"

enum { AWI_PROGRAM_BUCKETS = 256 };

typedef struct awi_built awi_built;

typedef struct awi_programs {
    /* Set at opening. */
    cl_context cl;
    const awi_facts *facts;
    const awi_logger *log;
    aw_statistics *statistics;
    char *kernel_dir, *cache_dir, *dump_dir; /* Owned; each may be NULL. */
    uint64_t cache_limit;

    awi_built *buckets[AWI_PROGRAM_BUCKETS];
} awi_programs;

typedef enum awi_build_kind {
    AWI_BUILD_CACHED, /* May be loaded from the disk cache. */
    AWI_BUILD_FRESH,  /* Always compiled. */
    /* Its kernels must answer clGetKernelArgInfo(), which only a build from source is sure to. */
    AWI_BUILD_WITH_PARAMETER_INFO
} awi_build_kind;

/* The program that was built under `key`, or NULL. */
awi_built *awi_find_program(const awi_programs *programs, uint64_t key);

/* Builds `source`, with the device's facts as macros ahead of it, and keeps it under `key`. `name`
 * is the source's file name in messages. */
aw_status awi_build_program(awi_programs *programs, uint64_t key, const char *name,
                            const char *source, awi_build_kind kind, awi_built **built);

/* The program's kernel object, made on first use. It belongs to the program. */
aw_status awi_get_kernel(awi_programs *programs, awi_built *built, const char *name,
                         cl_kernel *kernel);

void awi_free_programs(awi_programs *programs);

#endif
