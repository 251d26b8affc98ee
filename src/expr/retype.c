/* The views that see an item's bytes as another type: aw_field() and aw_reinterpret(). */
#include "expr/type.h"
#include "expr/view.h"

#include <inttypes.h>

/* Whether a part only chooses among the items of its first child. */
static bool rearranges(const aw_part *part)
{
    return part->kind >= AWI_PART_WINDOW && part->kind <= AWI_PART_GATHER;
}

/* The part whose items `root` rearranges, or `root` itself. */
static aw_part *beneath(aw_part *root)
{
    while (rearranges(root))
        root -= root - awi_child_part(root, 0);
    return root;
}

/* Gives a new type to the parts from `root` down to beneath(). */
static void retype(aw_part *root, aw_type type)
{
    for (root->type = type; rearranges(root); root->type = type)
        root -= root - awi_child_part(root, 0);
}

aw_view aw_field(aw_view view, const char *name)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, __func__, &view);
    if (!root)
        return result;
    size_t offset = 0;
    const aw_type type = root->type && name ? awi_find_member(root->type, name, &offset) : 0;
    if (!type) {
        awi_invalidate(&result.parts, AW_ERROR_TYPE, "aw_field: %s has no field \"%.64s\"",
                       root->type ? awi_name_of(root->type).chars : "a zip", name ? name : "");
        return result;
    }
    /* A field of rearranged memory is that field of the memory, rearranged: it stays writable. */
    aw_part *const inner = beneath(root);
    if (awi_is_memory_part(inner) || inner->kind == AWI_PART_DISCARD) {
        inner->start += offset;
        retype(root, type);
        return result;
    }
    aw_part part = awi_part_like(root, AWI_PART_FIELD, 1);
    part.flags &= (uint16_t)~AWI_WRITABLE;
    part.type = type;
    part.text = name;
    awi_push_part(&result.parts, __func__, part);
    return result;
}

/* Whether `part` is memory whose items lie where those of `type` may. Host memory gets an aligned
 * copy, and a buffer's own address is checked by the call. */
static bool is_aligned_for(const aw_part *part, aw_type type)
{
    const uint64_t start = part->kind == AWI_PART_HOST ? 0 : part->start;
    return awi_is_memory_part(part) && (start | (uint64_t)part->step) % awi_alignment_of(type) == 0;
}

/* Cuts the bytes of `root`, the root of `view`, into items of another size. */
static void resize_items(aw_view *view, aw_part *root, aw_type type)
{
    const uint32_t size = awi_size_of(root->type), new_size = awi_size_of(type);
    const uint64_t bytes = root->capacity * size;
    aw_part resized = *root;
    resized.type = type;
    resized.step = new_size;
    resized.capacity = bytes / new_size;
    if (!awi_is_memory_part(root) || (root->step != size && root->capacity > 1))
        awi_invalidate(&view->parts, AW_ERROR_TYPE,
                       "aw_reinterpret: %s and %s differ in size, so the view must be contiguous "
                       "memory",
                       awi_name_of(root->type).chars, awi_name_of(type).chars);
    else if (bytes % new_size)
        awi_invalidate(&view->parts, AW_ERROR_SIZE,
                       "aw_reinterpret: %" PRIu64 " bytes are not a whole number of %s", bytes,
                       awi_name_of(type).chars);
    else if (!is_aligned_for(&resized, type))
        awi_invalidate(&view->parts, AW_ERROR_ARGUMENT,
                       "aw_reinterpret: the view starts at byte %" PRIu64
                       ", which is not aligned for %s",
                       root->start, awi_name_of(type).chars);
    else
        *root = resized;
    awi_admit_count(view, "aw_reinterpret", resized.capacity);
}

aw_view aw_reinterpret(aw_type type, aw_view view)
{
    aw_view result;
    aw_part *const root = awi_begin_view(&result, __func__, &view);
    if (!root || !awi_admit_type(&result, __func__, type))
        return result;
    if (!root->type) {
        awi_invalidate(&result.parts, AW_ERROR_TYPE,
                       "aw_reinterpret: a zip has no bytes of its own");
    } else if (awi_size_of(type) != awi_size_of(root->type)) {
        resize_items(&result, root, type);
    } else if (is_aligned_for(beneath(root), type)) {
        retype(root, type);
    } else {
        aw_part part = awi_part_like(root, AWI_PART_REINTERPRET, 1);
        part.type = type;
        awi_push_part(&result.parts, __func__, part);
    }
    return result;
}
