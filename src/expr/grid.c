#include "expr/grid.h"

static void set_grid(awi_range *range, awi_grid grid)
{
    range->start = grid.start;
    range->width = grid.width;
    range->pitch = grid.pitch;
    range->step = (int64_t)grid.step;
}

const awi_range *awi_grid_of(awi_call *call, const awi_range *range, awi_grid grid, uint64_t count)
{
    if (!range->dynamic && (count <= grid.width || grid.pitch == grid.width * grid.step))
        return awi_window(call, range, grid.start, (int64_t)grid.step, count);
    awi_range lines = {.kind = AWI_GRID,
                       .label = range->label,
                       .type = range->type,
                       .capacity = count,
                       .readable = range->readable,
                       .writable = range->writable && grid.pitch && grid.step,
                       .dynamic = range->dynamic,
                       .child_count = 1,
                       .children = {range}};
    set_grid(&lines, grid);
    return awi_keep_range(call, lines);
}

/* Whether its items may move with its children's: it has no function, or can still give the
 * function each item's old index. */
static bool follows_children(const awi_range *range)
{
    return awi_goes_item_for_item(range) &&
           (!range->function || (range->kind == AWI_MAP && !range->width));
}

static bool is_slice(const awi_range *range)
{
    return range->kind == AWI_WINDOW && range->step == 1;
}

/* The first grid within `range` that repeats nothing, and has a line that starts at item `first`.
 */
static const awi_range *find_matrix(const awi_range *range, uint64_t first)
{
    if (range->kind == AWI_GRID)
        return !awi_repeats(range) && first % range->width == 0 ? range : NULL;
    if (is_slice(range))
        return find_matrix(range->children[0], first + range->start);
    const awi_range *found = NULL;
    for (uint32_t i = 0; awi_goes_item_for_item(range) && !found && i < range->child_count; i++)
        found = find_matrix(range->children[i], first);
    return found;
}

awi_lines awi_lines_of(const awi_range *range, uint64_t count)
{
    const awi_range *const matrix = range->dynamic ? NULL : find_matrix(range, 0);
    if (!matrix || !count || count % matrix->width)
        return (awi_lines){0};
    const bool are_columns = matrix->pitch < (uint64_t)matrix->step;
    return (awi_lines){count / matrix->width, matrix->width,
                       are_columns ? (uint64_t)matrix->step : matrix->pitch, are_columns};
}

/* What takes a place in storage to the item that `grid` gives for the line and position there. */
static awi_grid from_storage(awi_grid grid, awi_lines lines)
{
    return lines.are_columns ? (awi_grid){grid.start, lines.leading, grid.step, grid.pitch}
                             : (awi_grid){grid.start, lines.leading, grid.pitch, grid.step};
}

/* awi_as_stored() for lines that start at item `first`, and take `span` places. */
static const awi_range *as_stored(awi_call *call, const awi_range *range, uint64_t first,
                                  awi_lines lines, uint64_t span)
{
    const awi_range *const child = range->children[0];
    if (is_slice(range))
        return as_stored(call, child, first + range->start, lines, span);
    if (range->kind == AWI_WINDOW && !range->step)
        return awi_window(call, child, range->start, 0, span);
    if (range->kind == AWI_GRID && range->width == lines.length && first % lines.length == 0) {
        const awi_grid own = {range->start + first / lines.length * range->pitch, range->width,
                              range->pitch, (uint64_t)range->step};
        return awi_grid_of(call, child, from_storage(own, lines), span);
    }
    const awi_grid indices = from_storage((awi_grid){first, lines.length, lines.length, 1}, lines);
    if (!follows_children(range))
        return awi_grid_of(call, range, indices, span);
    awi_range stored = *range;
    stored.capacity = span;
    for (uint32_t i = 0; i < range->child_count; i++)
        stored.children[i] = as_stored(call, range->children[i], first, lines, span);
    if (range->kind == AWI_MAP)
        set_grid(&stored, indices);
    return awi_keep_range(call, stored);
}

const awi_range *awi_as_stored(awi_call *call, const awi_range *range, awi_lines lines)
{
    const uint64_t rows = lines.are_columns ? lines.length : lines.count;
    const uint64_t columns = lines.are_columns ? lines.count : lines.length;
    return as_stored(call, range, 0, lines, (rows - 1) * lines.leading + columns);
}
