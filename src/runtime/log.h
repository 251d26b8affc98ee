/* Lines for the user's log function. */
#ifndef AWI_RUNTIME_LOG_H
#define AWI_RUNTIME_LOG_H

#include "support/error.h"

#include <anywarp/context.h>

typedef struct awi_logger {
    aw_log_function *function; /* NULL for no log. */
    void *data;
} awi_logger;

void awi_log(const awi_logger *log, aw_log_level level, const char *format, ...) AWI_PRINTF(3);

#endif
