/* How the parameters of a program's nodes reach its kernel, as AW_BINDINGS; see cl/expr/nodes.cl.
 *
 * As a rule they are kernel arguments. A device may have room for just 1 KiB of those, so a program
 * with more *spills*: it takes each buffer once, and reads its numbers and values from scratch.
 */
#include "expr/node.h"

#include "support/hash.h"
#include "support/numbers.h"

/* For the fault records, the numbers' unused word, and the kernel's own parameters. */
enum { RESERVED_BYTES = 16 * sizeof(uint64_t) };

/* Each parameter, as `at`, with its `node`. */
#define EACH_PARAMETER(program)                                                                   \
    for (awi_node *node = (program)->first_node; node; node = node->next)                         \
        for (awi_parameter *at = node->parameters; at < node->parameters + node->parameter_count; \
             at++)

static bool is_buffer(const awi_node *node, const awi_parameter *parameter)
{
    return !parameter->is_number && node->range->kind == AWI_MEMORY;
}

typedef bool sameness(const awi_memory *a, const awi_memory *b);

/* Unlike the second, this does not depend on which buffers the caller and the pool happen to give,
 * so a repeated call finds the same program. */
static bool is_one_view(const awi_memory *a, const awi_memory *b)
{
    return a == b;
}

static bool is_one_buffer(const awi_memory *a, const awi_memory *b)
{
    return a->buffer == b->buffer;
}

static const awi_parameter *first_like(const awi_program *program, const awi_memory *memory,
                                       sameness *is_same)
{
    EACH_PARAMETER(program)
        if (is_buffer(node, at) && is_same(node->range->memory, memory))
            return at;
    return NULL;
}

/* Numbers the distinct buffers. Returns whether they fit in `room` bytes, beside the scratch. */
static bool place_buffers(awi_program *program, sameness *is_same, size_t room)
{
    program->buffer_count = 0;
    EACH_PARAMETER(program)
        if (is_buffer(node, at)) {
            const awi_parameter *const first = first_like(program, node->range->memory, is_same);
            at->place = first == at ? program->buffer_count++ : first->place;
        }
    return (program->buffer_count + 1) * sizeof(uint64_t) <= room;
}

static void spill(awi_program *program, size_t room)
{
    if (!place_buffers(program, is_one_view, room) && !place_buffers(program, is_one_buffer, room))
        awi_refuse(program->call, AW_ERROR_LIMIT,
                   "the views and functions take %u different buffers into one kernel, and the "
                   "device has room for %zu",
                   program->buffer_count, room / sizeof(uint64_t) - 1);
    uint64_t end = 0;
    EACH_PARAMETER(program)
        if (is_buffer(node, at)) {
            program->key = awi_hash_number(program->key, at->place);
        } else {
            const uint32_t alignment =
                at->is_number ? sizeof(uint64_t) : awi_alignment_of(node->range->type);
            at->place = (uint32_t)awi_round_up(end, alignment);
            end = at->place + at->value.size;
        }
    program->spilled_bytes = (uint32_t)awi_round_up(end, AWI_INLINE_WRITE_BYTES);
}

void awi_fit_parameters(awi_program *program)
{
    const size_t room = awi_facts_of(program->call)->max_parameter_bytes - RESERVED_BYTES;
    if (program->parameter_bytes > room && !program->spilled_bytes)
        spill(program, room);
}

static void print_list(const awi_program *program, bool numbers, awi_text *source)
{
    EACH_PARAMETER(program)
        if (at->is_number == numbers)
            awi_print(source, " \\\n    EACH(%s, aw_n%u_%s)",
                      at->type ? at->type : awi_whole_name(node->range->type).chars, node->id,
                      at->name);
}

static void print_spilled(const awi_program *program, awi_text *source)
{
    awi_print(source, "#define AW_NUMBERS(EACH)\n"
                      "#define AW_PARAMETERS(EACH) EACH(global const char *restrict, aw_spilled)");
    for (uint32_t i = 0; i < program->buffer_count; i++)
        awi_print(source, " EACH(global char *, aw_buffer%u)", i);
    awi_print(source, "\n#define AW_SPILLED(BUFFER, NUMBER, VALUE)");
    EACH_PARAMETER(program)
        awi_print(source, " \\\n    %s(%s, aw_n%u_%s, %u)",
                  is_buffer(node, at) ? "BUFFER"
                  : at->is_number     ? "NUMBER"
                                      : "VALUE",
                  at->type ? at->type : awi_whole_name(node->range->type).chars, node->id, at->name,
                  at->place);
    awi_print(source, "\n");
}

void awi_generate_parameters(const awi_program *program, awi_text *source)
{
    if (program->spilled_bytes) {
        print_spilled(program, source);
        return;
    }
    awi_print(source, "#define AW_NUMBERS(EACH)");
    print_list(program, true, source);
    awi_print(source, "\n#define AW_PARAMETERS(EACH)");
    print_list(program, false, source);
    awi_print(source, "\n#define AW_SPILLED(BUFFER, NUMBER, VALUE)\n");
}

size_t awi_count_bindings(const awi_program *program)
{
    return 2 + (program->spilled_bytes ? 1 + program->buffer_count
                                       : program->parameter_count - program->number_count);
}

static void bind_spilled(const awi_program *program, awi_argument *arguments)
{
    awi_call *const call = program->call;
    char *const bytes = awi_host_memory(call, program->spilled_bytes);
    cl_mem scratch = awi_device_memory(call, program->spilled_bytes);
    if (!scratch)
        return;
    *arguments++ = awi_arg_u64(0);
    *arguments++ = awi_arg_buffer(scratch);
    EACH_PARAMETER(program)
        if (is_buffer(node, at))
            arguments[at->place] = at->value;
        else
            memcpy(bytes + at->place, at->is_number ? &at->value.immediate : at->value.bytes,
                   at->value.size);
    awi_plan_inline_write(call, scratch, program->spilled_bytes, bytes);
}

static void bind_directly(const awi_program *program, awi_argument *arguments)
{
    const size_t bytes = (program->number_count + 1) * sizeof(uint64_t);
    uint64_t *numbers = awi_host_memory(program->call, bytes);
    if (!numbers)
        return;
    *arguments++ = (awi_argument){.size = bytes, .bytes = numbers};
    EACH_PARAMETER(program)
        if (at->is_number)
            *numbers++ = at->value.immediate.u64;
        else
            *arguments++ = at->value;
}

void awi_bind_parameters(const awi_program *program, awi_argument *arguments)
{
    arguments[0] = awi_arg_buffer(program->call->fault_word);
    (program->spilled_bytes ? bind_spilled : bind_directly)(program, arguments + 1);
}
