/* Kernels that the driver will not launch at their group size, as fake_driver.c says. */
#include "testing.h"
#include "fake_driver.h"

#include <anywarp/anywarp.h>

static unsigned rolled_builds;

static void hear(const char *options, const char *source)
{
    (void)source;
    rolled_builds += strstr(options, "AW_SAVES_REGISTERS") != NULL;
}

static aw_status scan_on(const char *record, fake_group_limits limits, uint32_t max_group_size)
{
    aw_context *aw;
    stand_in_for(find_record(record), hear);
    fake_limits = limits;
    assert_int_equal(aw_open(&aw, AW_OPEN(.cache_dir = "off", .max_group_size = max_group_size)),
                     AW_OK);
    rolled_builds = 0;
    const aw_status status =
        aw_scan(aw, aw_counting(AW_U32, 0, 100000), aw_discard(AW_U32, 100000), NULL);
    aw_close(aw);
    return status;
}

static void a_kernel_that_fits_is_built_once(void **state)
{
    (void)state;
    assert_int_equal(scan_on("intel-arc", (fake_group_limits){512, 512}, 0), AW_OK);
    assert_int_equal(rolled_builds, 0);
}

static void one_that_does_not_is_built_smaller(void **state)
{
    (void)state;
    assert_int_equal(scan_on("intel-arc", (fake_group_limits){64, 512}, 0), AW_OK);
    assert_true(rolled_builds > 0);
}

static void tiles_keep_to_a_typical_kernels_limit(void **state)
{
    (void)state;
    assert_int_equal(scan_on("intel-arc", (fake_group_limits){64, 64, 64}, 0), AW_OK);
    assert_int_equal(rolled_builds, 0);
    assert_int_equal(scan_on("intel-arc", (fake_group_limits){32, 96, 96}, 0), AW_OK);
    assert_true(rolled_builds > 0);
}

static void a_refusal_names_the_limit_that_works(void **state)
{
    (void)state;
    const fake_group_limits limits = {32, 64, 128};
    assert_refused(scan_on("intel-arc", limits, 0), AW_ERROR_LIMIT, "ANYWARP_MAX_GROUP_SIZE=64");
    assert_int_equal(scan_on("intel-arc", limits, 64), AW_OK);
}

static void nvidias_limit_is_not_believed(void **state)
{
    (void)state;
    assert_int_equal(scan_on("sm_75", (fake_group_limits){32, 32}, 0), AW_OK);
    assert_int_equal(rolled_builds, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_fits_is_built_once),
        cmocka_unit_test(one_that_does_not_is_built_smaller),
        cmocka_unit_test(tiles_keep_to_a_typical_kernels_limit),
        cmocka_unit_test(a_refusal_names_the_limit_that_works),
        cmocka_unit_test(nvidias_limit_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
