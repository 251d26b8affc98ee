/* A device without doubles or 64-bit atomics: the real one, answering as an old Mesa does. */
#include "pretend.h"
#include "testing.h"

#include <anywarp/anywarp.h>

static void only_doubles_are_refused(void **state)
{
    (void)state;
    pretend_to_be(&find_record("rusticl-old")->answers);
    aw_context *aw;
    assert_int_equal(aw_open(&aw, AW_OPEN(.cache_dir = "off", .max_group_size = 64)), AW_OK);

    double doubles[] = {1, 2, 3}, double_sum = -1;
    assert_refused(
        aw_reduce(aw, aw_host(AW_F64, doubles, 3), aw_host(AW_F64, &double_sum, 1), NULL),
        AW_ERROR_UNSUPPORTED, "has no f64");
    assert_true(double_sum == -1);

    float floats[] = {1, 2, 3}, sum = -1;
    assert_int_equal(aw_reduce(aw, aw_host(AW_F32, floats, 3), aw_host(AW_F32, &sum, 1), NULL),
                     AW_OK);
    assert_true(sum == 6);
    aw_close(aw);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_doubles_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
