/* The patch that asks NVIDIA's assembler for few enough registers. */
#include "testing.h"
#include "fake_driver.h"

#include "device/residency.h"

#include <anywarp/anywarp.h>

#include <stdio.h>
#include <stdlib.h>

#define EXIT "exit; // of a draft"

/* Two kernels with a fixed work-group size, and one without. */
#define PTX(directive, first, any_size, last)                                                   \
    "// Generated\n.version 8.0\n.target sm_90\n"                                               \
    ".entry first(\n.param .u64 p\n)" directive "\n.reqntid 256, 1, 1\n{\n" first "\nret;\n}\n" \
    ".entry any_size()\n{\n" any_size "\nret;\n}\n"                                             \
    ".entry last()" directive "\n.reqntid 64, 1, 1\n{\n" last "\nret;\n}\n"
#define DRAFT PTX("", EXIT, "", EXIT)
#define RESIDENT(groups) PTX("\n.minnctapersm " #groups, "", "", "")

static void each_sized_kernel_gets_the_directive(void **state)
{
    (void)state;
    awi_text patched = {0};
    assert_true(awi_print_resident_binary(DRAFT, 12, &patched));
    assert_string_equal(awi_chars(&patched), RESIDENT(12));
    assert_int_equal(patched.length, sizeof RESIDENT(12));
    awi_text_free(&patched);
    assert_true(awi_print_resident_binary(DRAFT, 0, &patched));
    assert_string_equal(awi_chars(&patched), PTX("", "", "", ""));
    awi_text_free(&patched);
}

/* An exit that stayed would make its kernel do nothing. */
static void other_forms_are_refused(void **state)
{
    (void)state;
    const char *const binaries[] = {"\177ELF", PTX("", "exit;", "", EXIT),
                                    PTX("", EXIT, "", "exit;"), PTX("", EXIT, EXIT, EXIT)};
    for (size_t i = 0; i < AWI_COUNT_OF(binaries); i++) {
        awi_text patched = {0};
        assert_false(awi_print_resident_binary(binaries[i], 12, &patched));
        awi_text_free(&patched);
    }
}

/* What the latest source asked for, and the latest binary that was built. */
static unsigned long asked;
static char rebuilt[512];
static bool ends_with_draft;

static void hear(const char *options, const char *text)
{
    ends_with_draft = strstr(options, AWI_DRAFT_OPTION) != NULL;
    const char *const definition = strstr(text, "#define " AWI_RESIDENT_GROUPS " ");
    if (awi_starts_with(text, "// Generated"))
        snprintf(rebuilt, sizeof rebuilt, "%s", text);
    else if (definition)
        asked = strtoul(definition + strlen("#define " AWI_RESIDENT_GROUPS), NULL, 10);
}

static void build_scan(const char *record, uint32_t groups_per_unit, const char *binary)
{
    aw_context *aw;
    stand_in_for(find_record(record), hear);
    fake_binary = binary;
    assert_int_equal(aw_open(&aw, AW_OPEN(.cache_dir = "off")), AW_OK);
    assert_int_equal(aw_set_tile_shape(aw, "scan", 4, (aw_tile_shape){256, 4, 16, groups_per_unit}),
                     AW_OK);
    asked = 0;
    *rebuilt = '\0';
    assert_int_equal(aw_scan(aw, aw_counting(AW_U32, 0, 100000), aw_discard(AW_U32, 100000), NULL),
                     AW_OK);
    assert_false(ends_with_draft);
    aw_close(aw);
}

static void nvidia_builds_the_patched_binary(void **state)
{
    (void)state;
    build_scan("sm_90", 3, DRAFT);
    assert_string_equal(rebuilt, RESIDENT(3));
}

static void a_draft_is_never_launched(void **state)
{
    (void)state;
    build_scan("sm_90", 3, "\177ELF");
    assert_int_equal(asked, 3);
    assert_string_equal(rebuilt, "");
}

static void no_more_are_asked_than_a_unit_holds(void **state)
{
    (void)state;
    build_scan("sm_75", 6, DRAFT);
    assert_int_equal(asked, 4);
}

static void a_source_that_does_not_ask_is_built_once(void **state)
{
    (void)state;
    build_scan("sm_90", 1, DRAFT);
    assert_int_equal(asked, 0);
    assert_string_equal(rebuilt, "");
}

static void other_binaries_are_left_alone(void **state)
{
    (void)state;
    build_scan("gfx90a", 3, DRAFT);
    assert_int_equal(asked, 3);
    assert_string_equal(rebuilt, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sized_kernel_gets_the_directive),
        cmocka_unit_test(nvidia_builds_the_patched_binary),
        cmocka_unit_test(other_forms_are_refused),
        cmocka_unit_test(a_draft_is_never_launched),
        cmocka_unit_test(no_more_are_asked_than_a_unit_holds),
        cmocka_unit_test(a_source_that_does_not_ask_is_built_once),
        cmocka_unit_test(other_binaries_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
