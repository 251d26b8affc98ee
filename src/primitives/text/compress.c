#include "primitives/engine/each.h"
#include "primitives/engine/in_place.h"
#include "primitives/text/bytes.h"
#include "primitives/text/format.h"
#include "primitives/text/stages.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <string.h>

typedef struct operands {
    const awi_range *in, *out, *size;
    bool is_in_place;
    awi_stream_method method; /* Of a compression. */
} operands;

/* `size` must be able to hold `largest`. */
static operands take_outputs(awi_call *call, const awi_range *in, const aw_view *out,
                             const aw_view *size, uint64_t largest)
{
    operands taken = {.in = in, .out = awi_text_output(call, "out", out)};
    taken.size = awi_count_output(call, "size", size, largest);
    awi_allow_overlap(call, in, taken.out);
    taken.is_in_place = awi_overwrites_input(call, taken.out);
    if (!taken.is_in_place)
        awi_fills_counted(call, taken.out, taken.size);
    return taken;
}

static void plan_delivery(awi_call *call, const awi_range *result, operands to)
{
    const awi_each each = awi_each_program(call, "device/text/deliver.cl");
    awi_range_slot(each.program, "out", to.out);
    awi_range_slot(each.program, "size", to.size);
    awi_truncation_slot(each.program, "truncated", to.out, result->capacity);
    AWI_LAUNCH_EACH(each, "deliver", result->capacity, awi_arg_u64(result->capacity),
                    awi_arg_scratch(result), awi_arg_u32(to.is_in_place));
}

/* Writes the start of `scratch` with what `bytes` holds now. */
static void plan_upload(awi_call *call, const void *bytes, size_t size, const awi_range *scratch)
{
    void *const kept = awi_host_memory(call, size);
    if (kept)
        awi_plan_write(call, scratch->memory->buffer, 0, size, memcpy(kept, bytes, size));
}

static const awi_range *plan_compression(awi_call *call, const awi_range *text,
                                         awi_stream_method method)
{
    const uint64_t length = text->capacity;
    awi_stream_header header = awi_blank_header();
    header.method = (uint16_t)method;
    header.length = length;
    header.checksum = awi_checksum(call, text);
    if (method == AWI_ALL_STAGES) {
        const awi_range *const transform = awi_text_scratch(call, length);
        header.primary = awi_plan_burrows_wheeler(call, text, transform);
        awi_plan_move_to_front(call, transform, text, false);
    }
    const awi_range *const stream = awi_text_scratch(call, aw_compress_bound(length));
    header.size = awi_plan_huffman_write(call, text, stream);

    plan_upload(call, &header, sizeof header, stream);
    return awi_slice(call, stream, 0, header.size);
}

static void plan_compress(awi_call *call, const void *job)
{
    const operands *const of = job;
    plan_delivery(call, plan_compression(call, awi_plan_text_stash(call, of->in), of->method), *of);
}

aw_status aw_compress(aw_context *context, aw_view in, aw_view out, aw_view size,
                      const aw_compress_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_compress_options *const own = AWI_OPTIONS(&call, options);
    const awi_range *const text = awi_text_input(&call, "in", &in, AW_MAX_TEXT_LENGTH);
    operands taken = take_outputs(&call, text, &out, &size, aw_compress_bound(text->capacity));
    taken.method = own->huffman_only ? AWI_HUFFMAN_ONLY : AWI_ALL_STAGES;
    if (awi_accept(&call))
        awi_plan_stages(&call, plan_compress, &taken);
    return awi_finish(&call);
}

/* A rehearsal has no faults of its own, and would end at the wait. */
static void stop_if_damaged(awi_call *call)
{
    if (call->mode == AWI_FOR_REAL)
        awi_collect_fault(call);
}

/* Fails the call unless the text is the one that was compressed. */
static const awi_range *plan_decompression(awi_call *call, const awi_range *stream,
                                           awi_stream_header header)
{
    const awi_range *const text = awi_text_scratch(call, header.length);
    awi_plan_huffman_read(call, stream, text);
    if (header.method == AWI_ALL_STAGES) {
        stop_if_damaged(call); /* A damaged stream may have left bytes unset. */
        const uint32_t broken = awi_fault(call, AW_ERROR_DATA, "in",
                                          "is damaged: it holds no Burrows-Wheeler transform");
        awi_plan_move_to_front(call, text, text, true);
        const awi_range *const primary = awi_scratch(call, AW_U64, 1);
        plan_upload(call, &(uint64_t){header.primary}, sizeof(uint64_t), primary);
        awi_plan_undo_burrows_wheeler(call, text, primary, text, broken, broken);
    }
    stop_if_damaged(call);
    if (awi_checksum(call, text) != header.checksum)
        awi_refuse(call, AW_ERROR_DATA, "in: is damaged: its text does not match its checksum");
    return text;
}

static void plan_decompress(awi_call *call, const void *job)
{
    const operands *const of = job;
    const awi_range *const stream = awi_plan_text_stash(call, of->in);
    /* A rehearsal has no header to read, so it takes the longest text that fits. */
    awi_stream_header header = {.method = AWI_ALL_STAGES,
                                .length = awi_min(of->out->capacity, AW_MAX_TEXT_LENGTH)};
    if (call->mode == AWI_FOR_REAL) {
        header = awi_read_header(call, stream, stream->capacity);
        awi_require_integers(call, awi_unconverted(of->size), header.length);
    }
    plan_delivery(call, plan_decompression(call, stream, header), *of);
}

aw_status aw_decompress(aw_context *context, aw_view in, aw_view out, aw_view size,
                        const aw_text_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    awi_text_options(&call, options);
    const operands taken =
        take_outputs(&call, awi_text_input(&call, "in", &in, UINT64_MAX), &out, &size, 0);
    if (awi_accept(&call))
        awi_plan_stages(&call, plan_decompress, &taken);
    return awi_finish(&call);
}

aw_status aw_decompressed_length(aw_context *context, aw_view in, uint64_t *length)
{
    awi_call call = awi_call_open(context, __func__);
    awi_stream_header header = awi_blank_header();
    const awi_range *const stream = awi_text_input(&call, "in", &in, UINT64_MAX);
    if (!length)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "length: is NULL");
    if (awi_accept(&call)) {
        const uint64_t size = awi_read_length(&call, stream);
        const awi_range *const start = awi_slice(&call, stream, 0, awi_min(size, sizeof header));
        header = awi_read_header(&call, awi_plan_text_stash(&call, start), size);
    }
    if (length)
        *length = header.length;
    return awi_finish(&call);
}
