#include "stream/pieces.h"

#include "expr/copy.h"
#include "expr/effects.h"
#include "runtime/context.h"
#include "runtime/faults.h"
#include "runtime/steps.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SHORTEST_PIECE = 256,
    /* Longer pieces are no faster, and lengthen the first upload and last download, which overlap
     * with no kernel. */
    USUAL_WINDOW_BYTES = 256 << 20,
    /* A quarter of the scratch limit is left for kernels' tables and the pool's rounding. */
    SPARE_SHARE = 4
};

typedef struct awi_leaf {
    struct awi_leaf *next;
    awi_memory *memory;
    char *host;
    uint64_t spacing;
    cl_mem windows[2];
    char *before[2]; /* What each window held, for kernels that write only some of it. */
    const awi_range *stands_for; /* If it is a stand-in (see effects.h), the range that fills it. */
} awi_leaf;

typedef struct awi_transfer {
    struct awi_transfer *next;
    awi_download items;
    char *before; /* For the upload to fill; or NULL. */
    bool uploads, downloads;
} awi_transfer;

static bool goes_in_order(const awi_footprint *footprint)
{
    return footprint->leaf->memory->host && !footprint->scattered && !footprint->one_item &&
           !footprint->route;
}

static bool fits_at_once(const awi_call *call, awi_stream_needs needs)
{
    const uint64_t largest = awi_facts_of(call)->info.max_buffer_bytes;
    uint64_t bytes = 0;
    for (const awi_operand *operand = call->operands; operand; operand = operand->next) {
        const awi_range *const source = operand->stands_for;
        const uint64_t stand_in_bytes = source ? source->capacity * awi_size_of(source->type) : 0;
        if (stand_in_bytes > largest)
            return false;
        bytes += stand_in_bytes;
        for (const awi_footprint *at = operand->footprints; at; at = at->next) {
            if (!goes_in_order(at) || at->count < SHORTEST_PIECE)
                continue;
            if (awi_footprint_span(at) > largest)
                return false;
            bytes += awi_footprint_span(at);
        }
    }
    const uint64_t room = bytes ? awi_scratch_room(call) : 0;
    return !bytes ||
           bytes + needs.whole_work * needs.ranges[0]->capacity <= room - room / SPARE_SHARE;
}

static awi_leaf *leaf_of(const awi_stream *stream, const awi_memory *memory)
{
    awi_leaf *leaf = stream->leaves;
    while (leaf && leaf->memory != memory)
        leaf = leaf->next;
    return leaf;
}

/* Clears `memory->host`, so that awi_accept() does not upload the whole array. */
static awi_leaf *add_leaf(awi_stream *stream, awi_memory *memory, uint64_t spacing)
{
    awi_leaf *const leaf = awi_host_memory(stream->call, sizeof *leaf);
    if (leaf) {
        *leaf = (awi_leaf){stream->leaves, memory, memory->host, spacing};
        memory->host = NULL;
        stream->leaves = leaf;
    }
    return leaf;
}

static void add_leaves(awi_stream *stream, const awi_range *range)
{
    for (const awi_footprint *at = awi_range_footprints(stream->call, range, false, false); at;
         at = at->next) {
        const awi_range *const source = awi_claim_stand_in(stream->call, at);
        awi_leaf *const leaf = source || goes_in_order(at)
                                   ? add_leaf(stream, at->leaf->memory, (uint64_t)llabs(at->step))
                                   : NULL;
        if (leaf && source) {
            leaf->stands_for = source;
            add_leaves(stream, source);
        }
    }
}

static void give_windows(const awi_stream *stream, awi_leaf *leaf)
{
    for (size_t side = 0; leaf && side < AWI_COUNT_OF(leaf->windows); side++)
        leaf->windows[side] = awi_device_memory(stream->call, stream->piece * leaf->spacing);
}

static void choose_piece(awi_stream *stream, awi_stream_needs needs)
{
    awi_call *const call = stream->call;
    uint64_t each = needs.piece_work, widest = 1;
    for (const awi_leaf *leaf = stream->leaves; leaf; leaf = leaf->next) {
        each += AWI_COUNT_OF(leaf->windows) * leaf->spacing;
        widest = awi_max(widest, leaf->spacing);
    }
    const uint64_t room = awi_scratch_room(call),
                   largest = awi_facts_of(call)->info.max_buffer_bytes;
    const uint64_t window =
        needs.wants_long_pieces ? largest : awi_min(largest, USUAL_WINDOW_BYTES);
    const uint64_t fitting = awi_min((room - room / SPARE_SHARE) / awi_max(each, 1),
                                     window / awi_max(widest, needs.piece_work / 2));
    stream->piece = awi_floor_power_of_two(awi_min(fitting, INT32_MAX));
    if (fitting < SHORTEST_PIECE)
        awi_refuse(call, AW_ERROR_NO_MEMORY,
                   "needs %" PRIu64
                   " bytes of scratch memory even in pieces, and the limit leaves %" PRIu64,
                   2 * each * SHORTEST_PIECE, room);
    for (awi_leaf *leaf = stream->leaves; leaf; leaf = leaf->next)
        give_windows(stream, leaf);
    if (call->mode == AWI_FOR_REAL)
        awi_open_pipe(call, stream->piece * widest);
}

bool awi_stream_open(awi_stream *stream, awi_call *call, awi_stream_needs needs)
{
    if (!awi_ok(call) || !needs.ranges[0]->capacity || fits_at_once(call, needs))
        return false;
    for (size_t i = 0; i < AWI_COUNT_OF(needs.ranges); i++)
        if (needs.ranges[i] && needs.ranges[i]->dynamic)
            return false;
    *stream = (awi_stream){.call = call};
    for (size_t i = 0; i < AWI_COUNT_OF(needs.ranges); i++)
        if (needs.ranges[i])
            add_leaves(stream, needs.ranges[i]);
    if (!stream->leaves)
        return false;
    awi_accept(call);
    choose_piece(stream, needs);
    return true;
}

const awi_range *awi_stream_host(awi_stream *stream, aw_type type, void *items, uint64_t count)
{
    awi_memory *const memory = awi_host_memory(stream->call, sizeof *memory);
    if (memory) {
        *memory = (awi_memory){.host = items, .origin = (uintptr_t)items};
        give_windows(stream, add_leaf(stream, memory, awi_size_of(type)));
    }
    return awi_keep_range(stream->call, (awi_range){.kind = AWI_MEMORY,
                                                    .type = type,
                                                    .capacity = count,
                                                    .readable = true,
                                                    .writable = true,
                                                    .step = awi_size_of(type),
                                                    .memory = memory});
}

static cl_event mark_queue(awi_call *call)
{
    cl_command_queue queue = call->context->queue;
    cl_event marker = NULL;
    if (awi_run(call) &&
        awi_check(call, awi_cl_status(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker),
                                      "clEnqueueMarkerWithWaitList")))
        awi_check(call, awi_cl_status(clFlush(queue), "clFlush"));
    return marker;
}

static void await(awi_call *call, cl_event marker)
{
    if (!marker)
        return;
    const cl_int code = clWaitForEvents(1, &marker);
    if (awi_ok(call))
        awi_check(call, awi_cl_status(code, "clWaitForEvents"));
    clReleaseEvent(marker);
}

void awi_stream_start(awi_stream *stream)
{
    awi_call *const call = stream->call;
    stream->mark = awi_scratch_mark(call);
    /* Earlier work may still be using the scratch taken so far, or the driver allocating it. */
    if (awi_ok(call) && call->mode == AWI_FOR_REAL)
        awi_check(call, awi_cl_status(clFinish(call->context->queue), "clFinish"));
}

bool awi_next_piece(const awi_stream *stream, uint64_t length, awi_piece *piece)
{
    piece->first += piece->count;
    piece->count = awi_min(length - piece->first, stream->piece);
    return piece->count && awi_ok(stream->call);
}

static char *room_for_before(const awi_stream *stream, awi_leaf *leaf)
{
    char **const before = &leaf->before[stream->round % 2];
    if (!*before && stream->call->mode == AWI_FOR_REAL)
        *before = awi_host_memory(stream->call, stream->piece * leaf->spacing);
    return *before;
}

static void fill_stand_in(awi_stream *stream, const awi_leaf *leaf, const awi_footprint *reached)
{
    awi_range window = *reached->leaf;
    window.start = reached->start;
    window.capacity = reached->count;
    window.memory->space = window.memory->buffer;
    const awi_piece piece = {reached->start / leaf->spacing, reached->count};
    awi_plan_copy(stream->call, awi_piece_of(stream, leaf->stands_for, piece, AWI_READS),
                  awi_keep_range(stream->call, window));
}

const awi_range *awi_piece_of(awi_stream *stream, const awi_range *range, awi_piece piece,
                              awi_access access)
{
    awi_call *const call = stream->call;
    if (!range)
        return NULL;
    const awi_range *const slice = awi_window(call, range, piece.first, 1, piece.count);
    for (const awi_footprint *at = awi_range_footprints(call, slice, access != AWI_READS, false);
         at; at = at->next) {
        awi_leaf *const leaf = leaf_of(stream, at->leaf->memory);
        awi_transfer *const transfer = leaf ? awi_host_memory(call, sizeof *transfer) : NULL;
        if (!transfer)
            continue;
        const uint64_t begin = awi_footprint_begin(at);
        cl_mem window = leaf->windows[stream->round % 2];
        bool is_new = true;
        for (const awi_transfer *other = stream->planned; other; other = other->next)
            is_new &= other->items.buffer != window;
        leaf->memory->buffer = window;
        leaf->memory->shift = -(int64_t)begin;
        if (leaf->stands_for && is_new)
            fill_stand_in(stream, leaf, at);
        const bool writes_some = at->written && access == AWI_WRITES_SOME;
        char *const before = writes_some ? room_for_before(stream, leaf) : NULL;
        *transfer = (awi_transfer){stream->planned,
                                   {window, 0, leaf->host ? leaf->host + begin : NULL, at->count,
                                    awi_size_of(at->leaf->type), leaf->spacing, before},
                                   .before = before,
                                   .uploads = leaf->host && (!at->written || writes_some),
                                   .downloads = at->written};
        stream->planned = is_new ? transfer : stream->planned;
    }
    return slice;
}

static void download(awi_stream *stream)
{
    await(stream->call, stream->ran);
    bool has_downloads = false;
    for (const awi_transfer *at = stream->running; at; at = at->next) {
        has_downloads |= at->downloads;
        if (at->downloads)
            awi_pipe_download(stream->call, at->items);
    }
    if (has_downloads)
        awi_drain_pipe(stream->call);
}

void awi_stream_end_round(awi_stream *stream)
{
    awi_call *const call = stream->call;
    /* A rehearsal ends here. */
    if (call->mode != AWI_FOR_REAL)
        awi_run(call);
    for (const awi_transfer *at = stream->planned; at; at = at->next) {
        const awi_stretch stretch = {at->items.host, awi_download_span(at->items), at->before};
        if (at->uploads)
            awi_pipe_upload(call, at->items.buffer, 0, &stretch, 1);
    }
    awi_follow_pipe(call);
    awi_scratch_release(call, stream->mark);
    cl_event running = mark_queue(call);
    download(stream);
    stream->ran = running;
    stream->running = stream->planned;
    stream->planned = NULL;
    stream->round++;
}

void awi_stream_close(awi_stream *stream)
{
    awi_stream_end_round(stream);
    download(stream);
    awi_drain_pipe(stream->call);
    if (!stream->call->regions)
        awi_collect_fault(stream->call);
}
