/* Host memory that the driver can transfer directly: buffers that it allocates, and that stay
 * mapped for as long as they last. */
#ifndef AWI_RUNTIME_PINNED_H
#define AWI_RUNTIME_PINNED_H

#include <anywarp/base.h>

typedef struct awi_pinned {
    struct awi_pinned *next; /* In its context's list, if aw_alloc_host() gave it out. */
    cl_mem buffer;
    char *bytes; /* NULL if there is no memory. */
    uint64_t size;
} awi_pinned;

/* Waits for `queue`. */
aw_status awi_pin(cl_context cl, cl_command_queue queue, uint64_t size, awi_pinned *pinned);

/* The memory goes after the work so far in `queue`. */
void awi_unpin(cl_command_queue queue, const awi_pinned *pinned);

/* Whether `address` lies in any memory of the list. */
bool awi_is_pinned(const awi_pinned *list, const void *address);

/* Takes an entry off its list, unpins it and frees it. */
void awi_free_pinned(cl_command_queue queue, awi_pinned **link);

#endif
