#include "runtime/pipe.h"

#include "runtime/context.h"
#include "support/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 4, SMALLEST_SLOT = 4096, LARGEST_SLOT = 64 << 20, SHARE_BYTES = 2 << 20 };

typedef struct slot {
    cl_mem buffer;
    char *bytes;
    cl_event moved;        /* NULL if the slot is free. */
    awi_download arriving; /* With no items, for an upload. */
} slot;

struct awi_pipe {
    cl_command_queue queue;
    awi_workers *workers;
    uint64_t slot_bytes;
    slot slots[SLOTS];
    size_t next;
};

void awi_free_pipe(awi_pipe *pipe)
{
    if (!pipe)
        return;
    for (slot *s = pipe->slots; s < pipe->slots + SLOTS && s->buffer; s++) {
        if (s->bytes)
            clEnqueueUnmapMemObject(pipe->queue, s->buffer, s->bytes, 0, NULL, NULL);
        clReleaseMemObject(s->buffer);
    }
    if (pipe->queue) {
        clFinish(pipe->queue);
        clReleaseCommandQueue(pipe->queue);
    }
    awi_workers_free(pipe->workers);
    free(pipe);
}

static aw_status set_up(const awi_context *context, awi_pipe *pipe)
{
    pipe->workers = awi_workers_new(SIZE_MAX);
    if (!pipe->workers)
        return awi_out_of_memory();
    cl_int code;
    pipe->queue = clCreateCommandQueue(context->cl, context->facts.info.id, 0, &code);
    if (code != CL_SUCCESS)
        return awi_cl_status(code, "clCreateCommandQueue");
    for (slot *s = pipe->slots; s < pipe->slots + SLOTS; s++) {
        s->buffer =
            clCreateBuffer(context->cl, CL_MEM_ALLOC_HOST_PTR, pipe->slot_bytes, NULL, &code);
        if (code != CL_SUCCESS)
            return awi_cl_status(code, "clCreateBuffer");
        s->bytes = clEnqueueMapBuffer(pipe->queue, s->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      0, pipe->slot_bytes, 0, NULL, NULL, &code);
        if (code != CL_SUCCESS)
            return awi_cl_status(code, "clEnqueueMapBuffer");
    }
    return AW_OK;
}

void awi_open_pipe(awi_call *call, uint64_t bytes)
{
    awi_context *const context = call->context;
    const uint64_t slot_bytes = awi_min(awi_max(bytes, SMALLEST_SLOT), LARGEST_SLOT);
    if (!awi_ok(call) || (context->pipe && context->pipe->slot_bytes >= slot_bytes))
        return;
    awi_free_pipe(context->pipe);
    context->pipe = calloc(1, sizeof *context->pipe);
    if (context->pipe)
        context->pipe->slot_bytes = slot_bytes;
    if (!awi_check(call, context->pipe ? set_up(context, context->pipe) : awi_out_of_memory())) {
        awi_free_pipe(context->pipe);
        context->pipe = NULL;
    }
}

static void empty_share(void *data, size_t share, size_t shares)
{
    const slot *const s = data;
    const awi_download *const d = &s->arriving;
    const uint64_t first = d->count * share / shares, end = d->count * (share + 1) / shares;
    if (first < end)
        awi_store_download(awi_download_part(*d, first, end - first),
                           s->bytes + first * d->spacing);
}

/* The next slot, having finished its last transfer. */
static slot *take_slot(awi_call *call)
{
    awi_pipe *const pipe = call->context->pipe;
    slot *const s = &pipe->slots[pipe->next++ % SLOTS];
    if (!s->moved)
        return s;
    const cl_int code = clWaitForEvents(1, &s->moved);
    if (awi_ok(call) && awi_check(call, awi_cl_status(code, "clWaitForEvents")) &&
        s->arriving.count)
        awi_share_work(pipe->workers, s->arriving.count * s->arriving.spacing / SHARE_BYTES,
                       empty_share, s);
    clReleaseEvent(s->moved);
    *s = (slot){s->buffer, s->bytes};
    return s;
}

static void start(awi_call *call, cl_int code, const char *name)
{
    if (awi_check(call, awi_cl_status(code, name)))
        awi_check(call, awi_cl_status(clFlush(call->context->pipe->queue), "clFlush"));
}

/* Bytes `begin` to `begin` + `bytes` of the stretches, end to end. */
typedef struct filling {
    char *to;
    const awi_stretch *stretches;
    uint64_t begin, bytes;
} filling;

static void fill_share(void *data, size_t share, size_t shares)
{
    const filling *const f = data;
    const uint64_t end = f->bytes * (share + 1) / shares;
    uint64_t done = f->bytes * share / shares, skipped = f->begin + done;
    for (const awi_stretch *at = f->stretches; done < end; at++) {
        const uint64_t first = awi_min(skipped, at->bytes);
        const uint64_t bytes = awi_min(at->bytes - first, end - done);
        memcpy(f->to + done, at->host + first, bytes);
        if (at->copy)
            memcpy(at->copy + first, f->to + done, bytes);
        skipped -= first;
        done += bytes;
    }
}

void awi_pipe_upload(awi_call *call, cl_mem buffer, uint64_t offset, const awi_stretch *stretches,
                     size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += stretches[i].bytes;
    for (filling f = {.stretches = stretches}; awi_ok(call) && f.begin < total;
         f.begin += f.bytes) {
        const awi_pipe *const pipe = call->context->pipe;
        slot *const s = take_slot(call);
        f.to = s->bytes;
        f.bytes = awi_min(total - f.begin, pipe->slot_bytes);
        awi_share_work(pipe->workers, f.bytes / SHARE_BYTES, fill_share, &f);
        start(call,
              clEnqueueWriteBuffer(pipe->queue, buffer, CL_FALSE, offset + f.begin, f.bytes,
                                   s->bytes, 0, NULL, &s->moved),
              "clEnqueueWriteBuffer");
        call->context->statistics.streamed_bytes += f.bytes;
    }
}

void awi_pipe_download(awi_call *call, awi_download download)
{
    for (uint64_t done = 0; awi_ok(call) && done < download.count;) {
        const awi_pipe *const pipe = call->context->pipe;
        slot *const s = take_slot(call);
        const awi_download part = awi_download_part(
            download, done, (pipe->slot_bytes - download.size) / download.spacing + 1);
        const uint64_t bytes = awi_download_span(part);
        start(call,
              clEnqueueReadBuffer(pipe->queue, part.buffer, CL_FALSE, part.offset, bytes, s->bytes,
                                  0, NULL, &s->moved),
              "clEnqueueReadBuffer");
        if (s->moved)
            s->arriving = part;
        call->context->statistics.streamed_bytes += bytes;
        done += part.count;
    }
}

void awi_follow_pipe(awi_call *call)
{
    const awi_pipe *const pipe = call->context->pipe;
    cl_event latest = awi_ok(call) ? pipe->slots[(pipe->next + SLOTS - 1) % SLOTS].moved : NULL;
    if (latest)
        awi_check(call, awi_cl_status(
                            clEnqueueBarrierWithWaitList(call->context->queue, 1, &latest, NULL),
                            "clEnqueueBarrierWithWaitList"));
}

void awi_drain_pipe(awi_call *call)
{
    for (size_t i = 0; call->context->pipe && i < SLOTS; i++)
        take_slot(call);
}
