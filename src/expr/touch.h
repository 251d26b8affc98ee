/* Listing the memory that a public view or function names; see runtime/touches.h. */
#ifndef AWI_EXPR_TOUCH_H
#define AWI_EXPR_TOUCH_H

#include "expr/parts.h"
#include "runtime/call.h"

/* Takes any `parts`, in a call with or without an error. A rehearsal touches nothing. */
void awi_touch_parts(awi_call *call, const char *label, const aw_parts *parts, bool is_output);

#endif
