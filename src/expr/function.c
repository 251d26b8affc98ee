/* The public constructors of functions. */
#include "expr/parts.h"
#include "expr/type.h"

#include <string.h>

/* As a literal, it is made in the caller's memory and not copied there. */
#define OF_ONE_PART(...) ((aw_function){{.count = 1, .as.list = {{.span = 1, __VA_ARGS__}}}})

aw_function aw_builtin(aw_operator which)
{
    if (which >= AW_OPERATOR_PLUS && which <= AW_OPERATOR_NONZERO)
        return OF_ONE_PART(.kind = AWI_PART_BUILTIN, .value = which);
    aw_function invalid = {0};
    awi_invalidate(&invalid.parts, AW_ERROR_ARGUMENT, "aw_builtin: %d is not an operator",
                   (int)which);
    return invalid;
}

static bool is_text(const char *text)
{
    return text && strnlen(text, AW_MAX_TEXT + 1) <= AW_MAX_TEXT;
}

static void admit_text(aw_function *function, const char *constructor, const char *text)
{
    if (!text)
        awi_invalidate(&function->parts, AW_ERROR_ARGUMENT, "%s: the text is NULL", constructor);
    else if (!is_text(text))
        awi_invalidate(&function->parts, AW_ERROR_LIMIT,
                       "%s: the text is over the limit of %u bytes", constructor, AW_MAX_TEXT);
}

static aw_function from_text(const char *constructor, awi_part_kind kind, const char *text)
{
    if (is_text(text))
        return OF_ONE_PART(.kind = (uint16_t)kind, .text = text);
    aw_function invalid = {0};
    admit_text(&invalid, constructor, text);
    return invalid;
}

aw_function aw_expr(const char *expression)
{
    return from_text(__func__, AWI_PART_EXPRESSION, expression);
}

aw_function aw_body(const char *statements)
{
    return from_text(__func__, AWI_PART_BODY, statements);
}

static bool admit_written(aw_function *result, const char *constructor, const aw_function *function)
{
    if (awi_admit(&result->parts, constructor, &function->parts) &&
        awi_root(&function->parts)->kind == AWI_PART_BUILTIN)
        awi_invalidate(&result->parts, AW_ERROR_ARGUMENT, "%s: a built-in operator takes none",
                       constructor);
    return result->parts.status == AW_OK;
}

aw_function aw_helpers(aw_function function, const char *source)
{
    aw_function result = {0};
    admit_text(&result, __func__, source);
    if (!admit_written(&result, __func__, &function))
        return result;
    function.parts.as.list[function.parts.count - 1].address = source;
    return function;
}

static void admit_binding(aw_function *result, const char *constructor, awi_part_kind kind,
                          const aw_part *view)
{
    if (kind == AWI_PART_BOUND_VALUE) {
        if (!awi_is_one_item(view))
            awi_invalidate(&result->parts, AW_ERROR_SIZE,
                           "aw_bind: the view is not one item; aw_bind_table() binds several");
    } else if (!awi_is_memory_part(view) || view->step != awi_size_of(view->type)) {
        awi_invalidate(&result->parts, AW_ERROR_ARGUMENT, "%s: the view is not contiguous memory",
                       constructor);
    } else if (kind == AWI_PART_BOUND_WRITABLE && !(view->flags & AWI_WRITABLE)) {
        awi_invalidate(&result->parts, AW_ERROR_ARGUMENT, "%s: the view is read-only", constructor);
    }
}

static aw_function bind(const char *constructor, awi_part_kind kind, const aw_function *function,
                        const char *name, const aw_view *view)
{
    aw_function result = {0};
    if (!awi_is_identifier(name)) {
        awi_invalidate(&result.parts, AW_ERROR_ARGUMENT,
                       "%s: the name \"%.64s\" is not an identifier", constructor,
                       name ? name : "");
        return result;
    }
    if (!admit_written(&result, constructor, function) ||
        !awi_admit(&result.parts, constructor, &view->parts))
        return result;
    admit_binding(&result, constructor, kind, awi_root(&view->parts));

    const aw_part *const old_root = awi_root(&function->parts);
    aw_part root = *old_root;
    root.children = 1;
    for (size_t i = 0; i < old_root->children; i++) {
        const aw_part *const earlier = awi_child_part(old_root, i);
        if (strcmp(earlier->text, name) != 0) {
            awi_push_tree(&result.parts, constructor, earlier);
            root.children++;
        }
    }
    awi_push_tree(&result.parts, constructor, awi_root(&view->parts));
    awi_push_part(&result.parts, constructor,
                  (aw_part){.kind = (uint16_t)kind, .children = 1, .text = name});
    awi_push_part(&result.parts, constructor, root);
    return result;
}

aw_function aw_bind(aw_function function, const char *name, aw_view value)
{
    return bind(__func__, AWI_PART_BOUND_VALUE, &function, name, &value);
}

aw_function aw_bind_table(aw_function function, const char *name, aw_view table)
{
    return bind(__func__, AWI_PART_BOUND_TABLE, &function, name, &table);
}

aw_function aw_bind_writable(aw_function function, const char *name, aw_view table)
{
    return bind(__func__, AWI_PART_BOUND_WRITABLE, &function, name, &table);
}
