/* The occupancy estimate, on made-up facts. */
#include "testing.h"

#include "device/occupancy.h"

enum { KIB = 1024 };

static awi_facts gpu(const char *architecture, uint32_t lane_width)
{
    awi_facts facts = {.info = {.device_class = AW_DEVICE_DISCRETE_GPU,
                                .path = AW_PATH_MULTI_PASS,
                                .lane_width = lane_width,
                                .local_bytes = UINT64_C(48) * KIB},
                       .max_chosen_group = 1024};
    facts.hardware = awi_architecture_of(architecture);
    return facts;
}

static void the_tightest_limit_applies(void **state)
{
    (void)state;
    static const struct {
        const char *architecture;
        uint32_t lane_width, group_size, local_kib, groups;
    } rows[] = {
        {"sm_90", 32, 256, 0, 8},   {"sm_90", 32, 32, 0, 32},   {"sm_90", 32, 65, 0, 21},
        {"sm_90", 32, 256, 57, 3},  {"sm_86", 32, 256, 0, 6},   {"sm_75", 32, 256, 0, 4},
        {"gfx906", 64, 256, 0, 10}, {"gfx90a", 64, 256, 20, 3}, {"gfx950", 64, 256, 20, 8},
        {"sm_61", 32, 256, 30, 3},  {"", 32, 256, 30, 1},
    };
    for (size_t i = 0; i < AWI_COUNT_OF(rows); i++) {
        const awi_facts facts = gpu(rows[i].architecture, rows[i].lane_width);
        const uint64_t local_bytes = (uint64_t)rows[i].local_kib * KIB;
        assert_int_equal(awi_groups_per_unit(&facts, rows[i].group_size, local_bytes),
                         rows[i].groups);
    }
}

static void few_groups_should_be_large(void **state)
{
    (void)state;
    const awi_facts facts = gpu("sm_90", 32);
    assert_int_equal(awi_fullest_group_size(&facts, 0), 256);
    assert_int_equal(awi_fullest_group_size(&facts, UINT64_C(48) * KIB), 512);
    assert_int_equal(awi_fullest_group_size(&facts, UINT64_C(200) * KIB), 1024);
}

static void the_usual_size_is_whole_warps(void **state)
{
    (void)state;
    awi_facts facts = gpu("", 8);
    facts.max_chosen_group = 12;
    assert_int_equal(awi_usual_group_size(&facts), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_applies),
        cmocka_unit_test(few_groups_should_be_large),
        cmocka_unit_test(the_usual_size_is_whole_warps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
