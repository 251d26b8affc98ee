/* The cl_programs of the whole process, so that contexts on one cl_context build each only once.
 * They share no kernel objects, whose arguments only one thread may set at a time. */
#ifndef AWI_RUNTIME_SHARED_PROGRAMS_H
#define AWI_RUNTIME_SHARED_PROGRAMS_H

#include "support/os.h"

#include <anywarp/base.h>

typedef struct awi_shared_program {
    struct awi_shared_program *next;
    size_t users; /* The process's lock guards these two. */

    cl_context cl;
    cl_device_id device;
    uint64_t key; /* Of its whole source and options. */

    awi_lock *making;   /* Held while `program` is tested or built, so that other users wait. */
    cl_program program; /* NULL until a user has built it; then it never changes. */
    /* Of a user's program. One that was mended is made from a binary, so the driver has none. */
    char *source;
} awi_shared_program;

/* Finds or adds an entry, and counts a user, who must keep `cl` alive. NULL if memory ran out. */
awi_shared_program *awi_take_shared(cl_context cl, cl_device_id device, uint64_t key);

/* The last user releases the program. */
void awi_drop_shared(awi_shared_program *shared);

#endif
