/* Moving pageable memory between the host and the device.
 *
 * Drivers move pinned memory several times faster than any other, so data goes through a ring of
 * pinned slots: threads fill or empty one slot while the driver moves
 * another. Pinning is slow, so a context keeps its pipe until its scratch is trimmed.
 *
 * Uploads and downloads overlap with kernels, on a queue of their own. The caller must first wait
 * for all the work in the context's queue that uses the buffer.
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

/* Makes the context's later work wait for the uploads and downloads so far. */
void awi_follow_pipe(awi_call *call);

/* Waits for every transfer, after an error too. */
void awi_drain_pipe(awi_call *call);

/* Whether one transfer of `bytes` of pageable memory should go through the pipe, which is then open
 * and suits it. The two functions after it make such a transfer, in order on the context's queue. A
 * read arrives by the end of the next awi_drain_pipe(). */
bool awi_choose_pipe(awi_call *call, uint64_t bytes);
void awi_pipe_write(awi_call *call, cl_mem buffer, uint64_t offset, awi_stretch stretch);
void awi_pipe_read(awi_call *call, awi_download download);

#endif
