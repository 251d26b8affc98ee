/* A group-by's method decides how its floats round, so other allocations must not change it. */
#include "testing.h"
#include "fake_driver.h"

#include <anywarp/anywarp.h>

enum { LENGTH = 1 << 23, PIECE_BYTES = 1 << 26 };

static bool takes_census;

static void hear(const char *options, const char *source)
{
    (void)options;
    takes_census |= strstr(source, "void census_take(") != NULL;
}

static uint64_t launches_to_group(aw_context *aw, uint64_t room)
{
    aw_statistics before = {.size = sizeof before}, after = before;
    const aw_view keys = aw_counting(AW_U32, 0, LENGTH), values = aw_counting(AW_F32, 0, LENGTH);
    assert_int_equal(aw_get_statistics(aw, &before), AW_OK);
    assert_int_equal(aw_group_by(aw, keys, values, aw_discard(AW_U32, room),
                                 aw_discard(AW_F32, room), aw_discard(AW_U32, 1), NULL),
                     AW_OK);
    assert_int_equal(aw_get_statistics(aw, &after), AW_OK);
    return after.launches - before.launches;
}

static void a_full_device_takes_the_same_method(void **state)
{
    (void)state;
    aw_context *aw;
    const device_record *const record = find_record("sm_75");
    stand_in_for(record, hear);
    assert_int_equal(aw_open(&aw, AW_OPEN(.cache_dir = "off")), AW_OK);
    const uint64_t for_few = launches_to_group(aw, 5000), for_any = launches_to_group(aw, LENGTH);
    assert_true(takes_census);
    for (uint64_t left = record->answers.global_bytes; left > 4 * (uint64_t)PIECE_BYTES;
         left -= PIECE_BYTES) {
        aw_view piece;
        assert_int_equal(aw_alloc(aw, AW_U8, PIECE_BYTES, &piece), AW_OK);
    }
    assert_int_equal(launches_to_group(aw, 5000), for_few);
    assert_int_equal(launches_to_group(aw, LENGTH), for_any);
    aw_close(aw);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_full_device_takes_the_same_method)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
