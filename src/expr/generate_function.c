/* Functions as OpenCL C. A user's text becomes a function of only its inputs and bindings.
 * aw_nID_apply() calls that, converting items to and from the form that users see; see
 * generate_type.c. */
#include "expr/node.h"

#include "expr/scopes.h"
#include "runtime/context.h"
#include "runtime/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_heading(const awi_node *node, awi_text *source)
{
    const awi_signature *const signature = &node->signature;
    awi_print(source, "AW_INLINE %s aw_n%u_apply(const aw_env *env",
              signature->result ? awi_whole_name(signature->result).chars : "void", node->id);
    for (uint32_t i = 0; i < signature->input_count; i++)
        awi_print(source, ", %s %c", awi_whole_name(signature->inputs[i]).chars, (int)('a' + i));
    awi_print(source, "%s)", signature->indexed ? ", ulong i" : "");
}

void awi_generate_prototype(const awi_node *node, awi_text *source)
{
    if (node->function->file)
        awi_print(source, "#include <anywarp/%s>\n", node->function->file);
    print_heading(node, source);
    if (node->function->builtin)
        awi_generate_builtin(node, source);
    else
        awi_print(source, ";\n");
}

awi_source_name awi_name_source(const awi_function *function, bool is_helpers)
{
    awi_source_name name;
    const char *const part = is_helpers ? "helpers of " : "";
    if (function->texts > 1)
        snprintf(name.chars, sizeof name.chars, "%sfunction %d in %s", part, function->ordinal,
                 function->label);
    else
        snprintf(name.chars, sizeof name.chars, "%s%s", part, function->label);
    return name;
}

static void print_table_type(const awi_binding *table, awi_text *source)
{
    awi_print(source, "global %s%s *", table->kind == AWI_PART_BOUND_TABLE ? "const " : "",
              awi_item_name(table->range->type).chars);
}

/* The form in which a function's text sees `type`, and what converts an item to and from it. */
typedef struct form {
    awi_type_name name, opener, closer;
} form;

static form form_in(const awi_function *function, aw_type type)
{
    if (!type)
        return (form){{"void"}};
    return function->file ? (form){awi_whole_name(type)}
                          : (form){awi_value_name(type), awi_opener(type), awi_closer(type)};
}

static void print_text_heading(const awi_node *node, awi_text *source)
{
    const awi_function *const function = node->function;
    const awi_signature *const signature = &node->signature;
    awi_print(source, "#line 1 \"%s\"\nAW_INLINE %s aw_n%u_text(",
              awi_name_source(function, false).chars,
              form_in(function, signature->result).name.chars, node->id);
    for (uint32_t i = 0; i < signature->input_count; i++)
        awi_print(source, "%s%s %c", i ? ", " : "",
                  form_in(function, signature->inputs[i]).name.chars, (int)('a' + i));
    awi_print(source, "%s", signature->indexed ? ", const ulong i" : "");
    for (uint32_t i = 0; i < function->binding_count; i++) {
        const awi_binding *const bound = &function->bindings[i];
        awi_print(source, ", ");
        if (bound->kind == AWI_PART_BOUND_VALUE)
            awi_print(source, "const %s ", form_in(function, bound->range->type).name.chars);
        else
            print_table_type(bound, source);
        awi_print(source, "%s", bound->name);
    }
    awi_print(source, ")");
}

static void print_text_call(const awi_node *node, awi_text *source)
{
    const awi_function *const function = node->function;
    const awi_signature *const signature = &node->signature;
    awi_print(source, "%s(aw_n%u_text(", form_in(function, signature->result).closer.chars,
              node->id);
    for (uint32_t i = 0; i < signature->input_count; i++)
        awi_print(source, "%s%s(%c)", i ? ", " : "",
                  form_in(function, signature->inputs[i]).opener.chars, (int)('a' + i));
    awi_print(source, "%s", signature->indexed ? ", i" : "");
    for (uint32_t i = 0; i < function->binding_count; i++) {
        const awi_binding *const bound = &function->bindings[i];
        if (bound->kind == AWI_PART_BOUND_VALUE) {
            awi_print(source, ", %s(aw_n%u_load(env, 0))",
                      form_in(function, bound->range->type).opener.chars, node->children[i]->id);
        } else {
            awi_print(source, ", (");
            print_table_type(bound, source);
            awi_print(source, ")aw_n%u_address(env, 0)", node->children[i]->id);
        }
    }
    awi_print(source, "));\n");
}

static void print_apply(const awi_node *node, awi_text *source)
{
    const aw_type result = node->signature.result;
    print_text_heading(node, source);
    awi_print(source, ";\n");
    print_heading(node, source);
    if (result && !node->function->file && awi_hides_padding(result) &&
        awi_same_type(result, node->signature.inputs[0])) {
        /* The user's function cannot see the padding, so the result keeps that of `a`. */
        awi_print(source, " { const %s aw_result = ", awi_whole_name(result).chars);
        print_text_call(node, source);
        awi_generate_update(source, "a", "aw_result", result);
        awi_print(source, "    return a; }\n");
    } else {
        awi_print(source, " { %s", result ? "return " : "");
        print_text_call(node, source);
        awi_print(source, "}\n");
    }
}

static aw_status print_text(const awi_node *node, const char *kernel_dir, awi_text *scope)
{
    const awi_function *const function = node->function;
    const awi_source_name name = awi_name_source(function, false);
    awi_text text = {0}, expanded = {0};
    print_text_heading(node, &text);
    /* The text has lines of its own, so a comment or backslash at its end swallows nothing. */
    awi_print(&text, " { %s\n#line 1 \"%s\"\n%s\n\n;}\n",
              function->is_body || !node->signature.result ? "" : "return", name.chars,
              function->text);
    const aw_status status = text.failed
                                 ? awi_out_of_memory()
                                 : awi_expand_source(kernel_dir, name.chars, text.chars, &expanded);
    awi_print_contained(awi_chars(&expanded), scope);
    awi_text_free(&text);
    awi_text_free(&expanded);
    return status;
}

static bool has_text(const awi_node *node)
{
    return node->function && !node->function->builtin;
}

static const char *helpers_of(const awi_node *node)
{
    return node->function->helpers ? node->function->helpers : "";
}

/* The first function from `node` on that has `helpers`, or NULL. */
static const awi_node *next_with(const awi_node *node, const char *helpers)
{
    while (node && !(has_text(node) && strcmp(helpers_of(node), helpers) == 0))
        node = node->next;
    return node;
}

/* A scope is one helper source, and then each function that has it. */
static aw_status print_scope(const awi_node *first, const char *kernel_dir, awi_text *scope)
{
    const char *const helpers = helpers_of(first);
    const awi_source_name name = awi_name_source(first->function, true);
    aw_status status = awi_expand_source(kernel_dir, name.chars, helpers, scope);
    awi_print(scope, "\n");
    for (const awi_node *at = first; at && status == AW_OK; at = next_with(at->next, helpers))
        status = print_text(at, kernel_dir, scope);
    return status;
}

aw_status awi_generate_functions(const awi_program *program, awi_text *source)
{
    size_t functions = 0;
    for (const awi_node *node = program->first_node; node; node = node->next)
        if (has_text(node)) {
            print_apply(node, source);
            functions++;
        }
    awi_text *const scopes = calloc(functions + 1, sizeof *scopes);
    if (!scopes)
        return awi_out_of_memory();
    aw_status status = AW_OK;
    size_t count = 0;
    for (const awi_node *node = program->first_node; node && status == AW_OK; node = node->next)
        if (has_text(node) && next_with(program->first_node, helpers_of(node)) == node)
            status = print_scope(node, program->call->context->programs.compiler.kernel_dir,
                                 &scopes[count++]);
    if (status == AW_OK)
        awi_print_scopes(scopes, count, source);
    while (count)
        awi_text_free(&scopes[--count]);
    free(scopes);
    return status;
}
