#include "expr/parts.h"

#include <stdio.h>
#include <string.h>

const aw_part *awi_child_part(const aw_part *parent, size_t index)
{
    const aw_part *child = parent - 1;
    for (size_t later = parent->children - 1 - index; later; later--)
        child -= child->span;
    return child;
}

static bool is_whole(const aw_parts *parts)
{
    return parts->count && parts->count <= AW_MAX_PARTS && awi_root(parts)->span == parts->count;
}

aw_status awi_check_parts(const aw_parts *parts)
{
    if (parts->status != AW_OK && !parts->count)
        return awi_fail((aw_status)parts->status, "%.*s", (int)sizeof parts->as.message,
                        parts->as.message);
    if (is_whole(parts))
        return AW_OK;
    return awi_fail(AW_ERROR_ARGUMENT, parts->count ? "is not initialised" : "is not given");
}

void awi_invalidate(aw_parts *parts, aw_status status, const char *format, ...)
{
    if (parts->status != AW_OK)
        return;
    parts->count = 0;
    parts->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parts->as.message, sizeof parts->as.message, format, arguments);
    va_end(arguments);
}

bool awi_admit(aw_parts *parts, const char *constructor, const aw_parts *argument)
{
    if (argument->status != AW_OK && !argument->count)
        awi_invalidate(parts, (aw_status)argument->status, "%.*s",
                       (int)sizeof argument->as.message - 1, argument->as.message);
    else if (!is_whole(argument))
        awi_invalidate(parts, AW_ERROR_ARGUMENT, "%s: an argument is zeroed or not initialised",
                       constructor);
    return parts->status == AW_OK;
}

static bool has_room(aw_parts *parts, const char *constructor, size_t more)
{
    if (parts->count + more > AW_MAX_PARTS)
        awi_invalidate(parts, AW_ERROR_LIMIT, "%s: the nest has more than the limit of %d parts",
                       constructor, AW_MAX_PARTS);
    return parts->status == AW_OK;
}

void awi_push_tree(aw_parts *parts, const char *constructor, const aw_part *root)
{
    if (!has_room(parts, constructor, root->span))
        return;
    memcpy(&parts->as.list[parts->count], root + 1 - root->span, root->span * sizeof *root);
    parts->count += root->span;
}

void awi_push_part(aw_parts *parts, const char *constructor, aw_part part)
{
    if (!has_room(parts, constructor, 1))
        return;
    part.span = 1;
    for (size_t i = 0; i < part.children; i++)
        part.span = (uint16_t)(part.span + parts->as.list[parts->count - part.span].span);
    parts->as.list[parts->count++] = part;
}
