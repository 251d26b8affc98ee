#include "expr/staging.h"

#include "runtime/download.h"
#include "runtime/steps.h"
#include "support/numbers.h"

#include <stdlib.h>

/* Kernels read aligned memory 16 bytes at a time. */
enum { PACKET_ALIGNMENT = 16, BOUNCE_BYTES = 2 << 20 };

/* A footprint of an output, on its way back. */
typedef struct output {
    struct output *next;
    awi_download items;
    const awi_operand *operand;
    bool runs_backwards;         /* So its first items are the download's last. */
    const awi_range *count_copy; /* Scratch to read `filled_count` through; or NULL. */
} output;

/* A stretch of host memory with one buffer. Views that overlap on the host share a region, so
 * they overlap on the device in the same way. */
typedef struct awi_region {
    struct awi_region *next;
    uint64_t begin, end;
    const awi_footprint *strictest; /* The one that needs the widest alignment. */
    cl_mem buffer;
    uint64_t padding; /* The offset of `begin` in the buffer. */
    output *outputs;
} region;

static bool is_host(const awi_footprint *footprint)
{
    return footprint->leaf->memory->host != NULL;
}

static uint64_t host_begin(const awi_footprint *footprint)
{
    return footprint->leaf->memory->origin + awi_footprint_begin(footprint);
}

static uint32_t alignment(const awi_footprint *footprint)
{
    return awi_alignment_of(footprint->leaf->type);
}

static void add_to_regions(awi_call *call, const awi_footprint *footprint)
{
    region *const added = awi_host_memory(call, sizeof *added);
    if (!added)
        return;
    const uint64_t begin = host_begin(footprint);
    *added = (region){
        .begin = begin, .end = begin + awi_footprint_span(footprint), .strictest = footprint};
    for (region **link = &call->regions; *link;) {
        const region *const other = *link;
        if (other->begin >= added->end || added->begin >= other->end) {
            link = &(*link)->next;
            continue;
        }
        added->begin = awi_min(added->begin, other->begin);
        added->end = awi_max(added->end, other->end);
        if (alignment(other->strictest) > alignment(added->strictest))
            added->strictest = other->strictest;
        *link = other->next;
    }
    added->next = call->regions;
    call->regions = added;
}

static void allocate(awi_call *call, region *place)
{
    const uint64_t lead = host_begin(place->strictest) - place->begin;
    place->padding =
        awi_round_up(lead, awi_max(PACKET_ALIGNMENT, alignment(place->strictest))) - lead;
    place->buffer = awi_device_memory(call, place->padding + place->end - place->begin);
}

static region *region_of(const awi_call *call, const awi_footprint *footprint)
{
    region *place = call->regions;
    while (host_begin(footprint) < place->begin || host_begin(footprint) >= place->end)
        place = place->next;
    return place;
}

static void place_and_upload(awi_call *call, const awi_operand *operand,
                             const awi_footprint *footprint)
{
    const region *const place = region_of(call, footprint);
    awi_memory *const memory = footprint->leaf->memory;
    memory->buffer = place->buffer;
    memory->shift = (int64_t)(memory->origin - place->begin + place->padding);

    const uint64_t begin = awi_footprint_begin(footprint);
    const uint64_t offset = (uint64_t)memory->shift + begin;
    if (offset % alignment(footprint))
        awi_refuse(call, AW_ERROR_OVERLAP, "%s: is misaligned with host memory that it overlaps",
                   operand->label);
    if (!operand->is_filled)
        awi_plan_write(call, memory->buffer, offset, awi_footprint_span(footprint),
                       memory->host + begin);
}

/* Plans to save an output's contents before the kernels run, so that only what they change is
 * stored. They are read back from the device, since another thread may be writing the host's. */
static const char *plan_to_remember(awi_call *call, awi_download items)
{
    if (call->mode != AWI_FOR_REAL)
        return NULL;
    char *const before = awi_host_memory(call, awi_download_span(items));
    awi_plan_read(call, items.buffer, items.offset, awi_download_span(items), before);
    return before;
}

static void add_output(awi_call *call, const awi_operand *operand, const awi_footprint *footprint)
{
    output *const added = awi_host_memory(call, sizeof *added);
    if (!added)
        return;
    region *const place = region_of(call, footprint);
    const awi_memory *const memory = footprint->leaf->memory;
    const uint64_t begin = awi_footprint_begin(footprint);
    const uint64_t size = awi_size_of(footprint->leaf->type);
    *added =
        (output){.next = place->outputs,
                 .items = {memory->buffer, (uint64_t)memory->shift + begin, memory->host + begin,
                           footprint->count, size, awi_max((uint64_t)llabs(footprint->step), size)},
                 .operand = operand,
                 .runs_backwards = footprint->step < 0};
    place->outputs = added;
    if (!operand->is_filled)
        added->items.before = plan_to_remember(call, added->items);
    /* The host may not be allowed to read the caller's buffer, so the count goes through scratch.
     */
    if (operand->filled_count && operand->filled_count->memory->space)
        added->count_copy = awi_scratch(call, operand->filled_count->type, 1);
}

void awi_stage_inputs(awi_call *call)
{
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at; at = at->next)
            if (is_host(at))
                add_to_regions(call, at);
    if (!call->regions)
        return;
    for (region *place = call->regions; place; place = place->next)
        allocate(call, place);
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at && awi_ok(call); at = at->next)
            if (is_host(at))
                place_and_upload(call, operand, at);
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at; at = at->next)
            if (at->written && is_host(at))
                add_output(call, operand, at);
}

static uint64_t offset_in_buffer(const awi_range *range)
{
    return (uint64_t)range->memory->shift + range->start;
}

bool awi_read_back(awi_call *call, const awi_range *range, void *host)
{
    if (awi_ok(call))
        awi_plan_read(call, range->memory->buffer, offset_in_buffer(range),
                      range->capacity * awi_size_of(range->type), host);
    return awi_run_and_wait(call);
}

static uint64_t items_filled(awi_call *call, const output *out)
{
    const awi_range *const count = out->operand->filled_count, *const copy = out->count_copy;
    if (!count)
        return out->operand->filled;
    if (copy)
        awi_plan_buffer_copy(call, count->memory->buffer, offset_in_buffer(count),
                             copy->memory->buffer, 0, awi_size_of(count->type));
    /* Counts are never negative, and hosts and devices are little-endian. */
    uint64_t filled = 0;
    awi_read_back(call, copy ? copy : count, &filled);
    return filled;
}

static void fetch_by_bounce(awi_call *call, awi_download items)
{
    const uint64_t batch = awi_divide_up(BOUNCE_BYTES, items.spacing);
    char *const bounce = malloc(awi_download_span(awi_download_part(items, 0, batch)));
    if (!bounce)
        awi_check(call, awi_out_of_memory());
    for (uint64_t done = 0; done < items.count && awi_ok(call); done += batch) {
        const awi_download part = awi_download_part(items, done, batch);
        awi_plan_read(call, part.buffer, part.offset, awi_download_span(part), bounce);
        if (awi_run_and_wait(call))
            awi_store_download(part, bounce);
    }
    free(bounce);
}

static void fetch(awi_call *call, const output *out)
{
    awi_download items = out->items;
    if (out->operand->is_filled) {
        const uint64_t filled = awi_min(items.count, items_filled(call, out));
        if (!filled)
            return;
        items = awi_download_part(items, out->runs_backwards ? items.count - filled : 0, filled);
    }
    if (!items.before && awi_download_span(items) == items.count * items.size)
        awi_plan_read(call, items.buffer, items.offset, items.count * items.size, items.host);
    else if (!awi_plan_piped_read(call, items))
        fetch_by_bounce(call, items);
}

void awi_fetch_outputs(awi_call *call)
{
    for (const region *place = call->regions; place; place = place->next)
        for (const output *out = place->outputs; out && awi_ok(call); out = out->next)
            fetch(call, out);
}
