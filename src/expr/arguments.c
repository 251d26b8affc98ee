/* How the parameters of a program's nodes reach its kernel, as AW_BINDINGS; see cl/expr/nodes.cl.
 *
 * Each argument slows a launch, and a buffer most. So all the numbers travel in one struct, and
 * each view's buffer is passed once.
 *
 * A device may have room for just 1 KiB of arguments, so a program with more *spills*: it reads its
 * numbers and values from scratch.
 */
#include "expr/node.h"

#include "support/numbers.h"

/* For the fault records, the numbers' unused word, and the kernel's own parameters. */
enum { RESERVED_BYTES = 16 * sizeof(uint64_t) };

#define EACH_PARAMETER(program) \
    for (awi_parameter *at = (program)->first_parameter; at; at = at->next)

static uint32_t size_of(const awi_parameter *parameter)
{
    return parameter->kind == AWI_VALUE_PARAMETER ? awi_size_of(parameter->node->range->type)
                                                  : sizeof(uint64_t);
}

/* By view, sharing does not depend on which buffers the caller and the pool happen to give, so a
 * repeated call finds the same program. */
typedef enum sharing { BY_VIEW, BY_BUFFER } sharing;

static bool share_an_argument(const awi_parameter *a, const awi_parameter *b, sharing how)
{
    return a->kind == b->kind && a->as.buffer == b->as.buffer &&
           (how == BY_BUFFER || a->node->range->memory == b->node->range->memory);
}

static void number_buffers(awi_program *program, sharing how)
{
    program->buffer_count = 0;
    EACH_PARAMETER(program) {
        if (at->kind != AWI_BUFFER_PARAMETER)
            continue;
        const awi_parameter *first = program->first_parameter;
        while (!share_an_argument(first, at, how))
            first = first->next;
        at->place = first == at ? program->buffer_count++ : first->place;
        awi_add_to_hash(&program->description, at->place);
    }
}

static void spill(awi_program *program, size_t room)
{
    const size_t most_buffers = room / sizeof(uint64_t) - 1;
    if (program->buffer_count > most_buffers)
        number_buffers(program, BY_BUFFER);
    if (program->buffer_count > most_buffers)
        awi_refuse(program->call, AW_ERROR_LIMIT,
                   "the views and functions take %u different buffers into one kernel, and the "
                   "device has room for %zu",
                   program->buffer_count, most_buffers);
    uint64_t end = 0;
    EACH_PARAMETER(program) {
        if (at->kind == AWI_BUFFER_PARAMETER)
            continue;
        const uint32_t alignment = at->kind == AWI_VALUE_PARAMETER
                                       ? awi_alignment_of(at->node->range->type)
                                       : sizeof(uint64_t);
        at->place = (uint32_t)awi_round_up(end, alignment);
        end = at->place + size_of(at);
    }
    program->spilled_bytes = (uint32_t)awi_round_up(end, AWI_INLINE_WRITE_BYTES);
}

static void place_parameters(awi_program *program)
{
    number_buffers(program, BY_VIEW);
    size_t bytes = program->buffer_count * sizeof(uint64_t);
    EACH_PARAMETER(program) {
        program->number_count += at->kind == AWI_NUMBER_PARAMETER;
        program->value_count += at->kind == AWI_VALUE_PARAMETER;
        if (at->kind != AWI_BUFFER_PARAMETER)
            bytes += awi_round_up(size_of(at), sizeof(uint64_t));
    }
    const size_t room = awi_facts_of(program->call)->max_parameter_bytes - RESERVED_BYTES;
    if (bytes > room)
        spill(program, room);
}

void awi_fit_parameters(awi_program *program)
{
    if (!program->is_fitted)
        place_parameters(program);
    program->is_fitted = true;
    program->key = awi_hash_so_far(&program->description);
}

static void print_parameter(const char *macro, const awi_parameter *parameter, awi_text *source)
{
    const awi_node *const node = parameter->node;
    awi_print(source, " \\\n    %s(%s, aw_n%u_%s, %u)", macro,
              parameter->type ? parameter->type : awi_whole_name(node->range->type).chars, node->id,
              parameter->name, parameter->place);
}

void awi_generate_parameters(const awi_program *program, awi_text *source)
{
    static const char *const macros[] = {[AWI_NUMBER_PARAMETER] = "NUMBER",
                                         [AWI_BUFFER_PARAMETER] = "BUFFER",
                                         [AWI_VALUE_PARAMETER] = "VALUE"};
    awi_print(source, "#define AW_SPILLS %d\n#define AW_BUFFERS(EACH)",
              program->spilled_bytes != 0);
    for (uint32_t i = 0; i < program->buffer_count; i++)
        awi_print(source, " EACH(%u)", i);
    awi_print(source, "\n#define AW_PARAMETERS(NUMBER, BUFFER, VALUE)");
    EACH_PARAMETER(program)
        print_parameter(macros[at->kind], at, source);
    awi_print(source, "\n");
}

size_t awi_count_bindings(const awi_program *program)
{
    const size_t values = program->spilled_bytes ? 0 : program->value_count;
    return 2 + values + program->buffer_count;
}

/* Each of these binds all but the buffers, and returns the argument after its own. */

static awi_argument *bind_spilled(const awi_program *program, awi_argument *argument)
{
    awi_call *const call = program->call;
    char *const bytes = awi_host_memory(call, program->spilled_bytes);
    cl_mem scratch = awi_device_memory(call, program->spilled_bytes);
    EACH_PARAMETER(program)
        if (scratch && at->kind != AWI_BUFFER_PARAMETER)
            memcpy(bytes + at->place,
                   at->kind == AWI_VALUE_PARAMETER ? at->as.bytes : &at->as.number, size_of(at));
    if (scratch)
        awi_plan_inline_write(call, scratch, program->spilled_bytes, bytes);
    *argument = awi_arg_buffer(scratch);
    return argument + 1;
}

static awi_argument *bind_directly(const awi_program *program, awi_argument *argument)
{
    const size_t bytes = (program->number_count + 1) * sizeof(uint64_t);
    uint64_t *numbers = awi_host_memory(program->call, bytes);
    *argument++ = awi_arg_bytes(numbers, bytes);
    EACH_PARAMETER(program)
        if (at->kind == AWI_NUMBER_PARAMETER && numbers)
            *numbers++ = at->as.number;
        else if (at->kind == AWI_VALUE_PARAMETER)
            *argument++ = awi_arg_bytes(at->as.bytes, size_of(at));
    return argument;
}

void awi_bind_parameters(const awi_program *program, awi_argument *arguments)
{
    awi_argument *const buffers =
        (program->spilled_bytes ? bind_spilled : bind_directly)(program, arguments);
    EACH_PARAMETER(program)
        if (at->kind == AWI_BUFFER_PARAMETER)
            buffers[at->place] = awi_arg_buffer(at->as.buffer);
    buffers[program->buffer_count] = awi_arg_buffer(program->call->fault_word);
}
