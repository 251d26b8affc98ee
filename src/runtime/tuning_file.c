#include "runtime/tuning_file.h"

#include "support/numbers.h"
#include "support/os.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { VERSION = 1, MAX_FILE_BYTES = 1 << 20, ROW_WORDS = 6, WORD_SIZE = 36 };
enum { MOST_NAMED_BYTES = 120 };

typedef struct line {
    char words[ROW_WORDS][WORD_SIZE];
    size_t count;
} line;

static const char *next_line(const char *at)
{
    at += strcspn(at, "\r\n");
    return at + (at[0] == '\r' && at[1] == '\n') + (*at != '\0');
}

/* Splits the line at `*text` into lower-case words, and moves past it. */
static aw_status read_line(const char **text, line *read)
{
    const char *at = *text;
    for (read->count = 0; !strchr("#\r\n", *at); at += strspn(at, BLANKS)) {
        const size_t length = strcspn(at, BLANKS "#\r\n");
        char word[WORD_SIZE] = "";
        if (read->count == ROW_WORDS || length >= WORD_SIZE)
            return awi_fail(AW_ERROR_ARGUMENT, "too many words, or one too long");
        memcpy(word, at, length);
        awi_normalise(read->words[read->count++], WORD_SIZE, word);
        at += length;
    }
    *text = next_line(at);
    return AW_OK;
}

static aw_status take_heading(const line *heading)
{
    uint32_t version;
    if (heading->count != 3 || strcmp(heading->words[0], "anywarp") != 0 ||
        strcmp(heading->words[1], "tuning") != 0 || !awi_parse_u32(heading->words[2], &version))
        return awi_fail(AW_ERROR_ARGUMENT, "expected \"anywarp tuning %d\"", VERSION);
    return version == VERSION
               ? AW_OK
               : awi_fail(AW_ERROR_UNSUPPORTED,
                          "the format is version %u, and this library reads %d", version, VERSION);
}

static aw_status take_row(const line *row, awi_shapes *shapes)
{
    uint32_t numbers[ROW_WORDS];
    if (row->count != ROW_WORDS)
        return awi_fail(AW_ERROR_ARGUMENT, "expected a family and %d numbers", ROW_WORDS - 1);
    for (size_t i = 1; i < ROW_WORDS; i++)
        if (!awi_parse_u32(row->words[i], &numbers[i]))
            return awi_fail(AW_ERROR_ARGUMENT, "word %zu is not a number", i + 1);
    return awi_set_shape(shapes, row->words[0], numbers[1],
                         (aw_tile_shape){numbers[2], numbers[3], numbers[4], numbers[5]});
}

/* The length of the first word of the line at `text`, if that is neither a family nor "end". */
static size_t unknown_word(const char *text)
{
    const size_t length = strcspn(text, BLANKS "#\r\n");
    char word[WORD_SIZE + 1], lower[WORD_SIZE + 1];
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    awi_normalise(lower, sizeof lower, word);
    return awi_is_family(lower) || strcmp(lower, "end") == 0 ? 0 : length;
}

/* Such a row is misspelt, or a later version's. It is kept as it is, to be saved again. */
static aw_status set_aside(const char **text, size_t number, awi_shapes *shapes)
{
    awi_append(&shapes->unknown_rows, *text, strcspn(*text, "\r\n"));
    awi_print(&shapes->unknown_rows, "\n");
    if (shapes->unknown_names.length < MOST_NAMED_BYTES)
        awi_print(&shapes->unknown_names, "%s\"%.*s\" in line %zu",
                  shapes->unknown_names.length ? ", " : "",
                  (int)awi_min(unknown_word(*text), WORD_SIZE), *text, number);
    *text = next_line(*text);
    return shapes->unknown_rows.failed ? awi_out_of_memory() : AW_OK;
}

aw_status awi_parse_tuning(const char *text, size_t length, awi_shapes *shapes)
{
    if (strlen(text) != length)
        return awi_fail(AW_ERROR_ARGUMENT, "it is not UTF-8 text");
    text = awi_after_byte_order_mark(text);
    enum { HEADING, ROWS, ENDED } place = HEADING;
    for (size_t number = 1; *text; number++) {
        line read = {0};
        text += strspn(text, BLANKS);
        aw_status status = place == ROWS && unknown_word(text) ? set_aside(&text, number, shapes)
                                                               : read_line(&text, &read);
        if (status == AW_OK && read.count) {
            const bool ends = read.count == 1 && strcmp(read.words[0], "end") == 0;
            if (place == HEADING)
                status = take_heading(&read);
            else if (place == ENDED)
                status = awi_fail(AW_ERROR_ARGUMENT, "there is text after \"end\"");
            else if (!ends)
                status = take_row(&read, shapes);
            place = ends ? ENDED : ROWS;
        }
        if (status != AW_OK)
            return awi_fail(status, "line %zu: %s", number, aw_last_error());
    }
    return place == ENDED ? AW_OK
                          : awi_fail(AW_ERROR_ARGUMENT, "it is cut short: \"end\" is missing");
}

void awi_print_tuning(const awi_shapes *shapes, awi_text *text)
{
    awi_print(
        text,
        "anywarp tuning %d\n# family item_bytes group_size rows packet_bytes groups_per_unit\n",
        VERSION);
    for (size_t i = 0; i < shapes->count; i++) {
        const aw_tuning_entry *const entry = &shapes->list[i];
        if (entry->is_set)
            awi_print(text, "%s %u %u %u %u %u\n", entry->family, entry->item_bytes,
                      entry->shape.group_size, entry->shape.rows, entry->shape.packet_bytes,
                      entry->shape.groups_per_unit);
    }
    awi_print(text, "%send\n", awi_chars(&shapes->unknown_rows));
}

/* The device's name, back end, path and lane width, joined by dots. */
static void print_file_name(const aw_device_info *device, awi_text *name)
{
    enum { LONGEST = 128 };
    char lower[sizeof device->name];
    awi_normalise(lower, sizeof lower, device->name);
    for (size_t i = 0; lower[i] && i < LONGEST; i++)
        awi_append(name, strchr("abcdefghijklmnopqrstuvwxyz0123456789", lower[i]) ? &lower[i] : "-",
                   1);
    awi_print(name, ".%s.%s.%u.txt", aw_backend_name(device->backend), aw_path_name(device->path),
              device->lane_width);
}

static void find_file(const aw_device_info *device, awi_shapes *shapes)
{
    const char *const asked = getenv("ANYWARP_TUNING_DIR");
    if (asked && awi_says_off(asked))
        return;
    char *const dir = asked && *asked ? awi_format("%s", asked) : awi_user_settings_dir();
    awi_text path = {0};
    awi_print(&path, "%s/", dir ? dir : "");
    print_file_name(device, &path);
    if (dir && !path.failed && path.length < sizeof shapes->path)
        memcpy(shapes->path, path.chars, path.length + 1);
    awi_text_free(&path);
    free(dir);
}

void awi_load_tuning(awi_shapes *shapes, const aw_device_info *device, const awi_logger *log)
{
    if (shapes->has_read_file)
        return;
    shapes->has_read_file = true;
    find_file(device, shapes);
    awi_text text = {0};
    const int error = *shapes->path ? awi_read_file(shapes->path, MAX_FILE_BYTES, &text) : ENOENT;
    if (error ? error != ENOENT
              : awi_parse_tuning(awi_chars(&text), text.length, shapes) != AW_OK) {
        shapes->count = 0;
        shapes->ignores_file = true;
        snprintf(shapes->problem, sizeof shapes->problem,
                 "the tuning file \"%s\" is ignored: %.200s", shapes->path,
                 error ? strerror(error) : aw_last_error());
    } else if (shapes->unknown_rows.length) {
        snprintf(shapes->problem, sizeof shapes->problem,
                 "the tuning file \"%s\" is used, but for rows of no known family: %.180s",
                 shapes->path, awi_chars(&shapes->unknown_names));
    }
    if (*shapes->problem)
        awi_log(log, AW_LOG_WARNING, "%s", shapes->problem);
    awi_text_free(&text);
}

aw_status awi_save_tuning(const awi_shapes *shapes)
{
    if (!*shapes->path)
        return awi_fail(
            AW_ERROR_SETUP,
            "there is no directory for tuning; set ANYWARP_TUNING_DIR, and not shapes_of");
    if (shapes->ignores_file)
        return awi_fail(AW_ERROR_SETUP, "%s; mend or remove it first", shapes->problem);
    char dir[sizeof shapes->path];
    snprintf(dir, sizeof dir, "%.*s", (int)(strrchr(shapes->path, '/') - shapes->path),
             shapes->path);
    awi_text text = {0};
    awi_print_tuning(shapes, &text);
    const bool saved = !text.failed && awi_make_directories(dir) &&
                       awi_replace_file(shapes->path, text.chars, text.length);
    awi_text_free(&text);
    return saved ? AW_OK : awi_fail(AW_ERROR_SETUP, "cannot write \"%s\"", shapes->path);
}
