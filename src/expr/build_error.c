/* The message for a program that does not compile: which of the caller's functions is at fault,
 * its text, and the compiler's log. */
#include "expr/node.h"

#include "support/numbers.h"

#include <stdlib.h>

enum { MOST_QUOTED = 300 };

static bool is_callers_text(const awi_node *node)
{
    return node->function && node->function->text && node->function->ordinal;
}

/* A place in the log that names a line of some source. */
typedef struct mention {
    const char *at; /* NULL for none. */
    unsigned long line;
} mention;

/* The first "NAME:LINE" that starts a diagnostic, which drivers put before or after its "error: ".
 * Warnings are passed over. */
static mention first_error_in(const char *log, const char *name)
{
    const size_t length = strlen(name);
    for (const char *line = log; line; line = strchr(line, '\n'), line += line != NULL) {
        const bool is_marked = awi_starts_with(line, "error: ");
        const char *const place = is_marked ? line + strlen("error: ") : line;
        if (strncmp(place, name, length) != 0 || place[length] != ':')
            continue;
        char *rest;
        const unsigned long number = strtoul(place + length + 1, &rest, 10);
        if (is_marked || awi_starts_with(rest + strspn(rest, "0123456789: "), "error"))
            return (mention){line, number};
    }
    return (mention){0};
}

/* Prints `text`, or if that is long, the start of its line `number`. */
static void print_excerpt(const char *text, unsigned long number, awi_text *message)
{
    size_t length = strlen(text);
    if (length > MOST_QUOTED) {
        for (; number > 1 && strchr(text, '\n'); number--)
            text = strchr(text, '\n') + 1;
        length = awi_min(strcspn(text, "\n"), MOST_QUOTED);
        awi_print(message, "a long text, with ");
    }
    awi_print(message, "\"%.*s\"", (int)length, text);
}

/* A function's own text, or its helpers. */
typedef struct suspect {
    const awi_function *function;
    bool is_helpers;
    mention mention;
} suspect;

static void print_suspect(suspect found, awi_text *message)
{
    const awi_function *const function = found.function;
    awi_print(message, "%s: ", function->label);
    if (found.is_helpers)
        awi_print(message, "the helpers of ");
    if (function->texts > 1)
        awi_print(message, "function %d of %d, ", function->ordinal, function->texts);
    else
        awi_print(message, "the function, ");
    print_excerpt(found.is_helpers ? function->helpers : function->text, found.mention.line,
                  message);
}

/* The source with the earliest error in `log`; zeroed if the log names none of the caller's. */
static suspect first_suspect(const awi_program *program, const char *log)
{
    suspect first = {0};
    for (const awi_node *node = program->first_node; node; node = node->next)
        for (int is_helpers = 0; is_callers_text(node) && is_helpers <= !!node->function->helpers;
             is_helpers++) {
            const mention found =
                first_error_in(log, awi_name_source(node->function, is_helpers).chars);
            if (found.at && (!first.function || found.at < first.mention.at))
                first = (suspect){node->function, is_helpers, found};
        }
    return first;
}

/* For an error with no such place, as a linker's is. A function may fill several slots. */
static void print_every_function(const awi_program *program, awi_text *message)
{
    for (const awi_node *node = program->first_node; node; node = node->next) {
        const awi_node *first = program->first_node;
        while (first->function != node->function)
            first = first->next;
        if (first != node || !is_callers_text(node))
            continue;
        awi_print(message, "\nnote: it includes ");
        print_suspect((suspect){.function = node->function}, message);
    }
}

static bool holds_short_floats(aw_type type)
{
    return awi_layout_of(type) && awi_has_scalar(type, awi_is_short_float);
}

/* Whether a function sees short floats in a struct, zip or table. */
static bool shows_stored_short_floats(const awi_node *node)
{
    bool shows = holds_short_floats(node->signature.result);
    for (uint32_t i = 0; i < node->signature.input_count; i++)
        shows |= holds_short_floats(node->signature.inputs[i]);
    for (uint32_t i = 0; i < node->function->binding_count; i++) {
        const awi_binding *const bound = &node->function->bindings[i];
        shows |= holds_short_floats(bound->range->type) ||
                 (bound->kind != AWI_PART_BOUND_VALUE && awi_is_short_float(bound->range->type));
    }
    return shows;
}

/* Some drivers' logs do not name the type that an operation would not take. */
static void print_advice(const awi_program *program, awi_text *message)
{
    const awi_node *node = program->first_node;
    while (node && !(is_callers_text(node) && shows_stored_short_floats(node)))
        node = node->next;
    if (node)
        awi_print(
            message,
            "\nnote: %s: short floats in a struct, zip or table are read with "
            "aw_f16_value() or aw_bf16_value(), and made with aw_f16_item() or aw_bf16_item()",
            node->function->label);
}

void awi_explain_build_error(const awi_program *program)
{
    const char *const plain = aw_last_error(), *const log = plain + strcspn(plain, "\n");
    const suspect found = first_suspect(program, log);
    awi_text message = {0};
    if (found.function) {
        print_suspect(found, &message);
        awi_print(&message, ", %s not compile:", found.is_helpers ? "do" : "does");
    }
    awi_print(&message, "%.*s", AWI_MESSAGE_SIZE * 3 / 4, found.function ? log : plain);
    print_advice(program, &message);
    if (!found.function)
        print_every_function(program, &message);
    if (!message.failed)
        awi_fail(AW_ERROR_BUILD, "%s", message.chars);
    awi_text_free(&message);
}
