/* Growing strings, and words as people type them. */
#ifndef AWI_SUPPORT_TEXT_H
#define AWI_SUPPORT_TEXT_H

#include "support/error.h"

#include <string.h>

/* Starts zeroed. If memory runs out `failed` is set and appends do nothing, so check once. */
typedef struct awi_text {
    char *chars;
    size_t length, capacity;
    bool failed;
} awi_text;

void awi_append(awi_text *text, const char *chars, size_t length);
void awi_print(awi_text *text, const char *format, ...) AWI_PRINTF(2);

/* Appends `chars` as a C string literal. */
void awi_print_quoted(awi_text *text, const char *chars);

/* The text so far; "" if there is none. */
const char *awi_chars(const awi_text *text);
void awi_text_free(awi_text *text);

/* A new string from a format, or NULL if memory ran out. */
char *awi_format(const char *format, ...) AWI_PRINTF(1);

/* Copies `chars` in lower case without surrounding white space. False if that does not fit. */
bool awi_normalise(char *word, size_t size, const char *chars);

/* Whether a setting is the word "off", in any case and with any white space round it. */
bool awi_says_off(const char *setting);

/* Inline, so that a literal prefix folds: the kernel loader asks at every character. */
static inline bool awi_starts_with(const char *chars, const char *prefix)
{
    return strncmp(chars, prefix, strlen(prefix)) == 0;
}

const char *awi_after_byte_order_mark(const char *chars);

/* Whether `chars` is all decimal digits, for a number that fits. */
bool awi_parse_u32(const char *chars, uint32_t *number);

bool awi_is_identifier(const char *name);

#endif
