#include "runtime/log.h"

#include <stdio.h>

void awi_log(const awi_logger *log, aw_log_level level, const char *format, ...)
{
    if (!log->function)
        return;
    char message[AWI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->function(log->data, level, message);
}
