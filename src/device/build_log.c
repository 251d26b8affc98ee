#include "device/build_log.h"

#include <stdlib.h>
#include <string.h>

#define WHOLE_SOURCE "<kernel>:"
#define DIRECTIVE "#line "

static void print_place(const char *source, unsigned long sought, awi_text *placed)
{
    const char *name = WHOLE_SOURCE;
    size_t name_length = strlen(WHOLE_SOURCE) - 1;
    unsigned long line = 1;
    for (unsigned long passed = 1; passed < sought && *source; passed++) {
        line++;
        if (strncmp(source, DIRECTIVE, strlen(DIRECTIVE)) == 0) {
            char *rest;
            line = strtoul(source + strlen(DIRECTIVE), &rest, 10);
            if (strncmp(rest, " \"", 2) == 0) {
                name = rest + 2;
                name_length = strcspn(name, "\"\n");
            }
        }
        source += strcspn(source, "\n");
        source += *source != '\0';
    }
    awi_append(placed, name, name_length);
    awi_print(placed, ":%lu", line);
}

void awi_print_build_log(const char *log, const char *source, awi_text *placed)
{
    for (const char *at = strstr(log, WHOLE_SOURCE); at && placed->length < AWI_MESSAGE_SIZE;
         at = strstr(log, WHOLE_SOURCE)) {
        awi_append(placed, log, (size_t)(at - log));
        char *rest;
        print_place(source, strtoul(at + strlen(WHOLE_SOURCE), &rest, 10), placed);
        log = rest;
    }
    awi_append(placed, log, strlen(log));
}

bool awi_blames_flags(const char *log)
{
    return awi_starts_with(log, "Couldn't create Clang invocation");
}
