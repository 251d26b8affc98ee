/* How a public view or function is stored: a tree of parts in postfix order, the root last. */
#ifndef AWI_EXPR_PARTS_H
#define AWI_EXPR_PARTS_H

#include "support/error.h"

#include <anywarp/function.h>

typedef enum awi_part_kind {
    /* `start` and `step` are in bytes. A buffer's `value` is its allocation handle, or 0. */
    AWI_PART_BUFFER = 1,
    AWI_PART_HOST,
    AWI_PART_SVM,

    AWI_PART_VALUE,    /* `value` holds its bytes. */
    AWI_PART_COUNTING, /* From `start`. */
    AWI_PART_DISCARD,
    AWI_PART_WINDOW,  /* Item i is the child's item `start` + i * `step`. */
    AWI_PART_GRID,    /* As an awi_grid from item 0. `value` is the width, and `start` the pitch. */
    AWI_PART_REVERSE, /* Of a child whose length is on the device. */
    AWI_PART_SHUFFLE, /* `value` is the seed. */
    AWI_PART_TAKE,    /* Children: the view, the count. */
    AWI_PART_DROP,
    AWI_PART_GATHER,      /* Children: the source, the indices. */
    AWI_PART_FIELD,       /* The member `text` of a computed child. */
    AWI_PART_REINTERPRET, /* The child's items have the size of `type`. */
    AWI_PART_MAP,         /* Children: the function, then the inputs. See also awi_map_maker. */
    AWI_PART_ZIP,         /* Has no `type` until it is lowered. */
    AWI_PART_MAP_OUTPUT,  /* Children: the function, the output. */
    AWI_PART_SINK,        /* The child is the function. */

    /* Functions. `text` is the code and `address` the helper source; children are bindings. */
    AWI_PART_BUILTIN, /* `value` is the aw_operator. */
    AWI_PART_EXPRESSION,
    AWI_PART_BODY,

    /* `text` is the name, and the child is the view. */
    AWI_PART_BOUND_VALUE,
    AWI_PART_BOUND_TABLE,
    AWI_PART_BOUND_WRITABLE
} awi_part_kind;

enum {
    AWI_READABLE = 1,
    AWI_WRITABLE = 2,
    AWI_DYNAMIC = 4 /* Its length is on the device. */
};

static inline const aw_part *awi_root(const aw_parts *parts)
{
    return &parts->as.list[parts->count - 1];
}

static inline bool awi_is_memory_part(const aw_part *part)
{
    return part->kind >= AWI_PART_BUFFER && part->kind <= AWI_PART_SVM;
}

static inline bool awi_is_one_item(const aw_part *part)
{
    return part->capacity == 1 && part->flags & AWI_READABLE && !(part->flags & AWI_DYNAMIC);
}

/* A part keeps every address as const, though a buffer or writable host memory is not. */
static inline void *awi_writable_address(const aw_part *part)
{
    const union {
        const void *kept;
        void *given;
    } address = {part->address};
    return address.given;
}

/* The root of child number `index`. */
const aw_part *awi_child_part(const aw_part *parent, size_t index);

/* Whether `parts` is one tree: valid, and given. */
static inline bool awi_is_whole(const aw_parts *parts)
{
    return parts->count && parts->count <= AW_MAX_PARTS && awi_root(parts)->span == parts->count;
}

/* An invalid value remembers the writable memory that went into it, which a call that takes it as
 * an output leaves unwritten. This gives part number `index` of that, or NULL after the last. */
const aw_part *awi_named_memory(const aw_parts *parts, size_t index);

/* AW_OK, or the cause for which `parts` is invalid or not given, as this thread's message. */
aw_status awi_check_parts(const aw_parts *parts);

/* A constructor builds its result in steps; after an error the steps do nothing. */

/* Makes `parts` invalid, unless it already is. */
void awi_invalidate(aw_parts *parts, aw_status status, const char *format, ...) AWI_PRINTF(3);

/* Passes an argument's invalidity on to `parts`. Returns whether both are valid. */
bool awi_admit(aw_parts *parts, const char *constructor, const aw_parts *argument);

/* Appends a whole tree, to be a child of a later part. */
void awi_push_tree(aw_parts *parts, const char *constructor, const aw_part *root);

/* Appends `part` as the parent of the last `part.children` trees. */
void awi_push_part(aw_parts *parts, const char *constructor, aw_part part);

/* Whether an option was set. An invalid value counts as set, and is refused when it is taken. */
static inline bool awi_given(const aw_parts *parts)
{
    return parts->count || parts->status;
}

#endif
