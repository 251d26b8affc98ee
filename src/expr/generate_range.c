/* The accessors of one range, mostly as calls of the macros in cl/expr/nodes.cl. */
#include "expr/node.h"

static uint32_t child_id(const awi_node *node, uint32_t index)
{
    return node->children[index]->id;
}

/* Prints AW_<kind>_<part>(node, children..., function). */
static void print_macro(const awi_node *node, const char *kind, const char *part, awi_text *source)
{
    awi_print(source, "AW_%s_%s(aw_n%u", kind, part, node->id);
    for (uint32_t i = 0; i < node->range->child_count + (node->range->function != NULL); i++)
        awi_print(source, ", aw_n%u", child_id(node, i));
    awi_print(source, ")\n");
}

static const char *macro_kind(const awi_node *node)
{
    static const char *const grids[] = {[AWI_ANY_GRID] = "GRID",
                                        [AWI_PACKET_GRID] = "PACKET_GRID",
                                        [AWI_UNIFORM_GRID] = "UNIFORM_GRID",
                                        [AWI_CYCLE] = "CYCLE"};
    static const char *const kinds[] = {
        [AWI_VALUE] = "VALUE",        [AWI_COUNTING] = "COUNTING",
        [AWI_DISCARD] = "DISCARD",    [AWI_WINDOW] = "WINDOW",
        [AWI_REVERSE] = "REVERSE",    [AWI_TAKE] = "TAKE",
        [AWI_DROP] = "DROP",          [AWI_FIT] = "FIT",
        [AWI_LENGTH] = "LENGTH",      [AWI_GATHER] = "GATHER",
        [AWI_CONVERT] = "CONVERT",    [AWI_SHUFFLE] = "SHUFFLE",
        [AWI_SINK] = "SINK",          [AWI_MAP_OUTPUT] = "MAP_OUTPUT",
        [AWI_REINTERPRET] = "CONVERT"};
    const awi_range *const range = node->range;
    if (range->kind == AWI_GRID)
        return grids[node->grid_form];
    if (range->kind == AWI_GATHER && range->cause)
        return "CHECKED";
    if (range->is_trusted)
        return "TRUSTED_TAKE";
    return range->kind == AWI_WINDOW && !range->step ? "CONSTANT" : kinds[range->kind];
}

static void print_length(const awi_node *node, awi_text *source)
{
    const awi_range *const range = node->range;
    if (!range->dynamic) {
        awi_print(source, "AW_FIXED_LENGTH(aw_n%u)\n", node->id);
    } else if (range->kind <= AWI_GATHER) {
        print_macro(node, macro_kind(node), "LENGTH", source);
    } else if (range->child_count == 1) {
        awi_print(source, "AW_CHILD_LENGTH(aw_n%u, aw_n%u)\n", node->id, child_id(node, 0));
    } else {
        awi_print(source, "AW_JOINED_LENGTH(aw_n%u,", node->id);
        for (uint32_t i = 0; i < range->child_count; i++)
            awi_print(source, " AW_MEET_LENGTH(aw_n%u)", child_id(node, i));
        awi_print(source, ")\n");
    }
}

static void print_memory(const awi_node *node, awi_text *source)
{
    static const char *const words[] = {
        [1] = "uchar", [2] = "uchar2", [4] = "uint", [8] = "uint2", [16] = "uint4"};
    awi_print(source, "AW_%s_MEMORY(aw_n%u)\n",
              awi_is_contiguous(node->range) ? "CONTIGUOUS" : "STRIDED", node->id);
    if (node->word_bytes)
        awi_print(source, "AW_PACKETS_BY_WORD(aw_n%u, %s)\n", node->id, words[node->word_bytes]);
    else
        awi_print(source, "AW_LOAD_PACKET_BY_ITEM(aw_n%u) AW_STORE_PACKET_BY_ITEM(aw_n%u)\n",
                  node->id, node->id);
}

/* Prints aw_nID_from(env, children's items..., i), which makes an item of a map, zip or field. */
static void print_maker(const awi_node *node, awi_text *source)
{
    const awi_range *const range = node->range;
    awi_print(source, "AW_INLINE aw_n%u_t aw_n%u_from(const aw_env *env", node->id, node->id);
    for (uint32_t i = 0; i < range->child_count; i++)
        awi_print(source, ", aw_n%u_t s%u", child_id(node, i), i);
    awi_print(source, ", ulong i) { return ");
    if (range->kind == AWI_FIELD) {
        /* The packed vector is a struct, with no x, y and z of its own. */
        const bool is_packed = range->children[0]->type == AW_PACKED_F32X3;
        awi_print(source, "%s(s0).%s; }\n", is_packed ? "aw_packed_value" : "", range->member);
        return;
    }
    if (range->kind == AWI_MAP)
        awi_print(source, "aw_n%u_apply(env, ", child_id(node, range->child_count));
    else
        awi_print(source, "(aw_n%u_t){", node->id);
    for (uint32_t i = 0; i < range->child_count; i++)
        awi_print(source, "s%u, ", i);
    if (range->width)
        awi_print(source, "AW_GRID_INDEX(aw_n%u)); }\n", node->id);
    else
        awi_print(source, "%s; }\n", range->kind == AWI_MAP ? "i)" : "}");
}

static void print_joined_loads(const awi_node *node, awi_text *source)
{
    const uint32_t count = node->range->child_count;
    print_maker(node, source);
    awi_print(source, "AW_LOAD(aw_n%u) { return aw_n%u_from(env", node->id, node->id);
    for (uint32_t i = 0; i < count; i++)
        awi_print(source, ", aw_n%u_load(env, i)", child_id(node, i));
    awi_print(source, ", i); }\nAW_LOAD_PACKET(aw_n%u) {", node->id);
    for (uint32_t i = 0; i < count; i++)
        awi_print(source, " aw_n%u_t s%u[AW_PACKET]; aw_n%u_load_packet(env, i, s%u);",
                  child_id(node, i), i, child_id(node, i), i);
    awi_print(source, " AW_EACH(k, AW_PACKET) items[k] = aw_n%u_from(env", node->id);
    for (uint32_t i = 0; i < count; i++)
        awi_print(source, ", s%u[k]", i);
    awi_print(source, ", i + k); }\n");
}

static void print_zip_stores(const awi_node *node, awi_text *source)
{
    const uint32_t count = node->range->child_count;
    awi_print(source, "AW_STORE(aw_n%u) {", node->id);
    for (uint32_t i = 0; i < count; i++)
        awi_print(source, " aw_n%u_store(env, i, item.s%u);", child_id(node, i), i);
    awi_print(source, " }\nAW_STORE_PACKET(aw_n%u) {", node->id);
    for (uint32_t i = 0; i < count; i++)
        awi_print(source, " AW_STORE_MEMBERS(aw_n%u, s%u)", child_id(node, i), i);
    awi_print(source, " }\n");
}

/* Prints aw_nID_NAME(from), which converts one item. */
static void print_converter(const awi_node *node, const char *name, aw_type to, aw_type from,
                            awi_text *source)
{
    awi_print(source, "AW_INLINE %s aw_n%u_%s(%s from) { %s to;\n", awi_whole_name(to).chars,
              node->id, name, awi_whole_name(from).chars, awi_whole_name(to).chars);
    awi_generate_conversion(source, "to", to, "from", from);
    awi_print(source, "    return to; }\n");
}

static void print_items(const awi_node *node, awi_text *source)
{
    const awi_range *const range = node->range;
    switch (range->kind) {
    case AWI_MEMORY:
        print_memory(node, source);
        return;
    case AWI_IDENTITY:
        awi_print(source, "AW_LOAD(aw_n%u) { aw_n%u_t to;\n", node->id, node->id);
        awi_generate_identity(source, "to", range->type, range->function->builtin);
        awi_print(source, "    return to; }\nAW_LOAD_PACKET_BY_ITEM(aw_n%u)\n", node->id);
        return;
    case AWI_FIELD:
    case AWI_MAP:
    case AWI_ZIP:
        if (range->readable)
            print_joined_loads(node, source);
        if (range->writable)
            print_zip_stores(node, source);
        return;
    case AWI_COUNTING:
        print_converter(node, "from", range->type, AW_I64, source);
        break;
    case AWI_GATHER:
        if (range->cause)
            awi_print(source, "enum { aw_n%u_shows_index = %d };\n", node->id,
                      range->children[1]->type == AW_BOOL);
        break;
    case AWI_CONVERT:
        print_converter(node, "from", range->type, range->children[0]->type, source);
        print_converter(node, "back", range->children[0]->type, range->type, source);
        break;
    case AWI_REINTERPRET:
        print_macro(node, "REINTERPRET", "CONVERTERS", source);
        break;
    default:
        break;
    }
    if (range->readable)
        print_macro(node, macro_kind(node), "READER", source);
    if (range->writable)
        print_macro(node, macro_kind(node), "WRITER", source);
}

void awi_generate_range(const awi_node *node, awi_text *source)
{
    if (node->range->kind == AWI_SHUFFLE)
        awi_print(source, "#include <anywarp/expr/shuffle.cl>\n");
    if (node->range->width)
        awi_print(source, "#include <anywarp/expr/grid.cl>\nAW_GRID(aw_n%u, %s)\n", node->id,
                  node->has_long_grid ? "ulong" : "uint");
    awi_print(source, "typedef %s aw_n%u_t;\n", awi_whole_name(node->range->type).chars, node->id);
    if (node->has_length)
        print_length(node, source);
    if (node->has_items)
        print_items(node, source);
}
