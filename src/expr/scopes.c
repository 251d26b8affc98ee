/* Macros are saved before a text and restored after it. A name that one text declares and another
 * mentions is given a prefix in the first. Declarations are recognised by their punctuation, so one
 * that a macro writes is missed; if two texts have it, the compiler reports the redefinition. */
#include "expr/scopes.h"

#include "expr/tokens.h"

#include <stdlib.h>
#include <string.h>

/* Prints `pragma` for each macro that `text` defines or undefines. */
static void print_for_macros(const char *text, const char *pragma, awi_text *source)
{
    for (awi_token at = awi_first_token(text); at.length; at = awi_next_token(at)) {
        if (!at.is_directive || !(awi_token_is(at, "define") || awi_token_is(at, "undef")))
            continue;
        const awi_token name = awi_next_token(at);
        if (name.is_name)
            awi_print(source, "#pragma %s(\"%.*s\")\n", pragma, (int)name.length, name.chars);
    }
}

static bool has_pragma(const char *text)
{
    awi_token at = awi_first_token(text);
    while (at.length && !awi_token_is(at, at.is_directive ? "pragma" : "_Pragma"))
        at = awi_next_token(at);
    return at.length;
}

void awi_print_contained(const char *text, awi_text *source)
{
    const bool saves_pragmas = has_pragma(text);
    print_for_macros(text, "push_macro", source);
    awi_print(source, "%s%s\n", saves_pragmas ? "AW_SAVE_PRAGMAS\n" : "", text);
    print_for_macros(text, "pop_macro", source);
    awi_print(source, "%s", saves_pragmas ? "AW_RESTORE_PRAGMAS\n" : "");
}

/* A token, with enough context to tell whether it declares a name. */
typedef struct cursor {
    awi_token token;
    awi_token before[2]; /* The nearest first. Outside a directive, these skip directives. */
    awi_token latest;    /* The token just before, in a directive or not. */
    size_t braces, parentheses;
    uint64_t records; /* A bit for each open brace, the innermost lowest: is it a struct's? */
    bool in_enum, in_initialiser;
} cursor;

static cursor start_of(const awi_text *text)
{
    return (cursor){.token = awi_first_token(awi_chars(text))};
}

static bool is_record_keyword(awi_token token)
{
    return awi_token_is(token, "struct") || awi_token_is(token, "union");
}

static void follow_code(cursor *at)
{
    const awi_token token = at->token;
    const awi_token keyword =
        at->before[at->before[0].is_name && !is_record_keyword(at->before[0]) &&
                   !awi_token_is(at->before[0], "enum")];
    if (awi_token_is(token, "{")) {
        at->braces++;
        at->records = at->records << 1 | is_record_keyword(keyword);
        at->in_enum = awi_token_is(keyword, "enum");
    } else if (awi_token_is(token, "}") && at->braces) {
        at->braces--;
        at->records >>= 1;
        at->in_enum = false;
    } else if (awi_token_is_among(token, "([")) {
        at->parentheses++;
    } else if (awi_token_is_among(token, ")]") && at->parentheses) {
        at->parentheses--;
    } else if (awi_token_is_among(token, "=,;") && !at->braces && !at->parentheses) {
        at->in_initialiser = awi_token_is(token, "=");
    }
    at->before[1] = at->before[0];
    at->before[0] = token;
}

static void advance(cursor *at)
{
    if (!at->token.in_directive)
        follow_code(at);
    at->latest = at->token;
    at->token = awi_next_token(at->token);
}

/* A struct's members are never renamed: they cannot clash, and a layout relies on their names. */
static bool is_ordinary_name(const cursor *at)
{
    if (!at->token.is_name || awi_token_is(at->latest, ".") || awi_token_is(at->latest, "->"))
        return false;
    const bool among_members = at->records & 1 && !at->parentheses && !at->token.in_directive;
    return !among_members || !awi_token_is_among(awi_next_token(at->token), ",;[");
}

static int compare_tokens(const awi_token *a, const awi_token *b)
{
    return a->length == b->length  ? memcmp(a->chars, b->chars, a->length)
           : a->length < b->length ? -1
                                   : 1;
}

/* The compiler's words, such as __attribute__, and the library's. */
static bool is_reserved(awi_token name)
{
    return strncmp(name.chars, "__", 2) == 0 || strncmp(name.chars, "aw_", 3) == 0 ||
           strncmp(name.chars, "AW_", 3) == 0 || awi_token_is(name, "_Pragma") ||
           awi_token_is(name, "_Static_assert");
}

/* Whether the token is a function, constant, type or enumerator being declared at file scope. */
static bool is_declared(const cursor *at)
{
    const awi_token before = at->before[0];
    if (!at->token.is_name || at->token.in_directive || at->parentheses || at->in_initialiser ||
        is_reserved(at->token))
        return false;
    if (at->braces)
        return at->braces == 1 && at->in_enum && awi_token_is_among(before, "{,");
    const awi_token next = awi_next_token(at->token);
    if (is_record_keyword(before) || awi_token_is(before, "enum"))
        return awi_token_is(next, "{");
    if (awi_token_is(next, "(") && awi_token_is(awi_next_token(next), "*"))
        return false; /* The type in `float (*rows)[3]`. */
    /* `typedef struct T T;` may repeat a layout's name, and a name with no type is a macro's. */
    return awi_token_is_among(next, "([=,;") && compare_tokens(&before, &at->token) != 0 &&
           (before.is_name || awi_token_is_among(before, "*,)}"));
}

typedef struct declaration {
    awi_token name;
    bool is_mentioned_elsewhere;
} declaration;

/* Sorted by name, with each name once. */
typedef struct declarations {
    declaration *list;
    size_t count;
} declarations;

static int compare_declarations(const void *a, const void *b)
{
    return compare_tokens(&((const declaration *)a)->name, &((const declaration *)b)->name);
}

/* `list` is to be freed, and is NULL if memory ran out. */
static declarations declarations_in(const awi_text *text)
{
    size_t count = 0;
    for (cursor at = start_of(text); at.token.length; advance(&at))
        count += is_declared(&at);
    declarations found = {calloc(count + 1, sizeof(declaration)), 0};
    if (!found.list)
        return found;
    declaration *next = found.list;
    for (cursor at = start_of(text); at.token.length; advance(&at))
        if (is_declared(&at))
            (next++)->name = at.token;
    qsort(found.list, count, sizeof(declaration), compare_declarations);
    for (size_t i = 0; i < count; i++)
        if (!found.count || compare_declarations(&found.list[found.count - 1], &found.list[i]))
            found.list[found.count++] = found.list[i];
    return found;
}

/* The declaration that the token names, or NULL. */
static declaration *named_at(const cursor *at, declarations own)
{
    return is_ordinary_name(at) ? bsearch(&(declaration){.name = at->token}, own.list, own.count,
                                          sizeof(declaration), compare_declarations)
                                : NULL;
}

static void mark_mentions(const awi_text *other, declarations own)
{
    for (cursor at = start_of(other); at.token.length; advance(&at)) {
        declaration *const named = named_at(&at, own);
        if (named)
            named->is_mentioned_elsewhere = true;
    }
}

static void print_renamed(const awi_text *text, declarations own, size_t scope, awi_text *renamed)
{
    const char *printed = awi_chars(text);
    for (cursor at = start_of(text); at.token.length; advance(&at)) {
        const declaration *const named = named_at(&at, own);
        if (named && named->is_mentioned_elsewhere) {
            awi_append(renamed, printed, (size_t)(at.token.chars - printed));
            awi_print(renamed, "aw_scope%zu_", scope);
            printed = at.token.chars;
        }
    }
    awi_append(renamed, printed, strlen(printed));
}

void awi_print_scopes(const awi_text *texts, size_t count, awi_text *source)
{
    for (size_t scope = 0; scope < count; scope++) {
        const declarations own = declarations_in(&texts[scope]);
        if (!own.list) {
            source->failed = true;
            return;
        }
        for (size_t other = 0; other < count && own.count; other++)
            if (other != scope)
                mark_mentions(&texts[other], own);
        awi_text renamed = {0};
        print_renamed(&texts[scope], own, scope, &renamed);
        awi_print_contained(awi_chars(&renamed), source);
        source->failed |= texts[scope].failed || renamed.failed;
        awi_text_free(&renamed);
        free(own.list);
    }
}
