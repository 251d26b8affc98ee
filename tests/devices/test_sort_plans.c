/* A shape that only one vendor's rows give must not switch off the methods of a long sort. */
#include "testing.h"
#include "fake_driver.h"

#include <anywarp/anywarp.h>

enum { LENGTH = 1 << 23 };

static bool looks_at_keys;

static void hear(const char *options, const char *source)
{
    (void)options;
    looks_at_keys |= strstr(source, "void bucket_planning(") != NULL;
}

static void assert_looks_at_keys(const char *record)
{
    static const aw_type types[] = {AW_U8, AW_I16, AW_U32, AW_F32, AW_U64};
    aw_context *aw;
    stand_in_for(find_record(record), hear);
    assert_int_equal(aw_open(&aw, AW_OPEN(.cache_dir = "off")), AW_OK);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        aw_view keys;
        assert_int_equal(aw_alloc(aw, types[i], LENGTH, &keys), AW_OK);
        looks_at_keys = false;
        assert_int_equal(aw_sort(aw, keys, keys, NULL), AW_OK);
        assert_true(looks_at_keys);
        assert_int_equal(aw_free(aw, keys), AW_OK);
    }
    aw_close(aw);
}

static void every_design_chooses_by_its_keys(void **state)
{
    (void)state;
    static const char *const records[] = {"sm_90", "sm_61", "gfx90a", "gfx1030", "intel-iris"};
    for (size_t i = 0; i < sizeof records / sizeof *records; i++)
        assert_looks_at_keys(records[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_design_chooses_by_its_keys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
