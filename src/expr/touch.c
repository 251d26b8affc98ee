#include "expr/touch.h"

#include "expr/type.h"
#include "runtime/context.h"
#include "runtime/holds.h"
#include "runtime/touches.h"

/* Lists the memory behind the items `at` of `part`. On the way down the tree, the start and step of
 * `at` count items; touch_memory() converts them to bytes. */
static void visit(awi_call *call, const aw_part *part, awi_touch at);

static awi_touch whole(const aw_part *part, awi_touch at)
{
    at.start = 0;
    at.step = 1;
    at.count = part->capacity;
    return at;
}

static awi_touch through_window(const aw_part *window, awi_touch at)
{
    at.start = window->start + at.start * (uint64_t)window->step;
    at.step = (int64_t)((uint64_t)at.step * (uint64_t)window->step);
    return at;
}

/* Memory that is gone is refused as its view is lowered. */
static bool is_alive(awi_call *call, const aw_part *part)
{
    const aw_status status = awi_hold_allocation(call, part->value, awi_writable_address(part));
    if (status != AW_ERROR_ARGUMENT)
        awi_check(call, status);
    return status == AW_OK;
}

static void touch_memory(awi_call *call, const aw_part *part, awi_touch at)
{
    const awi_context *const context = call->context;
    at.writes = at.writes && part->flags & AWI_WRITABLE;
    if (!at.count || !(at.writes || (at.reads && awi_is_any_spoiled(&context->spoiled))))
        return;
    if (part->value && !is_alive(call, part))
        return;
    at = through_window(part, at);
    at.size = awi_size_of(part->type);
    if (part->kind != AWI_PART_BUFFER) {
        at.start += (uintptr_t)part->address;
    } else {
        at.buffer = awi_writable_address(part);
        at.may_be_sub_buffer = !part->value;
    }
    awi_add_touch(call, at);
}

/* What the call does to child number `index` of `part`. */
static awi_touch touch_of_child(const aw_part *part, size_t index, awi_touch at)
{
    const aw_part *const child = awi_child_part(part, index);
    awi_touch reading = at;
    reading.reads = true;
    reading.writes = false;
    switch (part->kind) {
    case AWI_PART_WINDOW:
        return through_window(part, at);
    case AWI_PART_MAP:
        return reading;
    case AWI_PART_TAKE:
        return index ? whole(child, reading) : at;
    case AWI_PART_REVERSE:
    case AWI_PART_SHUFFLE:
    case AWI_PART_DROP:
        at.is_scattered = true;
        return whole(child, index ? reading : at);
    case AWI_PART_GATHER:
        at.is_scattered = true;
        return index ? reading : whole(child, at);
    case AWI_PART_BOUND_VALUE:
    case AWI_PART_BOUND_TABLE:
    case AWI_PART_BOUND_WRITABLE:
        reading.writes = part->kind == AWI_PART_BOUND_WRITABLE;
        reading.is_scattered = true;
        return whole(child, reading);
    default:
        return at;
    }
}

static void visit(awi_call *call, const aw_part *part, awi_touch at)
{
    if (awi_is_memory_part(part))
        touch_memory(call, part, at);
    for (size_t i = 0; i < part->children; i++)
        visit(call, awi_child_part(part, i), touch_of_child(part, i, at));
}

void awi_touch_parts(awi_call *call, const char *label, const aw_parts *parts, bool is_output)
{
    if (!call->context || call->mode != AWI_FOR_REAL)
        return;
    const awi_touch at = {.label = label, .reads = !is_output, .writes = is_output};
    if (awi_is_whole(parts))
        visit(call, awi_root(parts), whole(awi_root(parts), at));
    for (size_t i = 0; is_output && awi_named_memory(parts, i); i++)
        touch_memory(call, awi_named_memory(parts, i), whole(awi_named_memory(parts, i), at));
}
