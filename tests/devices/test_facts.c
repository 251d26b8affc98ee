/* What the properties layer makes of recorded answers. */
#include "device/tuning.h"
#include "testing.h"

#include <stdio.h>

static aw_status derive(const char *key, awi_overrides overrides, awi_facts *facts)
{
    return awi_derive_facts(&find_record(key)->answers, overrides, facts);
}

static awi_facts facts_of(const char *key, awi_overrides overrides)
{
    awi_facts facts;
    assert_int_equal(derive(key, overrides, &facts), AW_OK);
    return facts;
}

/* The back end, path, width, architecture and language, in words. */
static void assert_runs_as(const char *key, awi_overrides overrides, const char *expected)
{
    const awi_facts facts = facts_of(key, overrides);
    char actual[128];
    snprintf(actual, sizeof actual, "%s %s %u [%s] %.5s", aw_backend_name(facts.info.backend),
             aw_path_name(facts.info.path), facts.info.lane_width, facts.info.architecture,
             facts.build_options + strlen("-cl-std="));
    if (strcmp(actual, expected) != 0)
        fail_msg("%s runs as \"%s\", not \"%s\"", key, actual, expected);
}

static void each_device_gets_its_back_end(void **state)
{
    (void)state;
    static const char *const expected[][2] = {
        {"sm_90", "nvidia single-pass 32 [sm_90] CL1.2"},
        {"sm_75", "nvidia single-pass 32 [sm_75] CL1.2"},
        {"sm_61", "nvidia multi-pass 32 [sm_61] CL1.2"},
        {"sm_52", "nvidia multi-pass 32 [sm_52] CL1.2"},
        {"sm_35", "plain multi-pass 32 [sm_35] CL1.2"},
        {"gfx900", "amd single-pass 64 [gfx900] CL2.0"},
        {"gfx906", "amd single-pass 64 [gfx906] CL2.0"},
        {"gfx906-hsail", "plain multi-pass 64 [gfx906] CL1.2"},
        {"gfx90a", "amd single-pass 64 [gfx90a] CL2.0"},
        {"gfx942", "amd single-pass 64 [gfx942] CL2.0"},
        {"gfx1012", "amd single-pass 32 [gfx1012] CL2.0"},
        {"gfx1201", "amd single-pass 32 [gfx1201] CL2.0"},
        {"rusticl", "khronos multi-pass 32 [] CL3.0"},
        {"rusticl-old", "plain multi-pass 32 [] CL1.2"},
        {"intel-arc", "khronos multi-pass 16 [] CL3.0"},
        {"intel-gen9", "khronos multi-pass 16 [] CL2.0"},
        {"intel-cpu", "plain serial 1 [] CL1.2"},
        {"pocl", "plain serial 1 [] CL1.2"},
        {"oclgrind", "plain serial 1 [] CL1.2"},
    };
    for (size_t i = 0; i < AWI_COUNT_OF(expected); i++)
        assert_runs_as(expected[i][0], (awi_overrides){0}, expected[i][1]);
}

static void only_listed_generations_wait(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        aw_backend backend;
    } unlisted[] = {{"gfx701", AW_BACKEND_PLAIN},    {"gfx803", AW_BACKEND_AMD},
                    {"gfx1300", AW_BACKEND_AMD},     {"gfx", AW_BACKEND_PLAIN},
                    {"gfx110000", AW_BACKEND_PLAIN}, {"Ellesmere", AW_BACKEND_PLAIN}};
    for (size_t i = 0; i < AWI_COUNT_OF(unlisted); i++) {
        awi_answers answers = find_record("gfx900")->answers;
        snprintf(answers.name, sizeof answers.name, "%s", unlisted[i].name);
        awi_facts facts;
        assert_int_equal(awi_derive_facts(&answers, (awi_overrides){0}, &facts), AW_OK);
        assert_int_equal(facts.info.backend, unlisted[i].backend);
        assert_int_equal(facts.info.path, AW_PATH_MULTI_PASS);
    }
}

static void sub_groups_are_pinned_or_checked(void **state)
{
    (void)state;
    const awi_terms arc = facts_of("intel-arc", (awi_overrides){0}).terms;
    const awi_terms gen9 = facts_of("intel-gen9", (awi_overrides){0}).terms;
    const awi_terms mesa = facts_of("rusticl", (awi_overrides){0}).terms;
    assert_true(arc.width_rule == AWI_WIDTH_IS_PINNED && arc.has_khr_shuffle && arc.has_khr_ballot);
    assert_true(gen9.width_rule == AWI_WIDTH_IS_PINNED && !gen9.has_khr_shuffle);
    assert_true(mesa.width_rule == AWI_WIDTH_VARIES && !mesa.has_khr_ballot);
}

static void overrides_apply(void **state)
{
    (void)state;
    assert_runs_as("gfx1100", (awi_overrides){.lane_width = 64},
                   "amd single-pass 64 [gfx1100] CL2.0");
    assert_runs_as("gfx90a", (awi_overrides){.lane_width = 32},
                   "plain multi-pass 32 [gfx90a] CL1.2");
    assert_runs_as("gfx90a", (awi_overrides){.path = AW_PATH_SERIAL},
                   "plain serial 1 [gfx90a] CL1.2");
    assert_runs_as("sm_90", (awi_overrides){.max_group_size = 12},
                   "plain multi-pass 8 [sm_90] CL1.2");
    assert_runs_as("intel-arc", (awi_overrides){.max_group_size = 12},
                   "khronos multi-pass 8 [] CL3.0");
    assert_runs_as("intel-cpu", (awi_overrides){.backend = AW_BACKEND_KHRONOS, .lane_width = 64},
                   "khronos multi-pass 64 [] CL3.0");
    assert_runs_as("pocl", (awi_overrides){.lane_width = 64}, "plain multi-pass 64 [] CL1.2");
}

static void impossible_overrides_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *key;
        awi_overrides overrides;
        const char *cause;
    } refusals[] = {
        {"sm_35", {.backend = AW_BACKEND_NVIDIA}, "cannot run the nvidia back end"},
        {"sm_90", {.backend = AW_BACKEND_KHRONOS}, "cannot run the khronos back end"},
        {"sm_90", {.backend = AW_BACKEND_NVIDIA, .lane_width = 64}, "at width 64"},
        {"rusticl", {.backend = AW_BACKEND_AMD}, "cannot run the amd back end"},
        {"gfx906-hsail", {.backend = AW_BACKEND_AMD}, "cannot run the amd back end"},
        {"gfx90a", {.backend = AW_BACKEND_AMD, .max_group_size = 32}, "groups of up to 32"},
        {"gfx90a", {.backend = AW_BACKEND_AMD, .path = AW_PATH_SERIAL}, "needs the plain"},
        {"intel-arc", {.backend = AW_BACKEND_KHRONOS, .lane_width = 64}, "at width 64"},
        {"rusticl", {.path = AW_PATH_SINGLE_PASS}, "64-bit atomics"},
    };
    awi_facts facts;
    for (size_t i = 0; i < AWI_COUNT_OF(refusals); i++)
        assert_refused(derive(refusals[i].key, refusals[i].overrides, &facts), AW_ERROR_UNSUPPORTED,
                       refusals[i].cause);
    assert_refused(derive("pocl", (awi_overrides){.lane_width = 48}, &facts), AW_ERROR_ARGUMENT,
                   "not a power of two");
}

/* Each row is known by its number of rows. */
static uint32_t row_for(const char *key, uint32_t item_bytes)
{
    static const awi_tuning_row rows[] = {
        AWI_ROW(SCAN, "", 4, 64, 1, 4, 1),     AWI_ROW(SCAN, "amd", 4, 64, 2, 4, 1),
        AWI_ROW(SCAN, "amd", 16, 64, 3, 4, 1), AWI_ROW(SCAN, "cdna", 4, 64, 4, 4, 1),
        AWI_ROW(SCAN, "gcn", 4, 64, 6, 4, 1),  AWI_ROW(COPY, "sm_90", 4, 64, 7, 4, 1),
    };
    const awi_tuning_table table = {rows, AWI_COUNT_OF(rows)};
    const awi_facts facts = facts_of(key, (awi_overrides){0});
    return awi_best_row(&facts, &table, 1, AWI_FAMILY_SCAN, item_bytes)->shape.rows;
}

static void the_most_particular_tuning_row_wins(void **state)
{
    (void)state;
    assert_int_equal(row_for("sm_90", 4), 1);
    assert_int_equal(row_for("gfx906-hsail", 4), 1);
    assert_int_equal(row_for("gfx1100", 8), 2);
    assert_int_equal(row_for("gfx1100", 12), 3);
    assert_int_equal(row_for("gfx90a", 16), 4);
    assert_int_equal(row_for("gfx950", 4), 4);
    assert_int_equal(row_for("gfx906", 4), 6);
}

static void amd_rows_are_for_its_own_driver(void **state)
{
    (void)state;
    const awi_family family = AWI_FAMILY_SCAN;
    const awi_facts gcn = facts_of("gfx906", (awi_overrides){0});
    const awi_facts cdna = facts_of("gfx942", (awi_overrides){0});
    const awi_facts mesa = facts_of("rusticl", (awi_overrides){0});
    assert_in_range(awi_builtin_shape(&gcn, family, 8).rows, 2,
                    awi_builtin_shape(&cdna, family, 8).rows - 1);
    assert_null(awi_best_row(&mesa, &awi_amd_rows, 1, family, 8));
}

static void every_family_has_amd_rows(void **state)
{
    (void)state;
    static const char *const keys[] = {"gfx906", "gfx942", "gfx1100"};
    for (size_t i = 0; i < AWI_COUNT_OF(keys); i++) {
        const awi_facts facts = facts_of(keys[i], (awi_overrides){0});
        for (awi_family family = 0; family < AWI_FAMILY_COUNT; family++)
            assert_non_null(awi_best_row(&facts, &awi_amd_rows, 1, family, 4));
    }
}

static void another_architecture_lends_its_shapes(void **state)
{
    (void)state;
    static const struct {
        const char *key, *shapes_of, *like;
        uint32_t local_kib, probed_kib;
    } rows[] = {
        {"sm_90", NULL, "sm_90", 48, 200},       {"sm_100", NULL, "sm_90", 48, 200},
        {"sm_120", NULL, "sm_75", 48, 96},       {"sm_75", NULL, "sm_75", 48, 0},
        {"sm_90", "sm_89", "sm_75", 48, 0},      {"sm_90", " GFX942", "gfx942", 48, 64},
        {"sm_75", "sm_90", "sm_90", 48, 0},      {"pocl", "sm_90", "sm_90", 200, 0},
        {"gfx950", "gfx1100", "gfx1100", 64, 0},
    };
    for (size_t i = 0; i < AWI_COUNT_OF(rows); i++) {
        const awi_facts facts =
            facts_of(rows[i].key, (awi_overrides){.shapes_of = rows[i].shapes_of});
        const awi_facts model = facts_of(rows[i].like, (awi_overrides){0});
        const aw_tile_shape shape = awi_builtin_shape(&facts, AWI_FAMILY_RADIX_PASS, 4);
        const aw_tile_shape expected = awi_builtin_shape(&model, AWI_FAMILY_RADIX_PASS, 4);
        assert_memory_equal(&shape, &expected, sizeof shape);
        assert_int_equal(facts.info.local_bytes >> 10, rows[i].local_kib);
        assert_int_equal(facts.terms.probe_local_bytes >> 10, rows[i].probed_kib);
    }
    static const char *const wrong[] = {"cdna", "sm_", "sm_9x", "sm90", "gfx", "gfx11000"};
    awi_facts facts;
    for (size_t i = 0; i < AWI_COUNT_OF(wrong); i++)
        assert_refused(derive("sm_90", (awi_overrides){.shapes_of = wrong[i]}, &facts),
                       AW_ERROR_ARGUMENT, "is not an architecture");
}

/* A radix pass on llvmpipe, whose 32 warps would take all the local memory for their counters. */
static void narrow_lanes_leave_room_for_rows(void **state)
{
    (void)state;
    awi_facts facts = facts_of("intel-iris", (awi_overrides){0});
    facts.info.lane_width = 8;
    facts.info.local_bytes = 32 << 10;
    const awi_tile tile =
        awi_fit_shape(&facts, (aw_tile_shape){256, 8, 8, 8},
                      (awi_demand){.item_bytes = 8, .local_per_item = 9, .local_per_warp = 1040});
    assert_int_equal(tile.group_size, 128);
    assert_int_equal(tile.rows, 8);
}

static void tiles_fit_every_device(void **state)
{
    (void)state;
    const aw_tile_shape largest = {1024, 64, 256, 1};
    for (size_t i = 0; record_at(i); i++) {
        const awi_facts facts = facts_of(record_at(i)->key, (awi_overrides){0});
        const awi_tile tile =
            awi_fit_shape(&facts, largest, (awi_demand){.item_bytes = 8, .local_per_item = 16});
        assert_in_range(tile.group_size, 1, facts.info.max_group_size);
        assert_int_equal(tile.group_size % facts.info.lane_width, 0);
        assert_in_range(16 * (uint64_t)tile.items, 1, facts.info.local_bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_device_gets_its_back_end),
        cmocka_unit_test(only_listed_generations_wait),
        cmocka_unit_test(sub_groups_are_pinned_or_checked),
        cmocka_unit_test(overrides_apply),
        cmocka_unit_test(impossible_overrides_are_refused),
        cmocka_unit_test(the_most_particular_tuning_row_wins),
        cmocka_unit_test(amd_rows_are_for_its_own_driver),
        cmocka_unit_test(every_family_has_amd_rows),
        cmocka_unit_test(another_architecture_lends_its_shapes),
        cmocka_unit_test(narrow_lanes_leave_room_for_rows),
        cmocka_unit_test(tiles_fit_every_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
