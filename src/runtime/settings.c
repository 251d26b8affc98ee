#include "runtime/settings.h"

#include "device/backends.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 32 };

static void default_text(const char **text, const char *variable)
{
    if (!*text || !**text)
        *text = getenv(variable);
    if (*text && !**text)
        *text = NULL;
}

static const char *backend_name(uint32_t value)
{
    return aw_backend_name((aw_backend)value);
}

static const char *path_name(uint32_t value)
{
    return aw_path_name((aw_path)value);
}

/* An environment variable. It holds the name of a value from 0 to `last`, or a number if
 * `value_name` is NULL. */
typedef struct variable {
    const char *name;
    const char *(*value_name)(uint32_t);
    uint32_t last;
} variable;

static bool parse(const variable *from, char *word, uint32_t *value)
{
    if (!from->value_name)
        return awi_parse_u32(word, value);
    for (char *at = strpbrk(word, "_ "); at; at = strpbrk(at, "_ "))
        *at = '-';
    for (*value = 0; *value <= from->last; ++*value)
        if (strcmp(word, from->value_name(*value)) == 0)
            return true;
    return false;
}

static aw_status default_number(uint32_t *value, const variable *from)
{
    const char *const text = getenv(from->name);
    char word[WORD_SIZE];
    if (*value || !text ||
        (awi_normalise(word, sizeof word, text) && (!*word || parse(from, word, value))))
        return AW_OK;
    awi_fail(AW_ERROR_ARGUMENT, "%s: \"%.64s\" is not %s", from->name, text,
             from->value_name ? from->value_name(0) : "a number");
    for (uint32_t i = 1; from->value_name && i <= from->last; i++)
        awi_fail(AW_ERROR_ARGUMENT, "%s%s %s", aw_last_error(), i < from->last ? "," : " or",
                 from->value_name(i));
    return AW_ERROR_ARGUMENT;
}

aw_status awi_read_settings(const aw_open_options *given, aw_open_options *settings)
{
    static const variable variables[] = {
        {"ANYWARP_BACKEND", backend_name, AWI_LAST_BACKEND},
        {"ANYWARP_PATH", path_name, AW_PATH_SERIAL},
        {"ANYWARP_WIDTH", NULL, 0},
        {"ANYWARP_MAX_GROUP_SIZE", NULL, 0},
    };
    aw_status status = awi_read_options(settings, sizeof *settings, given);
    default_text(&settings->kernel_dir, "ANYWARP_KERNEL_DIR");
    default_text(&settings->cache_dir, "ANYWARP_CACHE_DIR");
    default_text(&settings->dump_dir, "ANYWARP_DUMP_DIR");
    default_text(&settings->shapes_of, "ANYWARP_SHAPES_OF");

    uint32_t values[] = {settings->backend, settings->path, settings->lane_width,
                         settings->max_group_size};
    for (size_t i = 0; i < AWI_COUNT_OF(variables) && status == AW_OK; i++)
        status = default_number(&values[i], &variables[i]);
    settings->backend = (aw_backend)values[0];
    settings->path = (aw_path)values[1];
    settings->lane_width = values[2];
    settings->max_group_size = values[3];
    return status;
}
