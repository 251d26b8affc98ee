/* A program's text: types, the environment, nodes, slots, the kernel file, and last users' code. */
#include "expr/node.h"

#include <inttypes.h>

static bool is_bool(aw_type scalar)
{
    return scalar == AW_BOOL;
}

/* A `bool` must hold 0 or 1. Items are normalised as a function receives them, but a bound table is
 * read in place, so a struct in one cannot have members of that type. */
static bool may_declare_bool_members(const awi_program *program)
{
    for (const awi_node *node = program->first_node; node; node = node->next)
        for (uint32_t i = 0; node->function && i < node->function->binding_count; i++) {
            const awi_binding *const bound = &node->function->bindings[i];
            if (bound->kind != AWI_PART_BOUND_VALUE && awi_layout_of(bound->range->type) &&
                awi_has_scalar(bound->range->type, is_bool))
                return false;
        }
    return true;
}

static void print_types(const awi_program *program, awi_text *source)
{
    for (const awi_node *node = program->first_node; node; node = node->next) {
        awi_generate_type(node->range ? node->range->type : node->signature.result, source);
        for (uint32_t i = 0; i < node->signature.input_count; i++)
            awi_generate_type(node->signature.inputs[i], source);
    }
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (at->type) {
            awi_generate_type(at->type, source);
            awi_print(source, "typedef %s %s;\n", awi_whole_name(at->type).chars, at->name);
        }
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
    awi_print(source, "#define %s_word_bytes %u\n", slot->name, node->item_word_bytes);
    if (node->item_word_bytes)
        awi_print(source, "#define %s_bytes(env, i) ((global char *)aw_n%u_address(env, i))\n",
                  slot->name, node->id);
    else
        awi_print(source, "#define %s_bytes(env, i) ((global char *)0)\n", slot->name);
}

/* Undefines a slot's macros ahead of users' code, which may have its own `in_length`. */
static void print_slot_end(const awi_definition *slot, awi_text *source)
{
    for (size_t i = 0; i < AWI_COUNT_OF(range_members); i++)
        awi_print(source, "#undef %s_%s\n", slot->name, range_members[i]);
    awi_print(source, "#undef %s_word_bytes\n#undef %s_bytes\n", slot->name, slot->name);
}

void awi_print_fitting_lanes(const aw_device_info *device, uint32_t size, awi_text *source)
{
    if (size % device->lane_width)
        awi_print(source,
                  "#undef AW_BACKEND\n#define AW_BACKEND %d\n"
                  "#undef AW_LANES\n#define AW_LANES %u\n",
                  AW_BACKEND_PLAIN, size & -size);
}

static void print_tile(awi_tile tile, awi_text *source)
{
    awi_print(source, "#define AW_GROUP_SIZE %u\n#define AW_ROWS %u\n#define AW_PACKET %u\n",
              tile.group_size, tile.rows, tile.packet);
    if (tile.is_bulky)
        awi_print(source, "#define AW_HAS_BULKY_ITEMS 1\n");
}

aw_status awi_generate(const awi_program *program, awi_text *source)
{
    print_tile(program->tile, source);
    awi_print_fitting_lanes(&awi_facts_of(program->call)->info, program->tile.group_size, source);
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (!at->node && !at->type)
            awi_print(source, "#define %s %" PRId64 "\n", at->name, at->number);
    if (may_declare_bool_members(program))
        awi_print(source, "#define AW_BOOL_MEMBER bool\n");
    awi_print(source, "#include <anywarp/expr/types.cl>\n");
    print_types(program, source);
    awi_generate_parameters(program, source);
    awi_print(source, "#include <anywarp/expr/nodes.cl>\n");
    for (const awi_node *node = program->first_node; node; node = node->next)
        (node->range ? awi_generate_range : awi_generate_prototype)(node, source);
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (at->node)
            print_slot(at, source);
    awi_print(source, "#include <anywarp/%s>\n", program->file);
    for (const awi_definition *at = program->definitions; at; at = at->next)
        if (at->node && at->node->range)
            print_slot_end(at, source);
    const aw_status status = awi_generate_functions(program, source);
    return status == AW_OK && source->failed ? awi_out_of_memory() : status;
}
