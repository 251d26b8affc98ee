/* What opening a device makes of its probes' verdicts, which fake_driver.c gives. */
#include "testing.h"
#include "fake_driver.h"

#include <anywarp/context.h>

static aw_status open_as(const device_record *record, aw_open_options options, aw_device_info *info)
{
    aw_context *aw;
    stand_in_for(record, NULL);
    options.size = sizeof options;
    options.cache_dir = options.cache_dir ? options.cache_dir : "off";
    *info = (aw_device_info){.size = sizeof *info};
    const aw_status status = aw_open(&aw, &options);
    if (status == AW_OK) {
        assert_int_equal(aw_describe(aw, info), AW_OK);
        assert_int_equal(aw_wait(aw), AW_OK);
    }
    aw_close(aw);
    return status;
}

static aw_device_info assert_opens(const device_record *record, aw_backend backend, uint32_t width,
                                   const char *source)
{
    aw_device_info info;
    assert_int_equal(open_as(record, (aw_open_options){0}, &info), AW_OK);
    assert_int_equal(info.backend, backend);
    assert_int_equal(info.lane_width, width);
    assert_contains(info.width_source, source);
    return info;
}

static void a_true_width_is_confirmed(void **state)
{
    (void)state;
    assert_opens(find_record("gfx1100"), AW_BACKEND_AMD, 32, "WIDTH_AMD, confirmed");
    assert_opens(find_record("gfx90a"), AW_BACKEND_AMD, 64, "WIDTH_AMD, confirmed");
}

static void a_wrong_width_is_corrected(void **state)
{
    (void)state;
    const aw_device_info info =
        assert_opens(find_record("gfx1100-wave64"), AW_BACKEND_AMD, 64, "probe kernel, against 32");
    assert_int_equal(info.path, AW_PATH_SINGLE_PASS);
    assert_opens(find_record("rusticl"), AW_BACKEND_KHRONOS, 64, "probe kernel");
}

/* The driver gives the same answers at either width, so the cache cannot tell the two apart. */
static void a_switch_of_width_is_seen_through_the_cache(void **state)
{
    (void)state;
    const aw_open_options cached = {.cache_dir = "probe-cache"};
    for (uint32_t round = 0; round < 3; round++) {
        const device_record *const record = find_record(round % 2 ? "gfx1100-wave64" : "gfx1100");
        aw_device_info info;
        assert_int_equal(open_as(record, cached, &info), AW_OK);
        assert_int_equal(info.backend, AW_BACKEND_AMD);
        assert_int_equal(info.lane_width, record->true_width);
    }
}

static void an_unfit_devices_queue_is_refused(void **state)
{
    (void)state;
    aw_context *fit;
    stand_in_for(find_record("rusticl"), NULL);
    assert_int_equal(aw_open(&fit, AW_OPEN(.cache_dir = "off")), AW_OK);

    static device_record unfit;
    unfit = *find_record("rusticl");
    unfit.answers.is_little_endian = CL_FALSE;
    aw_device_info info;
    assert_refused(open_as(&unfit, (aw_open_options){.queue = aw_cl_queue(fit)}, &info),
                   AW_ERROR_UNSUPPORTED, "is big-endian");
    aw_close(fit);
}

static void only_hopper_gets_more_local_memory(void **state)
{
    (void)state;
    assert_int_equal(assert_opens(find_record("sm_90"), AW_BACKEND_NVIDIA, 32, "").local_bytes,
                     200 << 10);
    assert_int_equal(assert_opens(find_record("sm_75"), AW_BACKEND_NVIDIA, 32, "").local_bytes,
                     48 << 10);
}

static void broken_lanes_give_way_unless_forced(void **state)
{
    (void)state;
    static device_record broken;
    broken = *find_record("gfx1100");
    broken.true_width = 16;
    aw_device_info info = assert_opens(&broken, AW_BACKEND_PLAIN, 32, "failed a probe");
    assert_int_equal(info.path, AW_PATH_MULTI_PASS);
    assert_refused(open_as(&broken, (aw_open_options){.backend = AW_BACKEND_AMD}, &info),
                   AW_ERROR_UNSUPPORTED, "at width 32 fails its probe");
}

static void a_forced_width_is_kept(void **state)
{
    (void)state;
    aw_device_info info;
    assert_int_equal(
        open_as(find_record("gfx1100-wave64"), (aw_open_options){.lane_width = 32}, &info), AW_OK);
    assert_int_equal(info.backend, AW_BACKEND_PLAIN);
    assert_int_equal(info.lane_width, 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_true_width_is_confirmed),
        cmocka_unit_test(a_wrong_width_is_corrected),
        cmocka_unit_test(a_switch_of_width_is_seen_through_the_cache),
        cmocka_unit_test(an_unfit_devices_queue_is_refused),
        cmocka_unit_test(only_hopper_gets_more_local_memory),
        cmocka_unit_test(broken_lanes_give_way_unless_forced),
        cmocka_unit_test(a_forced_width_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
