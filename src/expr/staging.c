#include "expr/staging.h"

#include "runtime/steps.h"
#include "support/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Kernels read aligned memory 16 bytes at a time. */
enum { PACKET_ALIGNMENT = 16, BOUNCE_BYTES = 16 << 20 };

/* A stretch of host memory with one buffer. Views that overlap on the host share a region, so
 * they overlap on the device in the same way. */
typedef struct awi_region {
    struct awi_region *next;
    uint64_t begin, end;
    const awi_footprint *strictest; /* The one that needs the widest alignment. */
    cl_mem buffer;
    uint64_t padding; /* The offset of `begin` in the buffer. */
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

static void place_and_upload(awi_call *call, const awi_operand *operand,
                             const awi_footprint *footprint)
{
    const region *place = call->regions;
    while (host_begin(footprint) < place->begin || host_begin(footprint) >= place->end)
        place = place->next;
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

void awi_stage_inputs(awi_call *call)
{
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at; at = at->next)
            if (is_host(at))
                add_to_regions(call, at);
    for (region *place = call->regions; place; place = place->next)
        allocate(call, place);
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at && awi_ok(call); at = at->next)
            if (is_host(at))
                place_and_upload(call, operand, at);
}

static void plan_read(awi_call *call, const awi_memory *memory, uint64_t begin, uint64_t bytes,
                      void *host)
{
    awi_plan_read(call, memory->buffer, (uint64_t)memory->shift + begin, bytes, host);
}

bool awi_read_back(awi_call *call, const awi_range *range, void *host)
{
    if (awi_ok(call))
        plan_read(call, range->memory, range->start, range->capacity * awi_size_of(range->type),
                  host);
    return awi_run_and_wait(call);
}

/* The bytes between the items are not ours to write, even with what they held before. */
static void fetch_strided(awi_call *call, const awi_footprint *footprint, uint64_t spacing)
{
    const awi_memory *const memory = footprint->leaf->memory;
    const size_t size = awi_size_of(footprint->leaf->type);
    const uint64_t batch = awi_min(footprint->count, awi_divide_up(BOUNCE_BYTES, spacing));
    char *const bounce = malloc((batch - 1) * spacing + size);
    if (!bounce) {
        awi_check(call, awi_out_of_memory());
        return;
    }
    for (uint64_t done = 0; done < footprint->count; done += batch) {
        const uint64_t count = awi_min(batch, footprint->count - done);
        const uint64_t begin = awi_footprint_begin(footprint) + done * spacing;
        plan_read(call, memory, begin, (count - 1) * spacing + size, bounce);
        if (!awi_run_and_wait(call))
            break;
        for (uint64_t i = 0; i < count; i++)
            memcpy(memory->host + begin + i * spacing, bounce + i * spacing, size);
    }
    free(bounce);
}

static uint64_t items_to_fetch(awi_call *call, const awi_operand *operand,
                               const awi_footprint *footprint)
{
    uint64_t filled = operand->filled;
    /* Counts are never negative, and hosts and devices are little-endian. */
    if (operand->filled_count)
        awi_read_back(call, operand->filled_count, &filled);
    return operand->is_filled ? awi_min(filled, footprint->count) : footprint->count;
}

static void fetch(awi_call *call, const awi_operand *operand, const awi_footprint *footprint)
{
    const awi_memory *const memory = footprint->leaf->memory;
    const uint64_t size = awi_size_of(footprint->leaf->type);
    const uint64_t spacing = (uint64_t)llabs(footprint->step);
    const uint64_t begin = awi_footprint_begin(footprint);
    if (spacing > size && footprint->count > 1)
        fetch_strided(call, footprint, spacing);
    else
        plan_read(call, memory, begin, items_to_fetch(call, operand, footprint) * size,
                  memory->host + begin);
}

void awi_fetch_outputs(awi_call *call)
{
    for (const awi_operand *operand = call->operands; operand; operand = operand->next)
        for (const awi_footprint *at = operand->footprints; at && awi_ok(call); at = at->next)
            if (at->written && is_host(at))
                fetch(call, operand, at);
}
