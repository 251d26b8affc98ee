#include "expr/footprint.h"

#include "support/hash.h"
#include "support/numbers.h"

/* The walk carries a footprint whose start and step count items, until a leaf makes them bytes. */
static void walk(awi_call *call, const awi_range *range, awi_footprint at, awi_footprint **list);

static awi_footprint whole(const awi_range *range, awi_footprint at)
{
    at.start = 0;
    at.step = 1;
    at.count = range->capacity;
    return at;
}

static void walk_one_item(awi_call *call, const awi_range *range, awi_footprint **list)
{
    walk(call, range, (awi_footprint){.step = 1, .count = 1, .one_item = true}, list);
}

static void walk_function(awi_call *call, const awi_function *function, awi_footprint **list)
{
    for (uint32_t i = 0; i < function->binding_count; i++) {
        const awi_binding *const bound = &function->bindings[i];
        const awi_footprint table = {.written = bound->kind == AWI_PART_BOUND_WRITABLE,
                                     .scattered = true};
        if (bound->kind == AWI_PART_BOUND_VALUE)
            walk_one_item(call, bound->range, list);
        else
            walk(call, bound->range, whole(bound->range, table), list);
    }
}

/* Equal for ranges that are built alike over the same memory and values. */
static uint64_t identity_of(uint64_t hash, const awi_range *range)
{
    const uint64_t numbers[] = {range->kind,
                                range->capacity,
                                range->start,
                                (uint64_t)range->step,
                                (uintptr_t)range->function,
                                range->memory ? (uintptr_t)range->memory->space : 0,
                                range->memory ? range->memory->origin : 0};
    hash = awi_hash(hash, numbers, sizeof numbers);
    if (range->bytes)
        hash = awi_hash(hash, range->bytes, awi_size_of(range->type));
    for (uint32_t i = 0; i < range->child_count; i++)
        hash = identity_of(hash, range->children[i]);
    return hash;
}

static awi_footprint through_window(const awi_range *window, awi_footprint at)
{
    at.start = window->start + at.start * (uint64_t)window->step;
    at.step *= window->step;
    at.one_item |= !window->step;
    return at;
}

static void walk_children(awi_call *call, const awi_range *range, awi_footprint at,
                          awi_footprint **list)
{
    const awi_range *const first = range->children[0];
    awi_footprint reading = at;
    reading.written = false;
    switch (range->kind) {
    case AWI_WINDOW:
        walk(call, first, through_window(range, at), list);
        break;
    case AWI_REVERSE:
    case AWI_SHUFFLE:
    case AWI_DROP:
        at.route = awi_hash_number(awi_hash_number(identity_of(at.route, range), at.start),
                                   (uint64_t)at.step);
        walk(call, first, whole(first, at), list);
        break;
    case AWI_GATHER:
        walk(call, range->children[1], reading, list);
        at.scattered = true;
        walk(call, first, whole(first, at), list);
        break;
    case AWI_TAKE:
    case AWI_FIT:
        walk(call, first, at, list);
        break;
    case AWI_LENGTH:
        break;
    default:
        for (uint32_t i = 0; i < range->child_count; i++)
            walk(call, range->children[i], at, list);
    }
}

static void walk(awi_call *call, const awi_range *range, awi_footprint at, awi_footprint **list)
{
    /* A count is read even where no item is. */
    if (range->kind == AWI_TAKE || range->kind == AWI_DROP)
        walk_one_item(call, range->children[1], list);
    if (range->function)
        walk_function(call, range->function, list);
    if (range->kind != AWI_MEMORY) {
        walk_children(call, range, at, list);
        return;
    }
    awi_footprint *const added = at.count ? awi_host_memory(call, sizeof *added) : NULL;
    if (added) {
        *added = through_window(range, at);
        added->leaf = range;
        added->next = *list;
        *list = added;
    }
}

awi_footprint *awi_range_footprints(awi_call *call, const awi_range *range, bool written,
                                    bool one_item)
{
    awi_footprint *list = NULL;
    walk(call, range, whole(range, (awi_footprint){.written = written, .one_item = one_item}),
         &list);
    return list;
}

awi_footprint *awi_function_footprints(awi_call *call, const awi_function *function)
{
    awi_footprint *list = NULL;
    walk_function(call, function, &list);
    return list;
}

bool awi_is_plain_memory(const awi_range *range)
{
    bool is_plain = range->kind == AWI_MEMORY || range->kind == AWI_ZIP;
    for (uint32_t i = 0; i < range->child_count; i++)
        is_plain &= awi_is_plain_memory(range->children[i]);
    return is_plain;
}

static uint64_t last_item(const awi_footprint *footprint)
{
    return footprint->start + (footprint->count - 1) * (uint64_t)footprint->step;
}

uint64_t awi_footprint_begin(const awi_footprint *footprint)
{
    return awi_min(footprint->start, last_item(footprint));
}

uint64_t awi_footprint_end(const awi_footprint *footprint)
{
    return awi_max(footprint->start, last_item(footprint)) + awi_size_of(footprint->leaf->type);
}

static uint64_t spacing(const awi_footprint *footprint)
{
    if (footprint->count == 1)
        return 0;
    return (uint64_t)(footprint->step < 0 ? -footprint->step : footprint->step);
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

bool awi_footprints_overlap(const awi_footprint *a, const awi_footprint *b)
{
    const awi_memory *const a_memory = a->leaf->memory;
    const awi_memory *const b_memory = b->leaf->memory;
    const uint64_t a_begin = a_memory->origin + awi_footprint_begin(a);
    const uint64_t b_begin = b_memory->origin + awi_footprint_begin(b);
    if (a_memory->space != b_memory->space || a_begin >= b_memory->origin + awi_footprint_end(b) ||
        b_begin >= a_memory->origin + awi_footprint_end(a))
        return false;
    /* Both repeat every `period` bytes, so one period tells whether they interleave. */
    const uint64_t period = greatest_common_divisor(spacing(a), spacing(b));
    if (!period)
        return true;
    const uint64_t gap = (b_begin % period + period - a_begin % period) % period;
    return gap < awi_size_of(a->leaf->type) || period - gap < awi_size_of(b->leaf->type);
}

bool awi_footprints_coincide(const awi_footprint *a, const awi_footprint *b)
{
    if (a->scattered || b->scattered || a->route != b->route)
        return false;
    /* One may be a field of the other. */
    const uint64_t a_first = a->leaf->memory->origin + a->start;
    const uint64_t b_first = b->leaf->memory->origin + b->start;
    const uint64_t extent =
        awi_max(a_first + awi_size_of(a->leaf->type), b_first + awi_size_of(b->leaf->type)) -
        awi_min(a_first, b_first);
    const uint64_t period = awi_max(spacing(a), spacing(b));
    return !period || ((a->step == b->step || !spacing(a) || !spacing(b)) && extent <= period);
}

bool awi_overlaps(awi_call *call, const awi_range *in, const awi_range *out)
{
    const awi_footprint *const reads = awi_range_footprints(call, in, false, false);
    for (const awi_footprint *write = awi_range_footprints(call, out, true, false); write;
         write = write->next)
        for (const awi_footprint *read = reads; write->written && read; read = read->next)
            if (awi_footprints_overlap(read, write))
                return true;
    return false;
}
