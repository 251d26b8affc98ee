/* Memory that does not hold what the program meant it to: the outputs of a call that was refused or
 * cut short, and all that later calls compute from them.
 *
 * It stays spoiled until it is overwritten or freed, or a wait reports the error. As with pending
 * errors, another thread's wait does not count for the thread that caused it. */
#ifndef AWI_RUNTIME_SPOILED_H
#define AWI_RUNTIME_SPOILED_H

#include "runtime/extent.h"
#include "support/process.h"

typedef struct awi_cause {
    aw_status status;
    const char *message;
    awi_thread thread;
    bool only_for_owner; /* Another thread's wait has reported it. */
} awi_cause;

typedef struct awi_spoiled {
    struct awi_spoiled_space *spaces;
    aw_status unlisted; /* Of an error whose outputs could not be listed: all memory is suspect. */
} awi_spoiled;

static inline bool awi_is_any_spoiled(const awi_spoiled *spoiled)
{
    return spoiled->spaces || spoiled->unlisted != AW_OK;
}

/* In all of these, `space` is a buffer that is no sub-buffer, or NULL for the host. */

/* `writer` is the name of the call that was to write the memory, and must outlive the context. */
aw_status awi_spoil(awi_spoiled *spoiled, cl_mem space, awi_extent extent, const char *writer,
                    const awi_cause *cause);

/* Why some of the memory is spoiled for this thread, or NULL. It lasts until `spoiled` changes. */
const awi_cause *awi_why_spoiled(const awi_spoiled *spoiled, cl_mem space, awi_extent extent);

/* Says that the memory was overwritten. With a `writer`, only what a call of that name spoiled is
 * mended. */
void awi_mend(awi_spoiled *spoiled, cl_mem space, awi_extent extent, const char *writer);

/* Says that this thread has waited, after which only other threads' own errors spoil memory. */
void awi_forgive(awi_spoiled *spoiled);

/* Forgets one buffer; the buffers that the program has released; and everything. */
void awi_forget_spoiled_buffer(awi_spoiled *spoiled, cl_mem space);
void awi_forget_released_buffers(awi_spoiled *spoiled);
void awi_free_spoiled(awi_spoiled *spoiled);

#endif
