#include "expr/tokens.h"

#include <string.h>

static bool starts_with(const char *chars, const char *prefix)
{
    return strncmp(chars, prefix, strlen(prefix)) == 0;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Bytes past ASCII are parts of UTF-8 letters. */
static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c & 0x80;
}

/* The bytes of a backslash and newline at `at`, which join two lines; 0 if there are none. */
static size_t splice_at(const char *at)
{
    return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

static const char *end_of_line(const char *at)
{
    while (*at && *at != '\n')
        at += splice_at(at) ? splice_at(at) : 1;
    return at;
}

/* Passes blanks and comments, but no newline outside them. */
static const char *after_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\f\v");
        if (starts_with(at, "//"))
            return end_of_line(at);
        if (starts_with(at, "/*")) {
            const char *const end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (splice_at(at)) {
            at += splice_at(at);
        } else {
            return at;
        }
    }
}

static const char *end_of_token(const char *at)
{
    const char first = *at;
    if (first == '"' || first == '\'') {
        for (at++; *at && *at != first && *at != '\n'; at++)
            at += *at == '\\' && at[1];
        return at + (*at == first);
    }
    if (!is_letter(first) && !is_digit(first))
        return at + (starts_with(at, "->") || starts_with(at, "##") ? 2 : first != '\0');
    while (is_letter(*at) || is_digit(*at) || (is_digit(first) && *at == '.'))
        at++;
    return at;
}

/* Whether the line at `at` is the loader's mark for what comes from one of the library's files. */
static bool enters_library(const char *at)
{
    return starts_with(at, "#line ") && starts_with(at + strcspn(at, "\"\n"), "\"anywarp/");
}

static const char *after_library(const char *at)
{
    while (enters_library(at)) {
        const char *const mark = strstr(at, "\n#line ");
        at = mark ? mark + 1 : at + strlen(at);
    }
    return at;
}

static awi_token token_from(const char *at, bool starts_line, bool in_directive)
{
    for (at = after_blanks(at); *at == '\n'; at = after_blanks(after_library(at + 1))) {
        starts_line = true;
        in_directive = false;
    }
    const bool is_directive = starts_line && *at == '#' && is_letter(*after_blanks(at + 1));
    if (is_directive)
        at = after_blanks(at + 1);
    return (awi_token){.chars = at,
                       .length = (size_t)(end_of_token(at) - at),
                       .is_name = is_letter(*at) && !is_directive,
                       .in_directive = in_directive || is_directive,
                       .is_directive = is_directive};
}

awi_token awi_first_token(const char *text)
{
    return token_from(text, true, false);
}

awi_token awi_next_token(awi_token token)
{
    return token_from(token.chars + token.length, false, token.in_directive);
}

bool awi_token_is(awi_token token, const char *word)
{
    return token.length == strlen(word) && starts_with(token.chars, word);
}

bool awi_token_is_among(awi_token token, const char *marks)
{
    return token.length == 1 && strchr(marks, *token.chars);
}
