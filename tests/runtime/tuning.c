/* Tuning files. */
#include "runner.h"

#include "support/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STORED "anywarp tuning 1\ncopy 4 1 3 16 2\nend\n"

enum { STORED_TILE_ITEMS = 12, MOST_BYTES = 4096 };

static aw_context *open_tuned(trial *t)
{
    expect(t, setenv("ANYWARP_TUNING_DIR", "a b/tuning", 1) == 0);
    return open_context(t, (aw_open_options){.path = AW_PATH_SERIAL});
}

static aw_tuning_info tuning_of(trial *t, aw_context *aw)
{
    aw_tuning_info info = {.size = sizeof info};
    expect_ok(t, aw_describe_tuning(aw, &info));
    return info;
}

static uint64_t copy_tile_items(trial *t, aw_context *aw)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_copy(aw_dry_run(aw), aw_counting(AW_U32, 0, 3), aw_discard(AW_U32, 3)));
    expect_ok(t, aw_get_statistics(aw, &statistics));
    return statistics.tile_items;
}

/* A context that starts with this tuning file. */
static aw_context *open_with(trial *t, const char *path, const char *text)
{
    write_file(t, path, text, strlen(text));
    return open_tuned(t);
}

static const char *saved_path(trial *t)
{
    aw_context *const aw = open_tuned(t);
    expect(t, copy_tile_items(t, aw) != STORED_TILE_ITEMS);
    expect_ok(t, aw_set_tile_shape(aw, " Copy", 4, (aw_tile_shape){1, 3, 16, 2}));
    expect_ok(t, aw_save_tuning(aw));
    return tuning_of(t, aw).path;
}

static void later_contexts_use_it(trial *t)
{
    const char *const path = saved_path(t);
    expect(t, copy_tile_items(t, open_tuned(t)) == STORED_TILE_ITEMS);
    const char *const spellings[] = {STORED, "\xEF\xBB\xBF# mine\r\n\r\n AnyWarp\tTUNING 1 \r\n"
                                             "COPY  4 1 3 16 2 # fast\rEnd"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        expect(t, copy_tile_items(t, open_with(t, path, spellings[i])) == STORED_TILE_ITEMS);
}

static void damage_is_reported_and_kept(trial *t)
{
    static const char *const files[][2] = {
        {"anywarp tuning 1\ncopy 4 1 3 16 2\n", "cut short"},
        {"anywarp tuning 1\ncopy 4 1 3 16 2\nscan 4 0 3 16 2\nend\n",
         "line 3: shape: the group size 0"},
        {"anywarp tuning 1\ncopy 4 1 3 16 2\nscan 4 x 3 16 2\nend\n",
         "line 3: word 3 is not a number"},
        {"anywarp tuning 2\ncopy 4 1 3 16 2\nend\n", "version 2"},
        {STORED "more\n", "line 4"},
    };
    const char *const path = saved_path(t);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        aw_context *const aw = open_with(t, path, files[i][0]);
        expect(t, copy_tile_items(t, aw) != STORED_TILE_ITEMS);
        expect(t, aw_save_tuning(aw) == AW_ERROR_SETUP);
        const char *const problem = tuning_of(t, open_tuned(t)).problem;
        expect(t, problem && strstr(problem, files[i][1]));
    }
}

static void unknown_families_are_reported_and_kept(trial *t)
{
#define UNKNOWN_ROWS "Scna 4 1 3 16 2 # mine\nradix pass 4 1 3 16 2\n"
    const char *const path = saved_path(t);
    aw_context *const aw =
        open_with(t, path, "anywarp tuning 1\n" UNKNOWN_ROWS "copy 4 1 3 16 2\nend\n");
    expect(t, copy_tile_items(t, aw) == STORED_TILE_ITEMS);
    const char *const problem = tuning_of(t, aw).problem;
    expect(t, problem && strstr(problem, "\"Scna\" in line 2, \"radix\" in line 3"));

    const aw_tile_shape shape = {1, 2, 16, 2};
    expect_error(t, aw_set_tile_shape(aw, "scna", 8, shape), AW_ERROR_ARGUMENT, "\"scna\" is not");
    expect_ok(t, aw_set_tile_shape(aw, "scan", 8, shape));
    expect_ok(t, aw_save_tuning(aw));
    awi_text saved = {0};
    const bool is_whole =
        !awi_read_file(path, MOST_BYTES, &saved) &&
        strstr(saved.chars, "\ncopy 4 1 3 16 2\nscan 8 1 2 16 2\n" UNKNOWN_ROWS "end\n");
    awi_text_free(&saved);
    expect(t, is_whole);
}

/* Version 0.1.0 wrote this file, with a row for each of its families. */
static void a_released_file_is_read_whole(trial *t)
{
    enum { RELEASED_FAMILIES = 46 };
    char released[MOST_BYTES];
    awi_text text = {0};
    const int error = awi_read_file(RELEASED_TUNING, MOST_BYTES - 1, &text);
    snprintf(released, sizeof released, "%s", awi_chars(&text));
    awi_text_free(&text);
    expect(t, !error);

    aw_context *const aw = open_with(t, saved_path(t), released);
    const aw_tuning_info info = tuning_of(t, aw);
    expect(t, !info.problem && info.entry_count == RELEASED_FAMILIES);
    for (uint64_t i = 0; i < RELEASED_FAMILIES; i++) {
        aw_tuning_entry entry = {.size = sizeof entry};
        expect_ok(t, aw_get_tuning_entry(aw, i, &entry));
        char row[128];
        snprintf(row, sizeof row, "\n%s %u %u %u %u %u\n", entry.family, entry.item_bytes,
                 entry.shape.group_size, entry.shape.rows, entry.shape.packet_bytes,
                 entry.shape.groups_per_unit);
        expect(t, entry.is_set && strstr(released, row));
    }
}

static const conformance_case cases[] = {
    {"tuning/saved", later_contexts_use_it, FIRST_SETTING},
    {"tuning/released", a_released_file_is_read_whole, FIRST_SETTING},
    {"tuning/unknown-family", unknown_families_are_reported_and_kept, FIRST_SETTING},
    {"tuning/damaged", damage_is_reported_and_kept, FIRST_SETTING},
};
SUITE(runtime, cases);
