#include "expr/node.h"

#include "expr/known.h"
#include "runtime/context.h"
#include "runtime/faults.h"
#include "support/hash.h"
#include "support/numbers.h"

#include <string.h>

enum { FUNCTION_KIND = UINT8_MAX /* No range has it. */ };

static void mix(awi_program *program, uint64_t number)
{
    awi_add_to_hash(&program->description, number);
}

static void mix_text(awi_program *program, const char *text)
{
    mix(program, text ? awi_hash_string(0, text) : 0);
}

/* A string literal's address stands for its text. */
static void mix_literal(awi_program *program, const char *literal)
{
    mix(program, (uintptr_t)literal);
}

/* Mixes in six numbers below 256 as one word. */
static void mix_traits(awi_program *program, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                       uint64_t e, uint64_t f)
{
    mix(program, a | b << 8 | c << 16 | d << 24 | e << 32 | f << 40);
}

static bool is_f64(aw_type scalar)
{
    return scalar == AW_F64;
}

static void mix_type(awi_program *program, const char *label, aw_type type)
{
    mix(program, awi_hash_type(type));
    const aw_device_info *const device = &program->call->context->facts.info;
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
    program->call = call;
    program->file = file;
    program->tile = tile;
    mix_literal(program, file);
    mix(program, (uint64_t)tile.group_size << 32 | tile.rows);
    mix(program, (uint64_t)tile.packet << 32 | tile.is_bulky);
    return program;
}

void awi_start_packets_at(awi_program *program, uint64_t index)
{
    if (!program || !index)
        return;
    program->first_packet = index;
    awi_define(program, "AW_HAS_HEAD", true);
    awi_range_slot(program, "head", awi_number(program->call, index));
}

static void add_parameter(awi_program *program, const awi_node *node, awi_parameter_kind kind,
                          const char *name, const char *type, awi_given_as given)
{
    awi_parameter *const added = awi_host_memory(program->call, sizeof *added);
    if (!added)
        return;
    *added = (awi_parameter){NULL, node, name, type, given, kind};
    *(program->last_parameter ? &program->last_parameter->next : &program->first_parameter) = added;
    program->last_parameter = added;
}

static void add_number(awi_program *program, const awi_node *node, const char *name,
                       const char *type, uint64_t number)
{
    add_parameter(program, node, AWI_NUMBER_PARAMETER, name, type, (awi_given_as){number});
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

    mix_traits(program, FUNCTION_KIND, function->builtin, function->is_body,
               function->binding_count, signature.input_count, signature.indexed);
    mix_text(program, function->text);
    mix_text(program, function->helpers);
    mix_literal(program, function->file);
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
    case AWI_GRID:
        return (needs){asked.items, derives_length || (range->dynamic && !range->pitch)};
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

static void add_memory_parameters(awi_program *program, awi_node *node)
{
    const awi_range *const range = node->range;
    const uint64_t offset = (uint64_t)range->memory->shift + range->start;
    add_parameter(program, node, AWI_BUFFER_PARAMETER, "buffer", "global char *",
                  (awi_given_as){.buffer = range->memory->buffer});
    add_number(program, node, "offset", "long", offset);
    if (!awi_is_contiguous(range)) {
        add_number(program, node, "stride", "long", (uint64_t)range->step);
        return;
    }
    if (awi_aligns_packets(range, program->first_packet, program->tile.packet))
        node->word_bytes = awi_packet_word(range->type, program->tile.packet);
    const uint64_t multiples = awi_address_of(range) | (uint64_t)range->step | AWI_WIDEST_WORD;
    node->item_word_bytes = (uint32_t)(multiples & -multiples);
}

static awi_grid_form form_of_grid(const awi_program *program, const awi_range *grid)
{
    const uint64_t packet = program->tile.packet;
    if (grid->dynamic && !grid->pitch)
        return AWI_CYCLE;
    if (program->first_packet || grid->width % packet)
        return AWI_ANY_GRID;
    if (!grid->step)
        return AWI_UNIFORM_GRID;
    return grid->step == 1 && (grid->start | grid->pitch) % packet == 0 ? AWI_PACKET_GRID
                                                                        : AWI_ANY_GRID;
}

static void add_grid_parameters(awi_program *program, awi_node *node)
{
    const awi_range *const range = node->range;
    add_number(program, node, "start", "ulong", range->start);
    add_number(program, node, "width", "ulong", range->width);
    add_number(program, node, "reciprocal", "ulong", UINT64_MAX / range->width);
    add_number(program, node, "pitch", "ulong", range->pitch);
    add_number(program, node, "step", "ulong", (uint64_t)range->step);
    if (range->dynamic)
        add_number(program, node, "times", "ulong", range->capacity / range->children[0]->capacity);
    node->grid_form = range->kind == AWI_GRID ? form_of_grid(program, range) : AWI_ANY_GRID;
    node->has_long_grid = awi_max(range->capacity, range->width) > UINT32_MAX;
    mix(program, 1U + node->has_long_grid + 2U * node->grid_form);
}

static void add_value(awi_program *program, const awi_node *node)
{
    const awi_range *const range = node->range;
    const uint32_t size = awi_size_of(range->type);
    uint64_t word = 0;
    if (size <= sizeof word)
        add_number(program, node, "value", NULL, *(uint64_t *)memcpy(&word, range->bytes, size));
    else
        add_parameter(program, node, AWI_VALUE_PARAMETER, "value", NULL,
                      (awi_given_as){.bytes = range->bytes});
}

static void add_fault_site(awi_program *program, const awi_node *node, aw_status status,
                           const awi_range *blamed, const char *cause)
{
    add_number(program, node, "site", "uint",
               awi_fault(program->call, status, blamed->label, cause));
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

static void add_parameters(awi_program *program, awi_node *node)
{
    awi_call *const call = program->call;
    const awi_range *const range = node->range;
    const awi_range_kind kind = range->kind;
    if (node->has_length && (!range->dynamic || kind == AWI_WINDOW))
        add_number(program, node, "capacity", "ulong", range->capacity);

    if (kind == AWI_MEMORY && node->has_items)
        add_memory_parameters(program, node);
    if (range->width)
        add_grid_parameters(program, node);
    if (kind == AWI_VALUE && node->has_items)
        add_value(program, node);
    if (kind == AWI_COUNTING || kind == AWI_WINDOW || kind == AWI_SHUFFLE)
        add_number(program, node, "start", "ulong", range->start);
    if (kind == AWI_WINDOW)
        add_number(program, node, "step", "long", (uint64_t)range->step);

    if (kind == AWI_DROP || (kind == AWI_TAKE && node->has_length && !range->is_trusted))
        add_fault_site(program, node, AW_ERROR_DATA, range,
                       "a length or start on the device is outside its view");
    if (kind == AWI_GATHER && node->has_items)
        add_fault_site(program, node, AW_ERROR_DATA, range,
                       range->cause ? range->cause : "an index is outside its view");
    if (kind == AWI_FIT && node->has_length)
        add_fault_site(program, node, AW_ERROR_TRUNCATED, range->children[1],
                       "is shorter than the input turned out to be");
    const bool joins = (kind == AWI_MAP || kind == AWI_ZIP) && range->child_count > 1;
    if (node->has_length && range->dynamic && (joins || kind == AWI_FIT))
        add_number(program, node, "mismatch_site", "uint", mismatch_site(call, range));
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
    case AWI_GRID:
        return node->grid_form == AWI_UNIFORM_GRID ||
               (node->grid_form == AWI_PACKET_GRID && node->children[0]->moves_packets);
    case AWI_TAKE:
    case AWI_FIT:
    case AWI_FIELD:
    case AWI_CONVERT:
    case AWI_REINTERPRET:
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

/* The truths about a range's node that decide its code. */
static uint32_t flags_of(const awi_node *node)
{
    const awi_range *const range = node->range;
    const bool is_memory = range->kind == AWI_MEMORY;
    const bool is_constant = range->kind == AWI_WINDOW && !range->step;
    return 1U * (is_memory || range->readable) + 2U * (is_memory || range->writable) +
           4U * range->dynamic + 8U * is_constant + 16U * node->has_items + 32U * node->has_length +
           64U * (range->cause != NULL) + 128U * range->is_trusted;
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

    mix_traits(program, range->kind, range->child_count, flags_of(node),
               range->kind == AWI_IDENTITY ? range->function->builtin : 0, node->word_bytes,
               node->item_word_bytes);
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

void awi_launch(awi_program *program, const char *kernel, uint64_t groups,
                const awi_argument *arguments, size_t argument_count)
{
    if (!is_usable(program))
        return;
    awi_fit_parameters(program);
    awi_call *const call = program->call;
    awi_programs *const programs = &call->context->programs;
    awi_built *const built = awi_find_program(programs, program->key);
    if (!built)
        request(program, groups != 0);
    if (!groups)
        return;

    const size_t binding_count = awi_count_bindings(program);
    awi_argument *const all = awi_host_memory(call, (binding_count + argument_count) * sizeof *all);
    if (!all)
        return;
    const uint64_t mark = program->spilled_bytes ? awi_scratch_mark(call) : 0;
    awi_bind_parameters(program, all);
    for (size_t i = 0; i < argument_count; i++)
        all[binding_count + i] = arguments[i];
    awi_launch_step *const launch = awi_add_launch(call);
    if (!launch)
        return;
    launch->arguments = all;
    launch->argument_count = binding_count + argument_count;
    launch->dimensions = 1;
    launch->group_size[0] = program->tile.group_size;
    launch->global_size[0] = groups * program->tile.group_size;
    launch->key = program->key;
    launch->name = kernel;
    if (built)
        awi_check(call, awi_get_kernel(programs, built, kernel, &launch->kernel));
    if (program->spilled_bytes)
        awi_scratch_release(call, mark);
}

awi_argument awi_arg_copy(awi_call *call, const void *object, size_t size)
{
    void *const kept = awi_host_memory(call, size);
    return (awi_argument){size, kept ? memcpy(kept, object, size) : NULL};
}

awi_argument awi_arg_scratch(const awi_range *scratch)
{
    return awi_arg_buffer(scratch->memory ? scratch->memory->buffer : NULL);
}

void awi_site_slot(awi_call *call, awi_program *program, const char *name, uint32_t site)
{
    awi_range_slot(program, name, awi_value(call, AW_U32, &site));
}
