#include "expr/footprint.h"

#include "runtime/extent.h"
#include "support/hash.h"
#include "support/numbers.h"

/* Lists the footprints of the items `at` of `range`. On the way down the tree, the start and step
 * of `at` count items; the leaf converts them to bytes. */
static void visit(awi_call *call, const awi_range *range, awi_footprint at, awi_footprint **list);

static awi_footprint whole(const awi_range *range, awi_footprint at)
{
    at.start = 0;
    at.step = 1;
    at.count = range->capacity;
    at.pitch = 0;
    return at;
}

static void visit_one_item(awi_call *call, const awi_range *range, awi_footprint **list)
{
    visit(call, range, (awi_footprint){.step = 1, .count = 1, .one_item = true}, list);
}

static void visit_function(awi_call *call, const awi_function *function, awi_footprint **list)
{
    for (uint32_t i = 0; i < function->binding_count; i++) {
        const awi_binding *const bound = &function->bindings[i];
        const awi_footprint table = {.written = bound->kind == AWI_PART_BOUND_WRITABLE,
                                     .scattered = true};
        if (bound->kind == AWI_PART_BOUND_VALUE)
            visit_one_item(call, bound->range, list);
        else
            visit(call, bound->range, whole(bound->range, table), list);
    }
}

/* Equal for ranges that are built alike over the same memory and values. */
static uint64_t identity_of(uint64_t hash, const awi_range *range)
{
    const uint64_t numbers[] = {range->kind,
                                range->capacity,
                                range->start,
                                (uint64_t)range->step,
                                range->width,
                                range->pitch,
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

/* The rectangle of whole lines that holds the items `at`; of a single line, only its start. */
static awi_footprint through_grid(const awi_range *grid, awi_footprint at)
{
    const bool is_narrowed = at.step >= 0 && !grid->dynamic;
    const uint64_t top = is_narrowed ? at.start / grid->width : 0, step = (uint64_t)grid->step;
    const uint64_t passed = top * grid->width;
    const uint64_t last =
        is_narrowed ? at.start + (at.count - 1) * (uint64_t)at.step - passed : grid->capacity - 1;
    const uint64_t down = last / grid->width * grid->pitch;
    const uint64_t along = awi_min(last, grid->width - 1) * step;
    const uint64_t route[] = {grid->width, grid->pitch, step, at.start - passed, (uint64_t)at.step};
    at.route = awi_hash(at.route, route, sizeof route);
    at.scattered |= awi_repeats(grid);
    at.start = grid->start + top * grid->pitch;
    at.step = 1;
    at.count = at.count ? down + along + 1 : 0;
    at.width = (grid->pitch < step ? down : along) + 1;
    at.pitch = at.width < at.count ? awi_max(grid->pitch, step) : 0;
    return at;
}

static void visit_children(awi_call *call, const awi_range *range, awi_footprint at,
                           awi_footprint **list)
{
    const awi_range *const first = range->children[0];
    awi_footprint reading = at;
    reading.written = false;
    switch (range->kind) {
    case AWI_WINDOW:
        visit(call, first, through_window(range, at), list);
        break;
    case AWI_GRID:
        visit(call, first, through_grid(range, at), list);
        break;
    case AWI_REVERSE:
    case AWI_SHUFFLE:
    case AWI_DROP:
        at.route = awi_hash_number(awi_hash_number(identity_of(at.route, range), at.start),
                                   (uint64_t)at.step);
        visit(call, first, whole(first, at), list);
        break;
    case AWI_GATHER:
        visit(call, range->children[1], reading, list);
        at.scattered = true;
        visit(call, first, whole(first, at), list);
        break;
    case AWI_TAKE:
    case AWI_FIT:
        visit(call, first, at, list);
        break;
    case AWI_LENGTH:
        break;
    default:
        for (uint32_t i = 0; i < range->child_count; i++)
            visit(call, range->children[i], at, list);
    }
}

static void visit(awi_call *call, const awi_range *range, awi_footprint at, awi_footprint **list)
{
    /* A count is read even where no item is. */
    if (range->kind == AWI_TAKE || range->kind == AWI_DROP)
        visit_one_item(call, range->children[1], list);
    if (range->function)
        visit_function(call, range->function, list);
    if (range->kind != AWI_MEMORY) {
        visit_children(call, range, at, list);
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

/* What visit() finds for the commonest range, in a fraction of the time. */
static awi_footprint *footprint_of_leaf(awi_call *call, const awi_range *leaf, bool written,
                                        bool one_item)
{
    awi_footprint *const all = leaf->capacity ? awi_host_memory(call, sizeof *all) : NULL;
    if (all)
        *all = (awi_footprint){.leaf = leaf,
                               .start = leaf->start,
                               .count = leaf->capacity,
                               .step = leaf->step,
                               .written = written,
                               .one_item = one_item || !leaf->step};
    return all;
}

awi_footprint *awi_range_footprints(awi_call *call, const awi_range *range, bool written,
                                    bool one_item)
{
    if (range->kind == AWI_MEMORY)
        return footprint_of_leaf(call, range, written, one_item);
    awi_footprint *list = NULL;
    visit(call, range, whole(range, (awi_footprint){.written = written, .one_item = one_item}),
          &list);
    return list;
}

awi_footprint *awi_function_footprints(awi_call *call, const awi_function *function)
{
    awi_footprint *list = NULL;
    visit_function(call, function, &list);
    return list;
}

bool awi_is_plain_memory(const awi_range *range)
{
    bool is_plain = range->kind == AWI_MEMORY || range->kind == AWI_ZIP;
    for (uint32_t i = 0; i < range->child_count; i++)
        is_plain &= awi_is_plain_memory(range->children[i]);
    return is_plain;
}

/* Its bytes, with the leaf's memory starting at `origin`. */
static awi_extent extent_from(uint64_t origin, const awi_footprint *footprint)
{
    return awi_items_extent(origin + footprint->start, footprint->step, footprint->count,
                            awi_size_of(footprint->leaf->type));
}

static awi_extent extent_of(const awi_footprint *footprint)
{
    return extent_from(footprint->leaf->memory->origin, footprint);
}

/* The same with each line as one item, which includes what lies between the line's own. */
static awi_extent extent_of_lines(const awi_footprint *footprint)
{
    if (!footprint->pitch)
        return extent_of(footprint);
    awi_footprint line = *footprint;
    line.count = footprint->width;
    const awi_extent first = extent_of(&line);
    return awi_items_extent(first.begin, footprint->step * (int64_t)footprint->pitch,
                            awi_divide_up(footprint->count, footprint->pitch),
                            first.end - first.begin);
}

uint64_t awi_footprint_begin(const awi_footprint *footprint)
{
    return extent_from(0, footprint).begin;
}

uint64_t awi_footprint_end(const awi_footprint *footprint)
{
    return extent_from(0, footprint).end;
}

bool awi_footprints_overlap(const awi_footprint *a, const awi_footprint *b)
{
    return a->leaf->memory->space == b->leaf->memory->space &&
           awi_extents_meet(extent_of(a), extent_of(b)) &&
           awi_extents_meet(extent_of_lines(a), extent_of_lines(b));
}

bool awi_footprints_coincide(const awi_footprint *a, const awi_footprint *b)
{
    if (a->scattered || b->scattered || a->route != b->route)
        return false;
    /* One may be a field of the other, so their first items need only lie within one period. */
    const awi_extent x = extent_of(a), y = extent_of(b);
    const uint64_t both = awi_max(x.phase + x.size, y.phase + y.size) - awi_min(x.phase, y.phase);
    const uint64_t period = awi_max(x.period, y.period);
    return !period || ((a->step == b->step || !x.period || !y.period) && both <= period);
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
