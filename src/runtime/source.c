#include "runtime/source.h"

#include "support/hash.h"
#include "support/os.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY_PREFIX "anywarp/"
#define BLANKS " \t"

enum { MAX_ONCE_FILES = 512 };

typedef struct expansion {
    const char *kernel_dir;
    const char *flags; /* Never NULL. */
    awi_text *out;
    uint32_t open_conditions;
    /* Files with #pragma once that the compiler is sure to have seen, so need no second copy. */
    uint64_t seen[MAX_ONCE_FILES];
    size_t seen_count;
    aw_status status;
} expansion;

/* One file on the stack of includes. */
typedef struct file {
    const struct file *includer;
    const char *name;
    uint64_t id;
    uint32_t depth;
    /* Where the compiler thinks it is, which #line changes. `label` is a string literal. */
    awi_text label;
    unsigned long line;
    bool in_comment, guarded;
    bool has_included; /* If so, #line is repeated after each branch, which may skip ours. */
} file;

static int read_library_file(const char *kernel_dir, const char *name, awi_text *text)
{
    if (kernel_dir) {
        char *const path = awi_format("%s/%s", kernel_dir, name);
        const int error = path ? awi_read_file(path, AWI_MAX_SOURCE_BYTES, text) : ENOMEM;
        free(path);
        return error;
    }
    for (size_t i = 0; i < awi_embedded_file_count; i++)
        if (strcmp(awi_embedded_files[i].name, name) == 0) {
            awi_append(text, (const char *)awi_embedded_files[i].bytes, awi_embedded_files[i].size);
            return text->failed ? ENOMEM : 0;
        }
    return ENOENT;
}

aw_status awi_find_kernel_dir(const char *asked, char **dir)
{
    awi_text text = {0};
    aw_status status = AW_OK;
    const char *found = asked;
    if (asked) {
        const int error = read_library_file(asked, "port/port.cl", &text);
        if (error)
            status = awi_fail(AW_ERROR_ARGUMENT, "the kernel directory \"%s\": port/port.cl: %s",
                              asked, strerror(error));
    } else if (read_library_file(AW_INSTALLED_KERNEL_DIR, "kernels.id", &text) == 0 &&
               strcmp(awi_chars(&text), awi_kernels_id) == 0) {
        found = AW_INSTALLED_KERNEL_DIR;
    }
    awi_text_free(&text);
    *dir = found ? awi_format("%s", found) : NULL;
    return status == AW_OK && found && !*dir ? awi_out_of_memory() : status;
}

/* What follows `word` if `chars` starts with it, after blanks; otherwise NULL. */
static const char *after(const char *chars, const char *word)
{
    chars += strspn(chars, BLANKS);
    if (!awi_starts_with(chars, word))
        return NULL;
    chars += strlen(word);
    return chars + strspn(chars, BLANKS);
}

/* Whether a block comment is still open at `end`. */
static bool ends_in_comment(const char *at, const char *end, bool in_comment)
{
    char quote = '\0';
    for (; at < end; at++) {
        if (quote) {
            if (*at == quote)
                quote = '\0';
            else if (*at == '\\')
                at++;
        } else if (awi_starts_with(at, in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            at++;
        } else if (!in_comment && awi_starts_with(at, "//")) {
            break;
        } else if (!in_comment && (*at == '"' || *at == '\'')) {
            quote = *at;
        }
    }
    return in_comment;
}

static void print_position(expansion *state, const file *at)
{
    awi_print(state->out, "#line %lu %s\n", at->line, awi_chars(&at->label));
}

static void expand(expansion *state, const file *includer, const char *name, const char *text);

static bool needs_no_copy(const expansion *state, const file *includer, uint64_t id)
{
    for (size_t i = 0; i < state->seen_count; i++)
        if (state->seen[i] == id)
            return true;
    for (; includer; includer = includer->includer)
        if (includer->id == id)
            return true;
    return false;
}

static void include_file(expansion *state, const file *includer, const char *name)
{
    if (needs_no_copy(state, includer, awi_hash_string(0, name)))
        return;
    awi_text text = {0};
    const int error =
        awi_starts_with(name, LIBRARY_PREFIX)
            ? read_library_file(state->kernel_dir, name + strlen(LIBRARY_PREFIX), &text)
            : awi_read_file(name, AWI_MAX_SOURCE_BYTES, &text);
    if (error == ENOMEM) {
        state->status = awi_out_of_memory();
    } else if (error == EFBIG) {
        state->status = awi_fail(AW_ERROR_LIMIT, "\"%s\" is larger than the limit of %d bytes",
                                 name, AWI_MAX_SOURCE_BYTES);
    } else if (error || strlen(awi_chars(&text)) != text.length) {
        awi_print(state->out, "#error cannot include ");
        awi_print_quoted(state->out, name);
        awi_print(state->out, ": %s\n", error ? strerror(error) : "it is not UTF-8 text");
    } else {
        expand(state, includer, name, awi_chars(&text));
    }
    awi_text_free(&text);
}

/* Appends the next word of compiler flags, in which quotes keep blanks. Returns what follows it. */
static const char *take_word(const char *flags, awi_text *word)
{
    bool is_quoted = false;
    for (flags += strspn(flags, BLANKS "\r\n");
         *flags && (is_quoted || !strchr(BLANKS "\r\n", *flags)); flags++)
        if (*flags == '"')
            is_quoted = !is_quoted;
        else
            awi_append(word, flags, 1);
    return flags;
}

/* Unless `path` exists, points it at the first -I directory that has the file `name`. */
static void search(const char *flags, const char *name, size_t length, awi_text *path)
{
    while (*flags && !path->failed && !awi_file_exists(awi_chars(path))) {
        awi_text word = {0}, candidate = {0};
        flags = take_word(flags, &word);
        if (strcmp(awi_chars(&word), "-I") == 0)
            flags = take_word(flags, &word);
        if (awi_starts_with(awi_chars(&word), "-I")) {
            const char *const dir = word.chars + strlen("-I");
            /* Without the dot, a directory called anywarp would be taken for the library's. */
            awi_print(&candidate, "%s%s/%.*s", awi_starts_with(dir, "anywarp") ? "./" : "", dir,
                      (int)length, name);
        }
        if (candidate.length && awi_file_exists(candidate.chars)) {
            awi_text_free(path);
            awi_print(path, "%s", candidate.chars);
        }
        path->failed |= word.failed || candidate.failed;
        awi_text_free(&word);
        awi_text_free(&candidate);
    }
}

/* Handles the operand of an #include. Returns what follows it, or NULL if it names no file. */
static const char *include(expansion *state, const file *includer, const char *operand)
{
    if (*operand != '<' && *operand != '"')
        return NULL;
    const char *const name = operand + 1;
    const size_t length = strcspn(name, *operand == '<' ? ">\n" : "\"\n");
    if (name[length] == '\n' || name[length] == '\0')
        return NULL;

    awi_text path = {0};
    const char *const slash = strrchr(includer->name, '/');
    if (slash && *name != '/' && !awi_starts_with(name, LIBRARY_PREFIX))
        awi_append(&path, includer->name, (size_t)(slash + 1 - includer->name));
    awi_append(&path, name, length);
    if (*name != '/' && !awi_starts_with(awi_chars(&path), LIBRARY_PREFIX))
        search(state->flags, name, length, &path);
    if (path.failed)
        state->status = awi_out_of_memory();
    else
        include_file(state, includer, path.chars);
    awi_text_free(&path);
    print_position(state, includer);
    return name + length + 1;
}

/* The compiler sees one file, so #pragma once becomes a guard. */
static void open_guard(expansion *state, file *current)
{
    if (!state->open_conditions && state->seen_count < MAX_ONCE_FILES)
        state->seen[state->seen_count++] = current->id;
    awi_print(state->out, "#ifndef AW_ONCE_%" PRIx64 "\n#define AW_ONCE_%" PRIx64 "\n", current->id,
              current->id);
    print_position(state, current);
    current->guarded = true;
}

static void follow_line_directive(file *current, const char *operands)
{
    char *label;
    current->line = strtoul(operands, &label, 10) - 1;
    label += strspn(label, BLANKS);
    const size_t length = *label == '"' ? strcspn(label + 1, "\"\n") : 0;
    if (length && label[length + 1] == '"') {
        awi_text_free(&current->label);
        awi_append(&current->label, label, length + 2);
    }
}

/* Acts on a line's directive, if it has one. Returns the part of the line that is left to copy. */
static const char *take_directive(expansion *state, file *current, const char *line)
{
    const char *const directive = current->in_comment ? NULL : after(line, "#");
    if (!directive)
        return line;
    const char *const included = after(directive, "include");
    const char *const pragma = after(directive, "pragma");
    const char *const position = after(directive, "line");
    if (included) {
        const char *const rest = include(state, current, included);
        current->has_included = true;
        return rest ? rest : line;
    }
    if (pragma && after(pragma, "once") && !current->guarded) {
        open_guard(state, current);
        return after(pragma, "once");
    }
    if (position)
        follow_line_directive(current, position);
    else if (after(directive, "if"))
        state->open_conditions++;
    else if (after(directive, "endif") && state->open_conditions)
        state->open_conditions--;
    return line;
}

/* Whether the line from `line` to `end` ends a branch of a conditional, and is not continued. */
static bool ends_branch(const char *line, const char *end)
{
    const char *const directive = after(line, "#");
    return directive && (after(directive, "el") || after(directive, "endif")) &&
           !memchr(line, '\\', (size_t)(end - line));
}

static void expand(expansion *state, const file *includer, const char *name, const char *text)
{
    file current = {.includer = includer,
                    .name = name,
                    .id = awi_hash_string(0, name),
                    .depth = includer ? includer->depth + 1 : 0,
                    .line = 1};
    if (current.depth > AWI_MAX_INCLUDE_DEPTH) {
        state->status = awi_fail(AW_ERROR_LIMIT, "includes nest deeper than the limit of %d",
                                 AWI_MAX_INCLUDE_DEPTH);
        return;
    }
    awi_print_quoted(&current.label, name);
    print_position(state, &current);
    text = awi_after_byte_order_mark(text);

    while (*text && state->status == AW_OK) {
        const bool began_in_comment = current.in_comment;
        const char *const end = text + strcspn(text, "\n");
        const char *const rest = take_directive(state, &current, text);
        current.in_comment = ends_in_comment(rest, end, current.in_comment);
        awi_append(state->out, rest, (size_t)(end - rest));
        awi_append(state->out, "\n", 1);
        current.line++;
        if (current.has_included && !began_in_comment && !current.in_comment &&
            ends_branch(text, end))
            print_position(state, &current);
        text = *end ? end + 1 : end;
        if (state->out->length > AWI_MAX_SOURCE_BYTES)
            state->status = awi_fail(AW_ERROR_LIMIT,
                                     "the source, with its includes, is over the limit of %d bytes",
                                     AWI_MAX_SOURCE_BYTES);
    }
    if (current.guarded)
        awi_print(state->out, "#endif\n");
    state->out->failed |= current.label.failed;
    awi_text_free(&current.label);
}

aw_status awi_expand_with_flags(const char *kernel_dir, const char *flags, const char *name,
                                const char *text, awi_text *expanded)
{
    expansion state = {.kernel_dir = kernel_dir, .flags = flags ? flags : "", .out = expanded};
    expand(&state, NULL, name, text);
    return state.status == AW_OK && expanded->failed ? awi_out_of_memory() : state.status;
}

aw_status awi_expand_source(const char *kernel_dir, const char *name, const char *text,
                            awi_text *expanded)
{
    return awi_expand_with_flags(kernel_dir, NULL, name, text, expanded);
}
