/* A context's built programs and their kernel objects. */
#ifndef AWI_RUNTIME_PROGRAMS_H
#define AWI_RUNTIME_PROGRAMS_H

#include "runtime/compiler.h"

enum { AWI_PROGRAM_BUCKETS = 256 };

typedef struct awi_built awi_built;

typedef struct awi_programs {
    /* Set at opening. */
    awi_compiler compiler; /* Its directories are owned. */
    const awi_logger *log;
    aw_statistics *statistics;

    struct awi_twin *twins;
    awi_built *buckets[AWI_PROGRAM_BUCKETS];
    struct awi_kept_string *strings;
} awi_programs;

/* A generated program that a call needs, and the context has yet to build. */
typedef struct awi_request {
    struct awi_request *next;
    uint64_t key;
    const void *subject;
    aw_status (*generate)(const void *subject, awi_text *source);
    /* May add to the message of the program's error. Returns `status`. */
    aw_status (*explain)(const void *subject, aw_status status);
} awi_request;

/* The program that was built under `key`, or NULL. */
awi_built *awi_find_program(const awi_programs *programs, uint64_t key);

/* Builds a program, and keeps it under `key`. */
aw_status awi_build_recipe(awi_programs *programs, uint64_t key, awi_recipe recipe);

/* The same for a list of programs, which threads compile side by side. */
aw_status awi_build_requests(awi_programs *programs, const awi_request *requests);

cl_program awi_program_of(const awi_built *built);
const char *awi_flags_of(const awi_built *built);

/* The whole text of a program that was built with parameter information. */
const char *awi_source_of(const awi_built *built);

/* A copy that lasts as long as the programs, made once for each text; NULL if memory ran out. */
const char *awi_keep_string(awi_programs *programs, const char *chars);

/* The program's kernel object, made on first use. It belongs to the program. */
aw_status awi_get_kernel(awi_programs *programs, awi_built *built, const char *name,
                         cl_kernel *kernel);

/* Replaces such a kernel object by another for the same function: there is one for each `tag`. */
aw_status awi_get_twin(awi_programs *programs, uint64_t tag, cl_kernel *kernel);

void awi_free_programs(awi_programs *programs);

#endif
