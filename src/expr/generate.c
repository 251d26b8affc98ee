/* A program's text: types, the environment, nodes, slots, the kernel file, and last users' code. */
#include "expr/node.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void awi_generate_struct(aw_type type, awi_text *source)
{
    const aw_layout *const layout = awi_layout_of(type);
    if (!layout)
        return;
    /* Many nodes share a type, so each printed struct leaves a mark. */
    const uint64_t hash = awi_hash_type(type);
    char mark[48];
    snprintf(mark, sizeof mark, "#define AW_STRUCT_%016" PRIx64 "\n", hash);
    if (strstr(awi_chars(source), mark))
        return;
    for (size_t i = 0; i < layout->member_count; i++)
        awi_generate_struct(layout->members[i].type, source);
    awi_print(source, "%stypedef struct %s {\n", mark, layout->name);
    for (size_t i = 0; i < layout->member_count; i++) {
        const aw_member *const member = &layout->members[i];
        awi_print(source, "    %s %s", awi_item_name(member->type).chars, member->name);
        if (member->count)
            awi_print(source, "[%zu]", member->count);
        awi_print(source, ";\n");
    }
    awi_print(source, "} %s;\n_Static_assert(sizeof(%s) == %zu, \"the size on the host\");\n",
              layout->name, layout->name, layout->size);
}

static void print_types(const awi_program *program, awi_text *source)
{
    for (const awi_node *node = program->first_node; node; node = node->next) {
        awi_generate_struct(node->range ? node->range->type : node->signature.result, source);
        for (uint32_t i = 0; i < node->signature.input_count; i++)
            awi_generate_struct(node->signature.inputs[i], source);
    }
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (at->type) {
            awi_generate_struct(at->type, source);
            awi_print(source, "typedef %s %s;\n", awi_item_name(at->type).chars, at->name);
        }
}

static void print_environment(const awi_program *program, awi_text *source)
{
    awi_print(source, "#define AW_PARAMETERS(EACH)");
    for (const awi_node *node = program->first_node; node; node = node->next)
        for (uint32_t i = 0; i < node->parameter_count; i++) {
            const awi_parameter *const parameter = &node->parameters[i];
            awi_print(source, " \\\n    EACH(%s, aw_n%u_%s)",
                      parameter->type ? parameter->type : awi_item_name(node->range->type).chars,
                      node->id, parameter->name);
        }
    awi_print(source, "\n#include <anywarp/expr/nodes.cl>\n");
}

static const char *const range_members[] = {"t",     "length",      "address",     "load",
                                            "store", "load_packet", "store_packet"};

static void print_slot(const awi_definition *slot, awi_text *source)
{
    const awi_node *const node = slot->node;
    if (node->function) {
        awi_print(source, "#define %s_apply aw_n%u_apply\n", slot->name, node->id);
        return;
    }
    for (size_t i = 0; i < AWI_COUNT_OF(range_members); i++)
        awi_print(source, "#define %s_%s aw_n%u_%s\n", slot->name, range_members[i], node->id,
                  range_members[i]);
    awi_print(source, "#define %s_moves_packets %d\n", slot->name, node->moves_packets);
}

/* A user's struct or helper may be called `count_t` or `in_length` too. */
static void print_slot_end(const awi_definition *slot, awi_text *source)
{
    for (size_t i = 0; i < AWI_COUNT_OF(range_members); i++)
        awi_print(source, "#undef %s_%s\n", slot->name, range_members[i]);
}

static bool is_first_with_helpers(const awi_program *program, const awi_node *node)
{
    for (const awi_node *earlier = program->first_node; earlier != node; earlier = earlier->next)
        if (earlier->function && earlier->function->helpers &&
            strcmp(earlier->function->helpers, node->function->helpers) == 0)
            return false;
    return true;
}

static void print_functions(const awi_program *program, awi_text *source)
{
    for (const awi_node *node = program->first_node; node; node = node->next) {
        if (!node->function)
            continue;
        if (node->function->helpers && is_first_with_helpers(program, node))
            awi_print(source, "#line 1 \"helpers of %s\"\n%s\n\n", node->function->label,
                      node->function->helpers);
        awi_generate_function(node, source);
    }
}

void awi_generate(const awi_program *program, awi_text *source)
{
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (!at->node && !at->type)
            awi_print(source, "#define %s %" PRId64 "\n", at->name, at->number);
    awi_print(source, "#include <anywarp/expr/types.cl>\n");
    print_types(program, source);
    print_environment(program, source);
    for (const awi_node *node = program->first_node; node; node = node->next)
        (node->range ? awi_generate_range : awi_generate_prototype)(node, source);
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (at->node)
            print_slot(at, source);
    awi_print(source, "#include <anywarp/%s>\n", program->file);
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (at->node && at->node->range)
            print_slot_end(at, source);
    print_functions(program, source);
}
