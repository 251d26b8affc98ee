/* Buffers that were released, but that the driver keeps until queued work is done with them. A host
 * that runs ahead of the device could pile up any amount, so making a buffer waits for the oldest.
 */
#ifndef AWI_RUNTIME_RETIRED_H
#define AWI_RUNTIME_RETIRED_H

#include <anywarp/base.h>

enum { AWI_MOST_BATCHES = 8 };

/* Buffers that are gone once `marker` completes. */
typedef struct awi_batch {
    cl_event marker;
    uint64_t bytes;
} awi_batch;

typedef struct awi_retired {
    awi_batch batches[AWI_MOST_BATCHES + 1]; /* Oldest first. */
    size_t count;
    uint64_t unmarked_bytes;
} awi_retired;

/* Releases a buffer of `bytes`. */
void awi_retire(awi_retired *retired, cl_mem buffer, uint64_t bytes);

/* Waits until the retired memory is within its bound, or is the latest batch alone. */
aw_status awi_bound_retired(awi_retired *retired, cl_command_queue queue);

/* Waits until all of it is gone. Returns whether there was any, and it went. */
bool awi_await_retired(awi_retired *retired, cl_command_queue queue);

/* For when the queue has finished, or the context closes. */
void awi_forget_retired(awi_retired *retired);

#endif
