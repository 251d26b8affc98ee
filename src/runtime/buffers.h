/* Making and releasing device buffers.
 *
 * A released buffer is *retired*: the driver keeps its memory until queued work is done with it. A
 * host that runs ahead of the device could pile up any amount, so making a buffer may first wait
 * for the oldest to go. */
#ifndef AWI_RUNTIME_BUFFERS_H
#define AWI_RUNTIME_BUFFERS_H

#include <anywarp/base.h>

enum { AWI_MOST_BATCHES = 8 };

/* Retired buffers that are gone once `marker` completes. */
typedef struct awi_batch {
    cl_event marker;
    uint64_t bytes;
} awi_batch;

typedef struct awi_buffers {
    /* Set at opening. */
    cl_context cl;
    cl_device_id device;
    cl_command_queue queue;
    uint64_t max_bytes; /* Of one buffer. */

    cl_command_queue idle_queue;             /* Made with the first buffer. */
    awi_batch batches[AWI_MOST_BATCHES + 1]; /* Oldest first. */
    size_t batch_count;
    uint64_t unmarked_bytes; /* Retired since the latest marker. */
} awi_buffers;

aw_status awi_check_buffer_size(const awi_buffers *buffers, uint64_t bytes);

/* Has the driver find the buffer's memory at once, and not at its first use. Any queue may then use
 * it. */
aw_status awi_create_buffer(awi_buffers *buffers, uint64_t bytes, cl_mem *buffer);

/* A buffer for kernels to be given and not to use; NULL on error. */
aw_status awi_create_blank_buffer(cl_context cl, cl_mem *buffer);

/* Releases a buffer of `bytes`. */
void awi_retire(awi_buffers *buffers, cl_mem buffer, uint64_t bytes);

/* Waits until every retired buffer is gone. Returns whether there was any, and the wait worked. */
bool awi_await_retired(awi_buffers *buffers);

/* For when the queue has finished. */
void awi_forget_retired(awi_buffers *buffers);

void awi_close_buffers(awi_buffers *buffers);

#endif
