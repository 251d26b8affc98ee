/* Reading a user's OpenCL C as tokens, once its includes are expanded. Comments and the library's
 * own files are passed over, and macros are not expanded. */
#ifndef AWI_EXPR_TOKENS_H
#define AWI_EXPR_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct awi_token {
    const char *chars;
    size_t length; /* 0 at the end of the text. */
    bool is_name;
    bool in_directive;
    bool is_directive; /* It is the word after a directive's #, such as "define". */
} awi_token;

awi_token awi_first_token(const char *text);
awi_token awi_next_token(awi_token token);

bool awi_token_is(awi_token token, const char *word);

/* Whether `token` is one character, and that is among `marks`. */
bool awi_token_is_among(awi_token token, const char *marks);

#endif
