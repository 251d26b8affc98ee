#include "runtime/pipe.h"

#include "runtime/context.h"
#include "support/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 4, SMALLEST_SLOT = 4096, LARGEST_SLOT = 64 << 20 };

/* What one thread copies at a time. */
enum { SHARE_BYTES = 256 << 10 };

/* For transfers on the context's queue. Even the shortest is piped: on an H100, the driver's own
 * read of four bytes takes 40 us longer. */
enum { SHORTEST_SHARED = 1 << 20, SHORTEST_SHARED_PART = 4 << 20, LONGEST_SHARED_PART = 16 << 20 };

typedef struct slot {
    awi_pinned memory;
    cl_event moved;        /* NULL if the slot is free. */
    awi_download arriving; /* With no items, for an upload. */
} slot;

struct awi_pipe {
    cl_command_queue queue;
    awi_workers *workers;
    uint64_t slot_bytes;
    slot slots[SLOTS];
    size_t next;
    size_t latest; /* The slot of the latest transfer on `queue`. */
};

void awi_free_pipe(awi_pipe *pipe)
{
    if (!pipe)
        return;
    for (const slot *s = pipe->slots; s < pipe->slots + SLOTS; s++)
        awi_unpin(pipe->queue, &s->memory);
    if (pipe->queue) {
        clFinish(pipe->queue);
        clReleaseCommandQueue(pipe->queue);
    }
    awi_workers_free(pipe->workers);
    free(pipe);
}

static aw_status set_up(const awi_context *context, awi_pipe *pipe)
{
    pipe->workers = awi_workers_new(awi_divide_up(pipe->slot_bytes, SHARE_BYTES));
    if (!pipe->workers)
        return awi_out_of_memory();
    cl_int code;
    pipe->queue = clCreateCommandQueue(context->cl, context->facts.info.id, 0, &code);
    aw_status status = awi_cl_status(code, "clCreateCommandQueue");
    for (slot *s = pipe->slots; s < pipe->slots + SLOTS && status == AW_OK; s++)
        status = awi_pin(context->cl, pipe->queue, pipe->slot_bytes, &s->memory);
    return status;
}

void awi_open_pipe(awi_call *call, uint64_t bytes)
{
    awi_context *const context = call->context;
    const uint64_t slot_bytes = awi_min(awi_max(bytes, SMALLEST_SLOT), LARGEST_SLOT);
    if (!awi_ok(call) || (context->pipe && context->pipe->slot_bytes >= slot_bytes))
        return;
    awi_drain_pipe(call);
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
                           s->memory.bytes + first * d->spacing);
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
    *s = (slot){s->memory};
    return s;
}

/* The queue that a transfer takes, and the most bytes that it puts in a slot. */
typedef struct route {
    cl_command_queue queue;
    uint64_t part_bytes;
} route;

static void start(awi_call *call, route way, const slot *s, cl_int code, const char *name)
{
    awi_pipe *const pipe = call->context->pipe;
    if (way.queue == pipe->queue)
        pipe->latest = (size_t)(s - pipe->slots);
    if (awi_check(call, awi_cl_status(code, name)))
        awi_check(call, awi_cl_status(clFlush(way.queue), "clFlush"));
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

static void upload(awi_call *call, cl_mem buffer, uint64_t offset, const awi_stretch *stretches,
                   uint64_t total, route way)
{
    for (filling f = {.stretches = stretches}; awi_ok(call) && f.begin < total;
         f.begin += f.bytes) {
        const awi_pipe *const pipe = call->context->pipe;
        slot *const s = take_slot(call);
        f.to = s->memory.bytes;
        f.bytes = awi_min(total - f.begin, way.part_bytes);
        awi_share_work(pipe->workers, f.bytes / SHARE_BYTES, fill_share, &f);
        start(call, way, s,
              clEnqueueWriteBuffer(way.queue, buffer, CL_FALSE, offset + f.begin, f.bytes,
                                   s->memory.bytes, 0, NULL, &s->moved),
              "clEnqueueWriteBuffer");
    }
}

static void fetch(awi_call *call, awi_download download, route way)
{
    for (uint64_t done = 0; awi_ok(call) && done < download.count;) {
        slot *const s = take_slot(call);
        const awi_download part = awi_download_part(
            download, done, (way.part_bytes - download.size) / download.spacing + 1);
        const uint64_t bytes = awi_download_span(part);
        start(call, way, s,
              clEnqueueReadBuffer(way.queue, part.buffer, CL_FALSE, part.offset, bytes,
                                  s->memory.bytes, 0, NULL, &s->moved),
              "clEnqueueReadBuffer");
        if (s->moved)
            s->arriving = part;
        done += part.count;
    }
}

static route own_route(awi_call *call)
{
    const awi_pipe *const pipe = call->context->pipe;
    call->streams = true;
    return (route){pipe->queue, pipe->slot_bytes};
}

void awi_pipe_upload(awi_call *call, cl_mem buffer, uint64_t offset, const awi_stretch *stretches,
                     size_t count)
{
    if (!awi_ok(call))
        return;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += stretches[i].bytes;
    upload(call, buffer, offset, stretches, total, own_route(call));
    call->context->statistics.streamed_bytes += total;
}

void awi_pipe_download(awi_call *call, awi_download download)
{
    if (!awi_ok(call) || !download.count)
        return;
    fetch(call, download, own_route(call));
    call->context->statistics.streamed_bytes += awi_download_span(download);
}

void awi_follow_pipe(awi_call *call)
{
    const awi_pipe *const pipe = call->context->pipe;
    cl_event latest = awi_ok(call) ? pipe->slots[pipe->latest].moved : NULL;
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

/* Waking threads takes as long as one takes to copy a few shares. So a short transfer goes in parts
 * that need none, and a long one in parts that keep many busy. */
static route ordered_route(const awi_call *call, uint64_t bytes)
{
    const uint64_t shared_part = awi_min(
        awi_max(awi_floor_power_of_two(bytes / SLOTS), SHORTEST_SHARED_PART), LONGEST_SHARED_PART);
    return (route){call->context->queue, bytes < SHORTEST_SHARED ? SHARE_BYTES : shared_part};
}

bool awi_choose_pipe(awi_call *call, uint64_t bytes)
{
    /* In a call that streams, waiting for one transfer would wait for all that are under way. */
    if (!awi_ok(call) || call->streams || call->mode == AWI_DRY_RUN ||
        call->context->facts.info.device_class != AW_DEVICE_DISCRETE_GPU)
        return false;
    /* A wait must reach the driver to learn that the device is lost, so it opens no pipe. */
    if (call->began && !call->context->pipe)
        return false;
    awi_open_pipe(call, ordered_route(call, bytes).part_bytes);
    return true;
}

void awi_pipe_write(awi_call *call, cl_mem buffer, uint64_t offset, awi_stretch stretch)
{
    upload(call, buffer, offset, &stretch, stretch.bytes, ordered_route(call, stretch.bytes));
}

void awi_pipe_read(awi_call *call, awi_download download)
{
    fetch(call, download, ordered_route(call, awi_download_span(download)));
}
