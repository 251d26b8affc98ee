/* What a context tells its user of its work: log lines, generated source and device time. */
#ifndef AWI_RUNTIME_REPORT_H
#define AWI_RUNTIME_REPORT_H

#include "support/text.h"

#include <anywarp/context.h>

/* A call's first and latest commands; `last` is NULL if there was one, and both if none. */
typedef struct awi_span {
    cl_event first, last;
} awi_span;

/* Takes ownership of `event`. */
void awi_extend_span(awi_span *span, cl_event event);
void awi_free_span(awi_span *span);

void awi_log(const aw_context *context, aw_log_level level, const char *format, ...) AWI_PRINTF(3);

/* Writes a program's whole text to the dump directory, if there is one. */
void awi_dump_source(const aw_context *context, uint64_t key, const awi_text *source);

#endif
