/* The patch that asks NVIDIA's assembler for few enough registers. */
#include "testing.h"
#include "fake_driver.h"

#include "device/residency.h"

#include <anywarp/anywarp.h>

#include <stdio.h>
#include <stdlib.h>

/* Two kernels with a fixed work-group size, and one without. */
#define PTX(directive)                                                               \
    "// Generated\n.version 8.0\n.target sm_90\n"                                    \
    ".entry first(\n.param .u64 p\n)" directive "\n.reqntid 256, 1, 1\n{\nret;\n}\n" \
    ".entry any_size()\n{\nret;\n}\n"                                                \
    ".entry last()" directive "\n.reqntid 64, 1, 1\n{\nret;\n}\n"

static void assert_patched(const char *binary, const char *expected)
{
    awi_text patched = {0};
    awi_print_resident_binary(binary, 12, &patched);
    assert_string_equal(awi_chars(&patched), expected);
    assert_int_equal(patched.length, strlen(expected) + 1);
    awi_text_free(&patched);
}

static void each_sized_kernel_gets_the_directive(void **state)
{
    (void)state;
    assert_patched(PTX(""), PTX("\n.minnctapersm 12"));
    assert_patched("no kernel has .reqntid here", "no kernel has .reqntid here");
}

/* What the latest source asked for, and the latest binary that was built. */
static unsigned long asked;
static char rebuilt[512];

static void hear(const char *options, const char *text)
{
    (void)options;
    const char *const definition = strstr(text, "#define " AWI_RESIDENT_GROUPS " ");
    if (awi_starts_with(text, "// Generated"))
        snprintf(rebuilt, sizeof rebuilt, "%s", text);
    else if (definition)
        asked = strtoul(definition + strlen("#define " AWI_RESIDENT_GROUPS), NULL, 10);
}

static void build_scan(const char *record, uint32_t groups_per_unit)
{
    aw_context *aw;
    stand_in_for(find_record(record), hear);
    fake_binary = PTX("");
    assert_int_equal(aw_open(&aw, AW_OPEN(.cache_dir = "off")), AW_OK);
    assert_int_equal(aw_set_tile_shape(aw, "scan", 4, (aw_tile_shape){256, 4, 16, groups_per_unit}),
                     AW_OK);
    asked = 0;
    *rebuilt = '\0';
    assert_int_equal(aw_scan(aw, aw_counting(AW_U32, 0, 100000), aw_discard(AW_U32, 100000), NULL),
                     AW_OK);
    aw_close(aw);
}

static void nvidia_builds_the_patched_binary(void **state)
{
    (void)state;
    build_scan("sm_90", 3);
    assert_string_equal(rebuilt, PTX("\n.minnctapersm 3"));
}

static void no_more_are_asked_than_a_unit_holds(void **state)
{
    (void)state;
    build_scan("sm_75", 6);
    assert_int_equal(asked, 4);
}

static void a_source_that_does_not_ask_is_built_once(void **state)
{
    (void)state;
    build_scan("sm_90", 1);
    assert_int_equal(asked, 0);
    assert_string_equal(rebuilt, "");
}

static void other_binaries_are_left_alone(void **state)
{
    (void)state;
    build_scan("gfx90a", 3);
    assert_int_equal(asked, 3);
    assert_string_equal(rebuilt, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sized_kernel_gets_the_directive),
        cmocka_unit_test(nvidia_builds_the_patched_binary),
        cmocka_unit_test(no_more_are_asked_than_a_unit_holds),
        cmocka_unit_test(a_source_that_does_not_ask_is_built_once),
        cmocka_unit_test(other_binaries_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
