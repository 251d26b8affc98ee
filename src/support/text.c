#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

static bool reserve(awi_text *text, size_t extra)
{
    const size_t needed = text->length + extra + 1;
    if (!text->failed && needed > text->capacity) {
        char *const grown = realloc(text->chars, 2 * needed);
        text->failed = !grown;
        if (grown) {
            text->chars = grown;
            text->capacity = 2 * needed;
        }
    }
    return !text->failed;
}

void awi_append(awi_text *text, const char *chars, size_t length)
{
    if (!reserve(text, length))
        return;
    memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

AWI_VPRINTF(2) static void print_list(awi_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (reserve(text, length)) {
        vsnprintf(text->chars + text->length, length + 1, format, arguments);
        text->length += length;
    }
}

void awi_print(awi_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
}

char *awi_format(const char *format, ...)
{
    awi_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    print_list(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

void awi_print_quoted(awi_text *text, const char *chars)
{
    awi_append(text, "\"", 1);
    for (; *chars; chars++) {
        const unsigned char code = (unsigned char)*chars;
        /* A question mark could begin a trigraph. */
        if (code < ' ' || strchr("\"\\?", code))
            awi_print(text, "\\%03o", code);
        else
            awi_append(text, chars, 1);
    }
    awi_append(text, "\"", 1);
}

const char *awi_chars(const awi_text *text)
{
    return text->chars ? text->chars : "";
}

void awi_text_free(awi_text *text)
{
    free(text->chars);
    *text = (awi_text){0};
}

bool awi_normalise(char *word, size_t size, const char *chars)
{
    chars += strspn(chars, SPACES);
    size_t length = strlen(chars);
    while (length && strchr(SPACES, chars[length - 1]))
        length--;
    if (length >= size)
        return false;
    /* Not tolower(), which follows the application's locale. */
    for (size_t i = 0; i < length; i++)
        word[i] = (char)(chars[i] >= 'A' && chars[i] <= 'Z' ? chars[i] - 'A' + 'a' : chars[i]);
    word[length] = '\0';
    return true;
}

bool awi_says_off(const char *setting)
{
    char word[sizeof "off"];
    return awi_normalise(word, sizeof word, setting) && strcmp(word, "off") == 0;
}

const char *awi_after_byte_order_mark(const char *chars)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return awi_starts_with(chars, mark) ? chars + strlen(mark) : chars;
}

bool awi_parse_u32(const char *chars, uint32_t *number)
{
    if (!*chars || chars[strspn(chars, DIGITS)])
        return false;
    const unsigned long long parsed = strtoull(chars, NULL, 10);
    *number = (uint32_t)parsed;
    return parsed <= UINT32_MAX;
}

bool awi_is_identifier(const char *name)
{
    /* Not by strspn(), which builds a table at each call: a warm call may bind many names. */
    if (!name)
        return false;
    const char *at = name;
    while ((*at == '_' || ((*at | ' ') >= 'a' && (*at | ' ') <= 'z') ||
            (at > name && *at >= '0' && *at <= '9')))
        at++;
    return at > name && !*at;
}
