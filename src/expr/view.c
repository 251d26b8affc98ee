/* The public constructors of views, but for those in matrix.c and retype.c. */
#include "expr/view.h"

#include "expr/type.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <string.h>

enum { ACCESS = AWI_READABLE | AWI_WRITABLE };

bool awi_admit_type(aw_view *view, const char *constructor, aw_type type)
{
    const aw_status status = awi_check_type(type);
    if (status != AW_OK)
        awi_invalidate(&view->parts, status, "%s: %s", constructor, aw_last_error());
    return status == AW_OK;
}

void awi_admit_count(aw_view *view, const char *constructor, uint64_t count)
{
    if (count > AWI_MAX_ITEMS)
        awi_invalidate(&view->parts, AW_ERROR_LIMIT,
                       "%s: %" PRIu64 " items is over the limit of 2^52", constructor, count);
}

static aw_view leaf(const char *constructor, aw_part part)
{
    aw_view view = {0};
    awi_admit_count(&view, constructor, part.capacity);
    if (awi_admit_type(&view, constructor, part.type) && awi_is_memory_part(&part)) {
        part.step = awi_size_of(part.type);
        if (part.capacity && !part.address)
            awi_invalidate(&view.parts, AW_ERROR_ARGUMENT, "%s: the memory is NULL", constructor);
    }
    awi_push_part(&view.parts, constructor, part);
    return view;
}

static aw_view memory(const char *constructor, awi_part_kind kind, uint16_t flags, aw_type type,
                      const void *address, uint64_t count)
{
    return leaf(constructor, (aw_part){.kind = (uint16_t)kind,
                                       .flags = flags,
                                       .type = type,
                                       .capacity = count,
                                       .address = address});
}

aw_view aw_host(aw_type type, void *items, uint64_t count)
{
    return memory(__func__, AWI_PART_HOST, ACCESS, type, items, count);
}

aw_view aw_host_const(aw_type type, const void *items, uint64_t count)
{
    return memory(__func__, AWI_PART_HOST, AWI_READABLE, type, items, count);
}

aw_view aw_buffer(aw_type type, cl_mem buffer, uint64_t count)
{
    return memory(__func__, AWI_PART_BUFFER, ACCESS, type, buffer, count);
}

aw_view aw_svm(aw_type type, void *items, uint64_t count)
{
    return memory(__func__, AWI_PART_SVM, ACCESS, type, items, count);
}

static aw_view value_of(aw_type type, const void *bytes)
{
    aw_part part = {.kind = AWI_PART_VALUE, .flags = AWI_READABLE, .type = type, .capacity = 1};
    memcpy(&part.value, bytes, awi_size_of(type));
    return leaf("a value", part);
}

aw_view aw_i32(int32_t value)
{
    return value_of(AW_I32, &value);
}

aw_view aw_u32(uint32_t value)
{
    return value_of(AW_U32, &value);
}

aw_view aw_i64(int64_t value)
{
    return value_of(AW_I64, &value);
}

aw_view aw_u64(uint64_t value)
{
    return value_of(AW_U64, &value);
}

aw_view aw_f32(float value)
{
    return value_of(AW_F32, &value);
}

aw_view aw_f64(double value)
{
    return value_of(AW_F64, &value);
}

aw_view aw_counting(aw_type type, int64_t first, uint64_t count)
{
    aw_view view = leaf(__func__, (aw_part){.kind = AWI_PART_COUNTING,
                                            .flags = AWI_READABLE,
                                            .type = type,
                                            .capacity = count,
                                            .start = (uint64_t)first});
    if (!awi_scalar_of(type))
        awi_invalidate(&view.parts, AW_ERROR_TYPE, "aw_counting: the type is not a scalar");
    return view;
}

aw_view aw_discard(aw_type type, uint64_t count)
{
    return leaf(__func__, (aw_part){.kind = AWI_PART_DISCARD,
                                    .flags = AWI_WRITABLE,
                                    .type = type,
                                    .capacity = count});
}

aw_part *awi_begin_view(aw_view *result, const char *constructor, const aw_view *first)
{
    *result = (aw_view){0};
    if (!awi_admit(&result->parts, constructor, &first->parts))
        return NULL;
    awi_push_tree(&result->parts, constructor, awi_root(&first->parts));
    return &result->parts.as.list[result->parts.count - 1];
}

aw_part awi_part_like(const aw_part *child, awi_part_kind kind, uint16_t children)
{
    return (aw_part){.kind = (uint16_t)kind,
                     .children = children,
                     .flags = child->flags,
                     .type = child->type,
                     .capacity = child->capacity};
}

void awi_narrow_view(aw_view *view, const char *constructor, aw_part *root, uint64_t start,
                     int64_t step, uint64_t count)
{
    if (awi_is_memory_part(root) ||
        (root->kind == AWI_PART_WINDOW && !(root->flags & AWI_DYNAMIC))) {
        root->start += start * (uint64_t)root->step;
        root->step *= count > 1 ? step : 1;
        root->capacity = count;
        return;
    }
    aw_part part = awi_part_like(root, AWI_PART_WINDOW, 1);
    part.start = start;
    part.step = step;
    part.capacity = count;
    awi_push_part(&view->parts, constructor, part);
}

aw_view aw_slice(aw_view view, uint64_t start, uint64_t count)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, __func__, &view);
    if (root && (start > root->capacity || count > root->capacity - start))
        awi_invalidate(&result.parts, AW_ERROR_SIZE,
                       "aw_slice: %" PRIu64 " items from %" PRIu64 " do not fit in %" PRIu64, count,
                       start, root->capacity);
    else if (root)
        awi_narrow_view(&result, __func__, root, start, 1, count);
    return result;
}

aw_view aw_stride(aw_view view, uint64_t step)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, __func__, &view);
    if (!step)
        awi_invalidate(&result.parts, AW_ERROR_ARGUMENT, "aw_stride: the step is 0");
    else if (root)
        awi_narrow_view(&result, __func__, root, 0, (int64_t)awi_min(step, AWI_MAX_ITEMS),
                        awi_divide_up(root->capacity, step));
    return result;
}

aw_view aw_reverse(aw_view view)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, __func__, &view);
    if (root && root->flags & AWI_DYNAMIC)
        awi_push_part(&result.parts, __func__, awi_part_like(root, AWI_PART_REVERSE, 1));
    else if (root && root->capacity)
        awi_narrow_view(&result, __func__, root, root->capacity - 1, -1, root->capacity);
    return result;
}

aw_view aw_shuffled(aw_view view, uint64_t seed)
{
    aw_view result;
    const aw_part *const root = awi_begin_view(&result, __func__, &view);
    if (!root)
        return result;
    aw_part part = awi_part_like(root, AWI_PART_SHUFFLE, 1);
    part.value = seed;
    awi_push_part(&result.parts, __func__, part);
    return result;
}

aw_view aw_constant(aw_view item, uint64_t count)
{
    aw_view result;
    const aw_part *const root = awi_begin_view(&result, __func__, &item);
    if (!root)
        return result;
    aw_part part = awi_part_like(root, AWI_PART_WINDOW, 1);
    part.flags = AWI_READABLE;
    part.capacity = count;
    if (!awi_is_one_item(root))
        awi_invalidate(&result.parts, AW_ERROR_SIZE, "aw_constant: the view is not one item");
    awi_admit_count(&result, __func__, count);
    awi_push_part(&result.parts, __func__, part);
    return result;
}

/* A take, drop or gather of `view`, where `integers` has the count or the indices. */
static aw_view steered(const char *constructor, awi_part_kind kind, const aw_view *view,
                       const aw_view *integers)
{
    aw_view result;
    const aw_part *const root = awi_begin_view(&result, constructor, view);
    if (!root || !awi_admit(&result.parts, constructor, &integers->parts))
        return result;
    const aw_part *const second = awi_root(&integers->parts);
    aw_part part = awi_part_like(root, kind, 2);
    if (kind == AWI_PART_GATHER) {
        part.flags = (root->flags & ACCESS) | (second->flags & AWI_DYNAMIC);
        part.capacity = second->capacity;
    } else {
        part.flags |= AWI_DYNAMIC;
        if (!awi_is_one_item(second))
            awi_invalidate(&result.parts, AW_ERROR_SIZE, "%s: the count is not one item",
                           constructor);
    }
    if (!awi_is_integer(second->type) || !(second->flags & AWI_READABLE))
        awi_invalidate(&result.parts, AW_ERROR_TYPE, "%s: the second view is not readable integers",
                       constructor);
    awi_push_tree(&result.parts, constructor, second);
    awi_push_part(&result.parts, constructor, part);
    return result;
}

aw_view aw_take(aw_view view, aw_view count)
{
    return steered(__func__, AWI_PART_TAKE, &view, &count);
}

aw_view aw_drop(aw_view view, aw_view count)
{
    return steered(__func__, AWI_PART_DROP, &view, &count);
}

aw_view aw_gather(aw_view source, aw_view indices)
{
    return steered(__func__, AWI_PART_GATHER, &source, &indices);
}

/* Appends `views` and then their parent. Lengths on the device are compared there. */
static void join(aw_view *result, const char *constructor, aw_part parent, const aw_view *views,
                 size_t count)
{
    if (!views || !count || count > AW_MAX_INPUTS) {
        awi_invalidate(&result->parts, count > AW_MAX_INPUTS ? AW_ERROR_LIMIT : AW_ERROR_ARGUMENT,
                       "%s: takes 1 to %d views", constructor, AW_MAX_INPUTS);
        return;
    }
    const char *const use = parent.flags == ACCESS         ? "read, and another cannot be written"
                            : parent.flags == AWI_READABLE ? "read"
                                                           : "written";
    const aw_part *sized = NULL;
    parent.capacity = UINT64_MAX;
    parent.children = (uint16_t)(parent.children + count);
    for (size_t i = 0; i < count; i++) {
        if (!awi_admit(&result->parts, constructor, &views[i].parts))
            continue;
        const aw_part *const child = awi_root(&views[i].parts);
        if (!(child->flags & AWI_DYNAMIC)) {
            if (sized && sized->capacity != child->capacity)
                awi_invalidate(&result->parts, AW_ERROR_SIZE,
                               "%s: the views have %" PRIu64 " and %" PRIu64 " items", constructor,
                               sized->capacity, child->capacity);
            sized = child;
        }
        parent.capacity = awi_min(parent.capacity, child->capacity);
        parent.flags =
            (parent.flags & child->flags) | ((parent.flags | child->flags) & AWI_DYNAMIC);
        awi_push_tree(&result->parts, constructor, child);
    }
    if (!(parent.flags & ACCESS))
        awi_invalidate(&result->parts, AW_ERROR_ARGUMENT, "%s: a view cannot be %s", constructor,
                       use);
    awi_push_part(&result->parts, constructor, parent);
}

/* Starts a result of `type` with `function` as its first child. */
static aw_view begin_with_function(const char *constructor, aw_type type,
                                   const aw_function *function)
{
    aw_view result = {0};
    if (awi_admit_type(&result, constructor, type) &&
        awi_admit(&result.parts, constructor, &function->parts))
        awi_push_tree(&result.parts, constructor, awi_root(&function->parts));
    return result;
}

aw_view aw_map_n(aw_type type, aw_function function, const aw_view *inputs, size_t count)
{
    aw_view result = begin_with_function("aw_map", type, &function);
    join(&result, "aw_map",
         (aw_part){.kind = AWI_PART_MAP, .children = 1, .flags = AWI_READABLE, .type = type},
         inputs, count);
    return result;
}

aw_view aw_map_output(aw_type type, aw_function function, aw_view out)
{
    aw_view result = begin_with_function(__func__, type, &function);
    join(&result, __func__,
         (aw_part){.kind = AWI_PART_MAP_OUTPUT, .children = 1, .flags = AWI_WRITABLE, .type = type},
         &out, 1);
    return result;
}

aw_view aw_sink(aw_type type, aw_function function, uint64_t count)
{
    aw_view result = begin_with_function(__func__, type, &function);
    awi_admit_count(&result, __func__, count);
    awi_push_part(&result.parts, __func__,
                  (aw_part){.kind = AWI_PART_SINK,
                            .children = 1,
                            .flags = AWI_WRITABLE,
                            .type = type,
                            .capacity = count});
    return result;
}

aw_view aw_zip_n(const aw_view *views, size_t count)
{
    aw_view result = {0};
    join(&result, "aw_zip", (aw_part){.kind = AWI_PART_ZIP, .flags = ACCESS}, views, count);
    return result;
}

aw_status aw_view_status(aw_view view)
{
    return awi_check_parts(&view.parts);
}

/* The root, or a zeroed part if `view` is invalid. */
static aw_part root_or_nothing(const aw_view *view)
{
    const uint32_t count = view->parts.count;
    return count && count <= AW_MAX_PARTS ? *awi_root(&view->parts) : (aw_part){0};
}

uint64_t aw_view_capacity(aw_view view)
{
    return root_or_nothing(&view).capacity;
}

aw_type aw_view_type(aw_view view)
{
    return root_or_nothing(&view).type;
}

cl_mem aw_view_buffer(aw_view view, uint64_t *byte_offset)
{
    const aw_part root = root_or_nothing(&view);
    const bool is_buffer = root.kind == AWI_PART_BUFFER;
    if (byte_offset)
        *byte_offset = is_buffer ? root.start : 0;
    return is_buffer ? awi_writable_address(&root) : NULL;
}
