/* How the manual's programs check what the manual says of them. */
#ifndef EXAMPLES_REQUIRE_H
#define EXAMPLES_REQUIRE_H

#include <anywarp/anywarp.h>

#include <stdio.h>
#include <stdlib.h>

static inline void require_at(int line, bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s is false. Last error: %s\n", line, condition, aw_last_error());
    exit(EXIT_FAILURE);
}

#define require(condition) require_at(__LINE__, condition, #condition)

#endif
