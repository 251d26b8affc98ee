/* A context's built programs and their kernel objects. */
#ifndef AWI_RUNTIME_PROGRAMS_H
#define AWI_RUNTIME_PROGRAMS_H

#include "support/text.h"

enum { AWI_PROGRAM_BUCKETS = 256 };

typedef struct awi_built awi_built;

typedef struct awi_programs {
    awi_built *buckets[AWI_PROGRAM_BUCKETS];
} awi_programs;

/* The program that was built under `key`, or NULL. */
awi_built *awi_find_program(const aw_context *context, uint64_t key);

/* Builds `source` after the device's facts, or loads it from the disk cache, and keeps it under
 * `key`. `name` is the source's file name in messages. */
aw_status awi_build_program(aw_context *context, uint64_t key, const char *name, const char *source,
                            awi_built **built);

/* The same, but never from the disk cache. */
aw_status awi_build_fresh_program(aw_context *context, uint64_t key, const char *name,
                                  const char *source, awi_built **built);

/* The same, for a user's program, whose kernels must answer clGetKernelArgInfo(). */
aw_status awi_build_user_program(aw_context *context, uint64_t key, const char *name,
                                 const char *source, awi_built **built);

/* The program's kernel object, made on first use. It belongs to the program. */
aw_status awi_get_kernel(aw_context *context, awi_built *built, const char *name,
                         cl_kernel *kernel);

void awi_free_programs(awi_programs *programs);

#endif
