/* Keeping users' texts apart, though the compiler sees them as one file. The texts given here have
 * had their includes expanded. */
#ifndef AWI_EXPR_SCOPES_H
#define AWI_EXPR_SCOPES_H

#include "support/text.h"

/* Prints `text` so that its macros and pragmas end where it does. */
void awi_print_contained(const char *text, awi_text *source);

/* Prints each of `texts` likewise, and hides from the others what it declares at file scope. */
void awi_print_scopes(const awi_text *texts, size_t count, awi_text *source);

#endif
