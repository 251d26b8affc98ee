#include "expr/parts.h"

#include "support/numbers.h"

#include <stdio.h>
#include <string.h>

const aw_part *awi_child_part(const aw_part *parent, size_t index)
{
    const aw_part *child = parent - 1;
    for (size_t later = parent->children - 1 - index; later; later--)
        child -= child->span;
    return child;
}

/* In an invalid value, the named memory follows the message, and ends at a part of no kind. */
enum {
    FIRST_NAMED = sizeof((aw_parts *)0)->as.message / sizeof(aw_part) + 1,
    MOST_NAMED = AW_MAX_PARTS - FIRST_NAMED
};

static bool is_invalid(const aw_parts *parts)
{
    return parts->status != AW_OK && !parts->count;
}

const aw_part *awi_named_memory(const aw_parts *parts, size_t index)
{
    if (!is_invalid(parts) || index >= MOST_NAMED)
        return NULL;
    const aw_part *const part = &parts->as.list[FIRST_NAMED + index];
    return awi_is_memory_part(part) ? part : NULL;
}

static void remember_memory(aw_parts *invalid, const aw_part *list, size_t count)
{
    size_t named = 0;
    while (awi_named_memory(invalid, named))
        named++;
    for (size_t i = 0; i < count && named < MOST_NAMED; i++)
        if (awi_is_memory_part(&list[i]) && list[i].flags & AWI_WRITABLE)
            invalid->as.list[FIRST_NAMED + named++] = list[i];
}

aw_status awi_check_parts(const aw_parts *parts)
{
    if (is_invalid(parts))
        return awi_fail((aw_status)parts->status, "%.*s", (int)sizeof parts->as.message,
                        parts->as.message);
    if (awi_is_whole(parts))
        return AW_OK;
    return awi_fail(AW_ERROR_ARGUMENT, parts->count ? "is not initialised" : "is not given");
}

void awi_invalidate(aw_parts *parts, aw_status status, const char *format, ...)
{
    if (parts->status != AW_OK)
        return;
    const aw_parts before = *parts;
    *parts = (aw_parts){.status = status};
    remember_memory(parts, before.as.list, awi_min(before.count, AW_MAX_PARTS));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parts->as.message, sizeof parts->as.message, format, arguments);
    va_end(arguments);
}

bool awi_admit(aw_parts *parts, const char *constructor, const aw_parts *argument)
{
    if (is_invalid(argument))
        awi_invalidate(parts, (aw_status)argument->status, "%.*s",
                       (int)sizeof argument->as.message - 1, argument->as.message);
    else if (!awi_is_whole(argument))
        awi_invalidate(parts, AW_ERROR_ARGUMENT, "%s: an argument is zeroed or not initialised",
                       constructor);
    if (is_invalid(argument))
        remember_memory(parts, &argument->as.list[FIRST_NAMED], MOST_NAMED);
    else if (is_invalid(parts) && awi_is_whole(argument))
        remember_memory(parts, argument->as.list, argument->count);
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
    if (!has_room(parts, constructor, root->span)) {
        remember_memory(parts, root + 1 - root->span, root->span);
        return;
    }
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
