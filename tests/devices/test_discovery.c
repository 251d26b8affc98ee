/* Finding and choosing devices on made-up machines. This file is a fake OpenCL loader. */
#include "reply.h"
#include "testing.h"

#include <CL/cl_ext.h>
#include <anywarp/device.h>
#include <stdlib.h>

/* A platform with one device, whose handles are both its address. */
typedef struct platform {
    awi_answers answers;
    cl_int listing_error, query_error;
} platform;

enum { MAX_PLATFORMS = 8 };
static platform platforms[MAX_PLATFORMS];
static platform *listed[MAX_PLATFORMS];
static cl_uint listed_count;

/* OpenCL fixes these signatures. */
/* NOLINTBEGIN(readability-non-const-parameter,readability-inconsistent-*) */
cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *ids, cl_uint *num_platforms)
{
    for (cl_uint i = 0; i < listed_count && i < num_entries; i++)
        ids[i] = (cl_platform_id)listed[i];
    *num_platforms = listed_count;
    return listed_count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    assert_true(type == CL_DEVICE_TYPE_ALL && num_entries > 0);
    *devices = (cl_device_id)id;
    *num_devices = 1;
    return ((const platform *)id)->listing_error;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t room, void *value, size_t *size)
{
    const platform *const asked = (const platform *)id;
    const reply_slot slot = {room, value, size};
    if (asked->query_error)
        return asked->query_error;
    return name == CL_DEVICE_PLATFORM ? reply(slot, (const void *)&id, sizeof(cl_platform_id))
                                      : reply_of_device(slot, &asked->answers, name);
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t room, void *value,
                         size_t *size)
{
    return reply_of_platform((reply_slot){room, value, size}, &((const platform *)id)->answers,
                             name);
}
/* NOLINTEND(readability-non-const-parameter,readability-inconsistent-*) */

static void install(const char *const *keys, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++) {
        platforms[i] = (platform){find_record(keys[i])->answers};
        listed[i] = &platforms[i];
    }
    listed_count = count;
}
#define INSTALL(...) \
    install((const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static uint32_t chosen(const char *selector)
{
    uint32_t index = UINT32_MAX;
    assert_int_equal(aw_device_choose(selector, &index, NULL), AW_OK);
    return index;
}

static void assert_no_match(const char *selector, const char *words)
{
    uint32_t index;
    assert_refused(aw_device_choose(selector, &index, NULL), AW_ERROR_NO_DEVICE, words);
}

static void the_best_device_is_the_default(void **state)
{
    (void)state;
    INSTALL("pocl", "intel-iris");
    assert_int_equal(chosen(NULL), 1);
    INSTALL("intel-iris", "intel-arc", "intel-cpu");
    assert_int_equal(chosen(NULL), 1);
    INSTALL("intel-arc", "sm_61");
    assert_int_equal(chosen(NULL), 1);
    INSTALL("sm_75", "pocl", "gfx1100");
    assert_int_equal(chosen(NULL), 2);
    INSTALL("pocl", "intel-cpu");
    assert_int_equal(chosen(NULL), 0);
}

/* Mesa may report more memory than ROCm does for the same card. */
static void a_vendors_own_driver_comes_before_mesa(void **state)
{
    (void)state;
    INSTALL("rusticl", "gfx1100");
    assert_int_equal(chosen(NULL), 1);
    assert_int_equal(chosen("amd"), 1);
    assert_int_equal(chosen("rusticl"), 0);
}

static void unfit_devices_are_passed_over_or_refused(void **state)
{
    (void)state;
    INSTALL("intel-arc", "pocl", "intel-iris");
    platforms[0].answers.is_little_endian = CL_FALSE;
    strcpy(platforms[2].answers.profile, "EMBEDDED_PROFILE");
    assert_int_equal(chosen(NULL), 1);
    uint32_t index;
    assert_refused(aw_device_choose("arc", &index, NULL), AW_ERROR_UNSUPPORTED, "is big-endian");
    assert_refused(aw_device_choose("2", &index, NULL), AW_ERROR_UNSUPPORTED, "no 64-bit integers");
    strcpy(platforms[2].answers.extensions, "cles_khr_int64");
    assert_int_equal(chosen(NULL), 2);
}

static void selectors_pick_among_vendors(void **state)
{
    (void)state;
    INSTALL("intel-cpu", "sm_61", "gfx1012", "intel-iris", "sm_90", "pocl");
    static const struct {
        const char *selector;
        uint32_t index;
    } choices[] = {{"gpu", 4}, {"cpu", 0},   {"amd", 2},  {" AMD\r\n", 2}, {"Nvidia", 4},
                   {"1", 1},   {"intel", 3}, {"1080", 1}, {"PoCL", 5},     {"  ", 4}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        assert_int_equal(chosen(choices[i].selector), choices[i].index);
    assert_no_match("6", "(index 4), \"pthread");
    assert_no_match("voodoo", "no device matches \"voodoo\"; the devices are \"");
}

static void amd_does_not_mean_a_processor(void **state)
{
    (void)state;
    INSTALL("pocl", "intel-cpu", "sm_75");
    assert_no_match("amd", "no device matches");
    INSTALL("pocl");
    assert_no_match("amd", "no device matches \"amd\"; the only device is \"pthread");
}

static void the_environment_stands_in_for_a_selector(void **state)
{
    (void)state;
    INSTALL("pocl", "sm_75");
    setenv("ANYWARP_DEVICE", "cpu", true);
    assert_int_equal(chosen(NULL), 0);
    assert_int_equal(chosen("gpu"), 1);
    setenv("ANYWARP_DEVICE", "voodoo", true);
    assert_no_match(NULL, "ANYWARP_DEVICE");
    unsetenv("ANYWARP_DEVICE");
}

static void bad_platforms_leave_the_good_device_once(void **state)
{
    (void)state;
    INSTALL("sm_90", "sm_90", "sm_90", "sm_90", "sm_90", "gfx1012", "gfx1012");
    platforms[0].listing_error = CL_DEVICE_NOT_FOUND;
    platforms[1].listing_error = CL_INVALID_PLATFORM;
    platforms[2].query_error = CL_INVALID_DEVICE;
    platforms[3].answers.available = CL_FALSE;
    platforms[4].answers.has_compiler = CL_FALSE;
    listed[6] = listed[5];

    uint32_t count = 0;
    aw_device_info info = {.size = sizeof info};
    assert_int_equal(aw_device_count(&count), AW_OK);
    assert_int_equal(count, 1);
    assert_int_equal(aw_device_query(chosen(NULL), &info), AW_OK);
    assert_string_equal(info.name, "gfx1012");
}

static void no_platform_gives_advice(void **state)
{
    (void)state;
    listed_count = 0;
    uint32_t count = 1;
    assert_int_equal(aw_device_count(&count), AW_OK);
    assert_int_equal(count, 0);
    assert_no_match(NULL, "pocl-opencl-icd");
}

int main(void)
{
    unsetenv("ANYWARP_DEVICE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_device_is_the_default),
        cmocka_unit_test(a_vendors_own_driver_comes_before_mesa),
        cmocka_unit_test(unfit_devices_are_passed_over_or_refused),
        cmocka_unit_test(selectors_pick_among_vendors),
        cmocka_unit_test(amd_does_not_mean_a_processor),
        cmocka_unit_test(the_environment_stands_in_for_a_selector),
        cmocka_unit_test(bad_platforms_leave_the_good_device_once),
        cmocka_unit_test(no_platform_gives_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
