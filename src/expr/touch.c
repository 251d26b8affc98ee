#include "expr/touch.h"

#include "expr/type.h"
#include "runtime/context.h"
#include "runtime/holds.h"
#include "runtime/touches.h"

static awi_touch whole(const aw_part *part, awi_touch at)
{
    at.start = 0;
    at.step = 1;
    at.count = part->capacity;
    return at;
}

static void go_through_window(const aw_part *window, awi_touch *at)
{
    at->start = window->start + at->start * (uint64_t)window->step;
    at->step = (int64_t)((uint64_t)at->step * (uint64_t)window->step);
}

/* Memory that is gone is refused as its view is lowered. */
static bool is_alive(awi_call *call, const aw_part *part)
{
    const aw_status status = awi_hold_allocation(call, part->value, awi_writable_address(part));
    if (status != AW_ERROR_ARGUMENT)
        awi_check(call, status);
    return status == AW_OK;
}

/* The start and step of `at` count items of `part`, and those of the listed touch count bytes. */
static void touch_memory(awi_call *call, const aw_part *part, const awi_touch *at)
{
    const bool writes = at->writes && part->flags & AWI_WRITABLE;
    if (!at->count || !(writes || (at->reads && awi_is_any_spoiled(&call->context->spoiled))))
        return;
    awi_touch *const touch = !part->value || is_alive(call, part) ? awi_add_touch(call) : NULL;
    if (!touch)
        return;
    touch->label = at->label;
    touch->reads = at->reads;
    touch->writes = writes;
    touch->is_scattered = at->is_scattered;
    touch->count = at->count;
    touch->size = awi_size_of(part->type);
    touch->start = at->start;
    touch->step = at->step;
    go_through_window(part, touch);
    if (part->kind != AWI_PART_BUFFER) {
        touch->start += (uintptr_t)part->address;
    } else {
        touch->buffer = awi_writable_address(part);
        touch->may_be_sub_buffer = !part->value;
    }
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
        go_through_window(part, &at);
        return at;
    case AWI_PART_MAP:
        return reading;
    case AWI_PART_TAKE:
        return index ? whole(child, reading) : at;
    case AWI_PART_GRID:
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

/* Lists the memory behind the items `at` of `part`. */
static void visit(awi_call *call, const aw_part *part, const awi_touch *at)
{
    if (awi_is_memory_part(part))
        touch_memory(call, part, at);
    for (size_t i = 0; i < part->children; i++) {
        const awi_touch below = touch_of_child(part, i, *at);
        visit(call, awi_child_part(part, i), &below);
    }
}

static void visit_whole(awi_call *call, const char *label, const aw_part *part, bool is_output)
{
    visit(call, part,
          &(awi_touch){.label = label,
                       .count = part->capacity,
                       .step = 1,
                       .reads = !is_output,
                       .writes = is_output});
}

void awi_touch_parts(awi_call *call, const char *label, const aw_parts *parts, bool is_output)
{
    if (!call->context || call->mode != AWI_FOR_REAL)
        return;
    if (awi_is_whole(parts))
        visit_whole(call, label, awi_root(parts), is_output);
    for (size_t i = 0; is_output && awi_named_memory(parts, i); i++)
        visit_whole(call, label, awi_named_memory(parts, i), true);
}
