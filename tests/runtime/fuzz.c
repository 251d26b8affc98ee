/* Seeded mutations of what the library parses. Sanitizers make the most of these. */
#include "device/choose.h"
#include "runner.h"
#include "runtime/disk_cache.h"
#include "runtime/settings.h"
#include "runtime/source.h"
#include "runtime/tuning_file.h"
#include "support/os.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT = 1024, MAX_PIECES = 24 };

/* Up to `most` of the pieces in any order, with a few bytes changed, in memory of just that size.
 */
static char *scrambled(trial *t, const char *const *pieces, size_t count, uint64_t most)
{
    char text[MAX_TEXT];
    size_t length = 0;
    for (uint64_t left = random_below(&t->random, most + 1); left; left--) {
        const char *const piece = pieces[random_below(&t->random, count)];
        for (size_t i = 0; piece[i] && length < MAX_TEXT - 1; i++)
            text[length++] = piece[i];
    }
    while (length && random_below(&t->random, 3) == 0)
        text[random_below(&t->random, length)] = (char)(1 + random_below(&t->random, UINT8_MAX));
    text[length] = '\0';
    char *const copy = strdup(text);
    if (!copy)
        fail_trial(t, "out of host memory");
    return copy;
}

static char *scrambled_source(trial *t)
{
    static const char *const pieces[] = {"\n",
                                         "\n",
                                         "\r\n",
                                         " ",
                                         "#",
                                         "include",
                                         "\n#include ",
                                         "\"",
                                         "<",
                                         ">",
                                         "a.cl",
                                         "b.cl",
                                         "./",
                                         "\n#include \"a.cl\"\n",
                                         "\n#include \"./b.cl\"\n",
                                         "\n#include <anywarp/port/plain.cl>\n",
                                         "\n#pragma once",
                                         "\n#line ",
                                         "7",
                                         "99999999999999999999",
                                         "\n#if 1\n",
                                         "\n#else",
                                         "\n#endif",
                                         "/*",
                                         "*/",
                                         "//",
                                         "\\",
                                         "'",
                                         "\xEF\xBB\xBF",
                                         "%s"};
    return scrambled(t, pieces, COUNT_OF(pieces), MAX_PIECES);
}

static void write_source(trial *t, const char *path)
{
    char *const text = scrambled_source(t);
    write_file(t, path, text, strlen(text) + (random_below(&t->random, 50) == 0));
    free(text);
}

/* Expansion ends, within its limit or refused for it, and loses no line after the includes. */
static void includes(trial *t)
{
    t->random = test_seed();
    for (int round = 0; round < 3000; round++) {
        write_source(t, "a.cl");
        write_source(t, "b.cl");
        char *const start = scrambled_source(t), *const text = awi_format("%s\nlast line", start);
        awi_text out = {0};
        const aw_status status = awi_expand_source(NULL, "main.cl", text, &out);
        const bool is_whole = strlen(awi_chars(&out)) == out.length &&
                              out.length <= AWI_MAX_SOURCE_BYTES &&
                              strstr(awi_chars(&out), "\nlast line\n");
        awi_text_free(&out);
        free(text);
        free(start);
        expect(t, status == AW_OK ? is_whole : status == AW_ERROR_LIMIT);
    }
}

/* Each file includes the one before twice, so file 40 would be 2^40 lines. */
static void include_limits(trial *t)
{
    enum { PADDING = 4000 };
    char *const padding = memset(host_memory(t, PADDING + 1, 1), ' ', PADDING);
    write_file(t, "0.cl", padding, PADDING);
    for (int i = 1; i <= AWI_MAX_INCLUDE_DEPTH; i++) {
        char *const path = awi_format("%d.cl", i);
        char *const text = awi_format("#include \"%d.cl\"\n#include \"%d.cl\"\n", i - 1, i - 1);
        write_file(t, path, text, strlen(text));
        free(path);
        free(text);
    }
    awi_text out = {0};
    const aw_status wide = awi_expand_source(NULL, "main.cl", "#include \"40.cl\"", &out);
    awi_text_free(&out);
    expect_error(t, wide, AW_ERROR_LIMIT, "16777216 bytes");
    const aw_status deep = awi_expand_source(NULL, "main.cl", "#include \"64.cl\"", &out);
    awi_text_free(&out);
    expect_error(t, deep, AW_ERROR_LIMIT, "limit of 64");
}

/* An entry loads if and only if it is exactly as it was stored. */
static void cache_entries(trial *t)
{
    enum { BINARY_BYTES = 200, KEY = 1 };
    static const char path[] = "./0000000000000001.bin";
    t->random = test_seed();
    const char *const binary = random_items(t, AW_U8, BINARY_BYTES, ANY_BITS);
    unsigned char whole[2 * BINARY_BYTES] = {0}, changed[sizeof whole];
    awi_text text = {0};
    expect(t, awi_cache_store(".", UINT64_MAX, KEY, binary, BINARY_BYTES));
    expect(t, awi_read_file(path, sizeof whole, &text) == 0);
    const size_t whole_size = text.length;
    memcpy(whole, awi_chars(&text), whole_size);
    awi_text_free(&text);

    for (int round = 0; round < 3000; round++) {
        memcpy(changed, whole, sizeof whole);
        const size_t size = round % 2 ? random_below(&t->random, sizeof whole) : whole_size;
        for (uint64_t flips = random_below(&t->random, 3); flips; flips--)
            changed[random_below(&t->random, whole_size)] ^=
                (unsigned char)(1U << random_below(&t->random, 8));
        write_file(t, path, changed, size);
        const bool loads = awi_cache_load(".", KEY, &text);
        const bool is_right =
            loads && text.length == BINARY_BYTES && memcmp(text.chars, binary, BINARY_BYTES) == 0;
        awi_text_free(&text);
        expect(t, size == whole_size && memcmp(changed, whole, size) == 0 ? is_right : !loads);
    }
}

/* A selector gives a listed device or a message, and the same in any case and with spaces round it.
 */
static void selectors(trial *t)
{
    static const char *const pieces[] = {"gpu", "cpu", "amd",  "nvidia",     "0",
                                         "1",   "2",   "4090", "4294967296", "-",
                                         " ",   "\t",  "rtx",  "%n",         "\xC3\xA9"};
    static const awi_answers devices[] = {
        {.name = "AMD EPYC", .type = CL_DEVICE_TYPE_CPU, .vendor_id = AWI_VENDOR_AMD},
        {.name = "NVIDIA RTX 4090", .type = CL_DEVICE_TYPE_GPU, .vendor_id = AWI_VENDOR_NVIDIA}};
    t->random = test_seed();
    for (int round = 0; round < 20000; round++) {
        char *const text = scrambled(t, pieces, COUNT_OF(pieces), round % 100 ? 2 : 200);
        char *const shouted = awi_format(" \t%s\r\n", text);
        for (char *at = shouted; at && *at; at++)
            *at = (char)toupper((unsigned char)*at);
        awi_choice choice = {0}, again = {0};
        const aw_status status = awi_choose(devices, COUNT_OF(devices), text, &choice);
        const aw_status status_again = awi_choose(devices, COUNT_OF(devices), shouted, &again);
        free(shouted);
        free(text);
        expect(t, status == status_again);
        if (status == AW_OK)
            expect(t, choice.index < COUNT_OF(devices) && choice.index == again.index);
        else
            expect(t, status == AW_ERROR_NO_DEVICE || status == AW_ERROR_LIMIT);
    }
}

/* A variable gives a value in range, or a message that names it. */
static void variables(trial *t)
{
    static const char *const names[] = {"ANYWARP_BACKEND", "ANYWARP_PATH", "ANYWARP_WIDTH",
                                        "ANYWARP_MAX_GROUP_SIZE"};
    static const char *const pieces[] = {"auto", "Plain", "single",     "_",  "-", " ",
                                         "PASS", "32",    "4294967296", "\r", "%s"};
    t->random = test_seed();
    for (size_t round = 0; round < 4000; round++) {
        const char *const name = names[round % COUNT_OF(names)];
        char *const text = scrambled(t, pieces, COUNT_OF(pieces), round % 25 ? 3 : MAX_PIECES);
        aw_open_options settings;
        setenv(name, text, 1);
        const aw_status status = awi_read_settings(NULL, &settings);
        unsetenv(name);
        free(text);
        if (status == AW_OK)
            expect(t, settings.backend <= AW_BACKEND_KHRONOS && settings.path <= AW_PATH_SERIAL);
        else
            expect_error(t, status, AW_ERROR_ARGUMENT, name);
    }
}

static bool reads_back_the_same(const awi_shapes *shapes)
{
    static awi_shapes again;
    awi_text first = {0}, second = {0};
    awi_print_tuning(shapes, &first);
    const aw_status status = awi_parse_tuning(awi_chars(&first), first.length, &again);
    awi_print_tuning(&again, &second);
    const bool is_same = status == AW_OK && again.count == shapes->count &&
                         strcmp(awi_chars(&first), awi_chars(&second)) == 0;
    awi_text_free(&first);
    awi_text_free(&second);
    awi_free_shapes(&again);
    return is_same;
}

/* A file is refused with the place, or gives valid shapes that survive being saved. */
static void tuning_files(trial *t)
{
    static const char *const pieces[] = {"scan 4 256 4 16 8\n",
                                         "Top\t8 64 1 1 1 # note\r\n",
                                         "scan 4 0 65 3 0\n",
                                         "\n",
                                         "\r",
                                         " ",
                                         "#",
                                         "end\n",
                                         "4",
                                         "4294967296",
                                         "a_name_that_is_just_about_too_long_"};
    static awi_shapes shapes;
    uint64_t accepted = 0;
    t->random = test_seed();
    for (int round = 0; round < 20000; round++) {
        char *const rows = scrambled(t, pieces, COUNT_OF(pieces), 4);
        char *const text = awi_format("%s%s%s", round % 8 ? "anywarp tuning 1\n" : "", rows,
                                      round % 9 ? "\nend" : "");
        const aw_status status = awi_parse_tuning(text, strlen(text), &shapes);
        free(text);
        free(rows);
        expect(t, status == AW_OK
                      ? reads_back_the_same(&shapes)
                      : strstr(aw_last_error(), "line ") || strstr(aw_last_error(), "cut short"));
        for (size_t i = 0; i < shapes.count; i++)
            expect_ok(t, awi_check_shape(shapes.list[i].shape));
        accepted += status == AW_OK && shapes.count;
        awi_free_shapes(&shapes);
    }
    expect(t, accepted > 100);
}

static const conformance_case cases[] = {
    {"includes", includes},   {"include-limits", include_limits}, {"cache-entries", cache_entries},
    {"selectors", selectors}, {"variables", variables},           {"tuning-files", tuning_files},
};
SUITE(runtime, cases);
