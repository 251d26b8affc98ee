/* Lines for the user's log function. */
#ifndef AWI_RUNTIME_LOG_H
#define AWI_RUNTIME_LOG_H

#include "support/error.h"
#include "support/text.h"

#include <anywarp/context.h>

typedef struct awi_logger {
    aw_log_function *function; /* NULL for no log. */
    void *data;
} awi_logger;

void awi_log(const awi_logger *log, aw_log_level level, const char *format, ...) AWI_PRINTF(3);

/* Only a call's own thread may run the user's function, so other threads collect their lines in
 * `lines`, for that thread to replay. */
awi_logger awi_deferred_log(awi_text *lines);
void awi_replay_log(const awi_text *lines, const awi_logger *log);

#endif
