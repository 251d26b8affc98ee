/* Moving much data between the host and the device, beside the context's own queue.
 *
 * Drivers move pinned memory several times faster than any other, so data goes through a ring of
 * pinned slots on a queue of its own: threads fill or empty one slot while the driver moves
 * another. Pinning is slow, so a context keeps its pipe until its scratch is trimmed.
 *
 * A transfer does not wait for the context's queue. The caller must first wait for all the work
 * there that uses the buffer, including the migration that awi_create_buffer() queues.
 */
#ifndef AWI_RUNTIME_PIPE_H
#define AWI_RUNTIME_PIPE_H

#include "runtime/call.h"
#include "runtime/download.h"

typedef struct awi_pipe awi_pipe;

typedef struct awi_stretch {
    const char *host;
    uint64_t bytes;
    char *copy; /* Unless NULL, gets exactly the bytes that are uploaded. */
} awi_stretch;

/* Makes sure of a pipe that suits transfers of `bytes`. */
void awi_open_pipe(awi_call *call, uint64_t bytes);

/* NULL is allowed. */
void awi_free_pipe(awi_pipe *pipe);

/* Puts the stretches end to end in `buffer`, from `offset`. It has read them when it returns. */
void awi_pipe_upload(awi_call *call, cl_mem buffer, uint64_t offset, const awi_stretch *stretches,
                     size_t count);

/* The items arrive by the end of the next awi_drain_pipe(). */
void awi_pipe_download(awi_call *call, awi_download download);

/* Makes the context's later work wait for the transfers so far. */
void awi_follow_pipe(awi_call *call);

/* Waits for every transfer, after an error too. */
void awi_drain_pipe(awi_call *call);

#endif
