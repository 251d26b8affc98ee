/* CMocka, and what the tests of this directory share. */
#ifndef DEVICES_TESTING_H
#define DEVICES_TESTING_H

#include "records.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static inline void assert_contains(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("\"%s\" does not say \"%s\"", text, words);
}

static inline void assert_refused(aw_status status, aw_status expected, const char *words)
{
    assert_int_equal(status, expected);
    assert_contains(aw_last_error(), words);
}

#endif
