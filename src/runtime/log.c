#include "runtime/log.h"

#include <stdio.h>
#include <string.h>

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

/* A line is kept as a byte for its level, its text, and a zero byte. */
static void collect(void *lines, aw_log_level level, const char *message)
{
    awi_print(lines, "%c%s", (char)level, message);
    awi_append(lines, "", 1);
}

awi_logger awi_deferred_log(awi_text *lines)
{
    return (awi_logger){collect, lines};
}

void awi_replay_log(const awi_text *lines, const awi_logger *log)
{
    for (size_t at = 0; at < lines->length && !lines->failed; at += strlen(lines->chars + at) + 1)
        awi_log(log, (aw_log_level)lines->chars[at], "%s", lines->chars + at + 1);
}
