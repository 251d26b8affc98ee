#include "expr/node.h"

#include "expr/known.h"
#include "runtime/context.h"
#include "runtime/faults.h"
#include "support/hash.h"
#include "support/numbers.h"

enum { WIDEST_WORD = 16 };

static void mix(awi_program *program, uint64_t number)
{
    program->key = awi_hash_number(program->key, number);
}

static void mix_text(awi_program *program, const char *text)
{
    program->key = awi_hash_string(program->key, text);
}

/* A string literal's address stands for its text. */
static void mix_literal(awi_program *program, const char *literal)
{
    mix(program, (uintptr_t)literal);
}

/* Small numbers that decide a node's code. */
typedef union traits {
    uint8_t each[16];
    uint64_t words[2];
} traits;

static void mix_traits(awi_program *program, traits all)
{
    mix(program, all.words[0]);
    mix(program, all.words[1]);
}

static bool is_f64(aw_type scalar)
{
    return scalar == AW_F64;
}

static void mix_type(awi_program *program, const char *label, aw_type type)
{
    mix(program, awi_hash_type(type));
    const aw_device_info *const device = &awi_facts_of(program->call)->info;
    if (!device->has_f64 && awi_has_scalar(type, is_f64))
        awi_refuse(program->call, AW_ERROR_UNSUPPORTED, "%s: %s has no f64 arithmetic", label,
                   device->name);
}

static bool is_usable(const awi_program *program)
{
    return program && awi_ok(program->call);
}

/* A new name, for the caller to give a meaning; NULL once the call has an error. */
static awi_definition *define(awi_program *program, const char *name)
{
    awi_definition *const added = program ? awi_host_memory(program->call, sizeof *added) : NULL;
    if (added) {
        mix_literal(program, name);
        added->name = name;
        added->next = program->definitions;
        program->definitions = added;
    }
    return added;
}

void awi_define(awi_program *program, const char *macro, int64_t value)
{
    awi_definition *const definition = define(program, macro);
    if (!definition)
        return;
    definition->number = value;
    mix(program, (uint64_t)value);
}

void awi_define_type(awi_program *program, const char *name, aw_type type)
{
    awi_definition *const definition = define(program, name);
    if (!definition)
        return;
    definition->type = type;
    mix_type(program, name, type);
}

awi_program *awi_program_new(awi_call *call, const char *file, awi_tile tile)
{
    awi_program *const program = awi_host_memory(call, sizeof *program);
    if (!program)
        return NULL;
    *program = (awi_program){.call = call, .file = file, .tile = tile};
    mix_literal(program, file);
    awi_define(program, "AW_GROUP_SIZE", tile.group_size);
    awi_define(program, "AW_ROWS", tile.rows);
    awi_define(program, "AW_PACKET", tile.packet);
    if (tile.is_bulky)
        awi_define(program, "AW_HAS_BULKY_ITEMS", true);
    return program;
}

/* Returns its argument, which is zeroed, to be filled in. */
static awi_argument *add_parameter(awi_node *node, const char *name, const char *type, size_t size)
{
    awi_parameter *const added = &node->parameters[node->parameter_count++];
    added->name = name;
    added->type = type;
    added->value.size = size;
    return &added->value;
}

static void add_number(awi_node *node, const char *name, const char *type, uint64_t number)
{
    node->parameters[node->parameter_count].is_number = true;
    add_parameter(node, name, type, sizeof number)->immediate.u64 = number;
}

/* A blank node, with room for its children after it; NULL once the call has an error. */
static awi_node *new_node(awi_call *call, uint32_t children)
{
    return awi_host_memory(call, sizeof(awi_node) + children * sizeof(awi_node *));
}

static const awi_node *append(awi_program *program, awi_node *node)
{
    node->id = program->last_node ? program->last_node->id + 1 : 0;
    *(program->last_node ? &program->last_node->next : &program->first_node) = node;
    program->last_node = node;
    program->parameter_count += node->parameter_count;
    for (uint32_t i = 0; i < node->parameter_count; i++) {
        program->number_count += node->parameters[i].is_number;
        program->parameter_bytes += awi_round_up(node->parameters[i].value.size, sizeof(uint64_t));
    }
    return node;
}

/* What a parent asks of a range. */
typedef struct needs {
    bool items, length;
} needs;

static const awi_node *add_range(awi_program *program, const awi_range *range, needs asked);

static const awi_node *add_function(awi_program *program, const awi_function *function,
                                    awi_signature signature)
{
    awi_call *const call = program->call;
    awi_node *const node = new_node(call, function->binding_count);
    if (!node)
        return NULL;
    node->function = function;
    node->signature = signature;
    for (uint32_t i = 0; awi_ok(call) && i < function->binding_count; i++) {
        node->children[i] = add_range(program, function->bindings[i].range, (needs){.items = true});
        mix_text(program, function->bindings[i].name);
        mix(program, function->bindings[i].kind);
    }
    if (function->builtin && awi_ok(call))
        awi_check(call,
                  awi_blame(awi_check_builtin(function->builtin, &signature), function->label));

    mix_traits(program, (traits){{(uint8_t)function->builtin, function->is_body,
                                  (uint8_t)function->binding_count, (uint8_t)signature.input_count,
                                  signature.indexed}});
    mix_text(program, function->text);
    mix_text(program, function->helpers);
    mix_type(program, function->label, signature.result);
    for (uint32_t i = 0; i < signature.input_count; i++)
        mix_type(program, function->label, signature.inputs[i]);
    return append(program, node);
}

static needs needs_of_child(const awi_range *range, needs asked, uint32_t child)
{
    const bool derives_length = asked.length && range->dynamic;
    switch (range->kind) {
    case AWI_TAKE:
        return child ? (needs){.items = asked.length} : asked;
    case AWI_FIT:
        return child ? (needs){.length = asked.length} : asked;
    case AWI_DROP:
        return child ? (needs){.items = true} : (needs){asked.items, true};
    case AWI_REVERSE:
    case AWI_SHUFFLE:
        return (needs){asked.items, true};
    case AWI_LENGTH:
        return (needs){.length = asked.items};
    case AWI_GATHER:
        return child ? (needs){asked.items, derives_length} : (needs){asked.items, asked.items};
    default:
        return (needs){asked.items, derives_length};
    }
}

static void add_memory_parameters(const awi_program *program, awi_node *node)
{
    const awi_range *const range = node->range;
    const uint64_t offset = (uint64_t)range->memory->shift + range->start;
    add_parameter(node, "buffer", "global char *", sizeof(cl_mem))->immediate.buffer =
        range->memory->buffer;
    add_number(node, "offset", "long", offset);
    if (!awi_is_contiguous(range)) {
        add_number(node, "stride", "long", (uint64_t)range->step);
        return;
    }
    const uint32_t packet_bytes = program->tile.packet * awi_size_of(range->type);
    const uint32_t word_bytes = (uint32_t)awi_min(WIDEST_WORD, packet_bytes & -packet_bytes);
    const uint64_t address = awi_address_of(range);
    if (address % word_bytes == 0)
        node->word_bytes = word_bytes;
    const uint64_t multiples = address | awi_size_of(range->type) | WIDEST_WORD;
    node->item_word_bytes = (uint32_t)(multiples & -multiples);
}

static void add_value(awi_node *node)
{
    const awi_range *const range = node->range;
    if (range->type == AW_U32)
        add_number(node, "value", NULL, *(const uint32_t *)range->bytes);
    else if (range->type == AW_U64)
        add_number(node, "value", NULL, *(const uint64_t *)range->bytes);
    else
        add_parameter(node, "value", NULL, awi_size_of(range->type))->bytes = range->bytes;
}

static void add_fault_site(awi_call *call, awi_node *node, aw_status status,
                           const awi_range *blamed, const char *cause)
{
    add_number(node, "site", "uint", awi_fault(call, status, blamed->label, cause));
}

static uint32_t index_site(awi_call *call, const awi_range *gather)
{
    return gather->cause
               ? awi_fault_without_values(call, AW_ERROR_DATA, gather->label, gather->cause)
               : awi_fault(call, AW_ERROR_DATA, gather->label, "an index is outside its view");
}

/* Where to report children of different lengths; 0 if they may differ. */
static uint32_t mismatch_site(awi_call *call, const awi_range *range)
{
    if (!range->has_one_length)
        return 0;
    return range->kind == AWI_FIT ? awi_fault(call, AW_ERROR_DATA, range->children[1]->label,
                                              "is longer than the input turned out to be")
                                  : awi_fault(call, AW_ERROR_DATA, range->label,
                                              "the views of a map or zip differ in length");
}

static void add_parameters(const awi_program *program, awi_node *node)
{
    awi_call *const call = program->call;
    const awi_range *const range = node->range;
    const awi_range_kind kind = range->kind;
    if (node->has_length && (!range->dynamic || kind == AWI_WINDOW))
        add_number(node, "capacity", "ulong", range->capacity);

    if (kind == AWI_MEMORY && node->has_items)
        add_memory_parameters(program, node);
    if (kind == AWI_VALUE && node->has_items)
        add_value(node);
    if (kind == AWI_COUNTING || kind == AWI_WINDOW || kind == AWI_SHUFFLE)
        add_number(node, "start", "ulong", range->start);
    if (kind == AWI_WINDOW)
        add_number(node, "step", "long", (uint64_t)range->step);

    if (kind == AWI_DROP || (kind == AWI_TAKE && node->has_length))
        add_fault_site(call, node, AW_ERROR_DATA, range,
                       "a length or start on the device is outside its view");
    if (kind == AWI_GATHER && node->has_items)
        add_number(node, "site", "uint", index_site(call, range));
    if (kind == AWI_FIT && node->has_length)
        add_fault_site(call, node, AW_ERROR_TRUNCATED, range->children[1],
                       "is shorter than the input turned out to be");
    const bool joins = (kind == AWI_MAP || kind == AWI_ZIP) && range->child_count > 1;
    if (node->has_length && range->dynamic && (joins || kind == AWI_FIT))
        add_number(node, "mismatch_site", "uint", mismatch_site(call, range));
}

static bool moves_packets(const awi_node *node)
{
    switch (node->range->kind) {
    case AWI_MEMORY:
        return node->word_bytes != 0;
    case AWI_COUNTING:
    case AWI_DISCARD:
        return true;
    case AWI_WINDOW:
        return !node->range->step;
    case AWI_TAKE:
    case AWI_FIT:
    case AWI_FIELD:
    case AWI_CONVERT:
    case AWI_MAP_OUTPUT:
        return node->children[0]->moves_packets;
    case AWI_MAP:
    case AWI_ZIP:
        for (uint32_t i = 0; i < node->range->child_count; i++)
            if (!node->children[i]->moves_packets)
                return false;
        return true;
    default:
        return false;
    }
}

static awi_signature signature_within(const awi_range *range)
{
    if (range->kind != AWI_MAP)
        return (awi_signature){
            range->child_count ? range->children[0]->type : 0, 1, {range->type}, true};
    awi_signature signature = {range->type, range->child_count, {0}, true};
    for (uint32_t i = 0; i < range->child_count; i++)
        signature.inputs[i] = range->children[i]->type;
    return signature;
}

static const awi_node *add_range(awi_program *program, const awi_range *range, needs asked)
{
    awi_call *const call = program->call;
    awi_node *const node = new_node(call, range->child_count + 1);
    if (!node)
        return NULL;
    node->range = range;
    node->has_items = asked.items;
    node->has_length = asked.length;
    for (uint32_t i = 0; awi_ok(call) && i < range->child_count; i++)
        node->children[i] = add_range(program, range->children[i], needs_of_child(range, asked, i));
    if (range->kind != AWI_IDENTITY && range->function && asked.items && awi_ok(call))
        node->children[range->child_count] =
            add_function(program, range->function, signature_within(range));
    if (!awi_ok(call))
        return NULL;
    add_parameters(program, node);
    node->moves_packets = moves_packets(node);

    mix_traits(program,
               (traits){{(uint8_t)range->kind, (uint8_t)range->child_count,
                         range->kind == AWI_MEMORY || range->readable,
                         range->kind == AWI_MEMORY || range->writable, range->dynamic,
                         range->kind == AWI_WINDOW && !range->step,
                         (uint8_t)(range->kind == AWI_IDENTITY ? range->function->builtin : 0),
                         asked.items, asked.length, (uint8_t)node->word_bytes,
                         (uint8_t)node->item_word_bytes, (uint8_t)node->parameter_count}});
    mix_type(program, range->label, range->type);
    if (range->kind == AWI_FIELD)
        mix_text(program, range->member);
    return append(program, node);
}

void awi_range_slot(awi_program *program, const char *name, const awi_range *range)
{
    awi_definition *const slot = define(program, name);
    if (slot)
        slot->node = add_range(program, range, (needs){true, true});
}

void awi_function_slot(awi_program *program, const char *name, const awi_function *function,
                       awi_signature signature)
{
    awi_definition *const slot = define(program, name);
    if (slot)
        slot->node = add_function(program, function, signature);
}

void awi_truncation_slot(awi_program *program, const char *name, const awi_range *out,
                         uint64_t most)
{
    if (!is_usable(program))
        return;
    const uint32_t site = out->dynamic || out->capacity < most
                              ? awi_fault(program->call, AW_ERROR_TRUNCATED, out->label,
                                          "is too short for the result")
                              : 0;
    awi_range_slot(program, name, awi_value(program->call, AW_U32, &site));
}

awi_signature awi_operator_on(aw_type type)
{
    return (awi_signature){type, 2, {type, type}, false};
}

awi_signature awi_comparison_of(aw_type type)
{
    return (awi_signature){AW_BOOL, 2, {type, type}, false};
}

awi_signature awi_predicate_of(aw_type type)
{
    return (awi_signature){AW_BOOL, 1, {type}, true};
}

static aw_status explain(const void *program, aw_status status)
{
    if (status == AW_ERROR_BUILD)
        awi_explain_build_error(program);
    return status;
}

static aw_status generate(const void *program, awi_text *source)
{
    return awi_generate(program, source);
}

static bool has_text(const awi_program *program)
{
    const awi_node *node = program->first_node;
    while (node && !(node->function && node->function->text))
        node = node->next;
    return node != NULL;
}

/* For a program that the context has not built. */
static void request(const awi_program *program, bool is_launched)
{
    /* A function's text is compiled even if it never runs, so that a bad one is always noticed. */
    if (is_launched || has_text(program))
        awi_request_program(program->call,
                            (awi_request){NULL, program->key, program, generate, explain});
}

void awi_build_ahead(awi_program *program)
{
    if (!is_usable(program))
        return;
    awi_fit_parameters(program);
    if (!awi_find_program(&program->call->context->programs, program->key))
        request(program, true);
}

void awi_launch(awi_program *program, const char *kernel, uint64_t groups,
                const awi_argument *arguments, size_t argument_count)
{
    if (!is_usable(program))
        return;
    awi_call *const call = program->call;
    const size_t group_size = program->tile.group_size;
    awi_fit_parameters(program);
    const size_t binding_count = awi_count_bindings(program);
    awi_launch_step launch = {.argument_count = binding_count + argument_count,
                              .dimensions = 1,
                              .global_size = {groups * group_size},
                              .group_size = {group_size},
                              .key = program->key,
                              .name = kernel};
    awi_argument *const all = awi_host_memory(call, launch.argument_count * sizeof *all);
    if (!all)
        return;
    awi_programs *const programs = &call->context->programs;
    awi_built *const built = awi_find_program(programs, program->key);
    if (!built)
        request(program, groups != 0);
    else if (groups)
        awi_check(call, awi_get_kernel(programs, built, kernel, &launch.kernel));
    if (!groups)
        return;

    const uint64_t mark = program->spilled_bytes ? awi_scratch_mark(call) : 0;
    awi_bind_parameters(program, all);
    for (size_t i = 0; i < argument_count; i++)
        all[binding_count + i] = arguments[i];
    launch.arguments = all;
    awi_plan_launch(call, launch);
    if (program->spilled_bytes)
        awi_scratch_release(call, mark);
}

awi_argument awi_arg_scratch(const awi_range *scratch)
{
    return awi_arg_buffer(scratch->memory ? scratch->memory->buffer : NULL);
}

void awi_site_slot(awi_call *call, awi_program *program, const char *name, uint32_t site)
{
    awi_range_slot(program, name, awi_value(call, AW_U32, &site));
}
