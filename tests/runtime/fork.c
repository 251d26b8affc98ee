/* Children that are forked before and after the library's first use. The order of the tests
 * matters, and the usual runner will not do, since it opens a context first. */
#include <anywarp/anywarp.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* Ends a child that hangs. */
enum { PATIENCE_SECONDS = 100 };

static aw_context *inherited;

static bool holds_in_a_child(bool (*claim)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(!claim());
    }
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static aw_status sum_three(aw_context *aw, uint32_t *sum)
{
    return aw_reduce(aw, aw_counting(AW_U32, 1, 3), aw_host(AW_U32, sum, 1), NULL);
}

static bool is_usable(void)
{
    aw_context *aw;
    uint32_t sum = 0;
    if (aw_open(&aw, NULL) == AW_OK)
        sum_three(aw, &sum);
    aw_close(aw);
    return sum == 6;
}

static bool blames_the_fork(aw_status status)
{
    return status == AW_ERROR_UNSUPPORTED && strstr(aw_last_error(), "forked");
}

static bool nothing_opens(void)
{
    aw_context *aw;
    uint32_t number;
    aw_device_info info = {.size = sizeof info};
    return blames_the_fork(aw_open(&aw, NULL)) && !aw &&
           blames_the_fork(aw_device_count(&number)) &&
           blames_the_fork(aw_device_choose(NULL, &number, NULL)) &&
           blames_the_fork(aw_device_query(0, &info));
}

static bool all_is_refused(void)
{
    uint32_t sum = 0;
    aw_view view;
    aw_context *aw;
    aw_hash_table table;
    aw_device_info info = {.size = sizeof info};
    const bool is_refused =
        nothing_opens() && blames_the_fork(sum_three(inherited, &sum)) &&
        blames_the_fork(sum_three(aw_dry_run(inherited), &sum)) &&
        blames_the_fork(aw_open(&aw, AW_OPEN(.queue = aw_cl_queue(inherited)))) &&
        blames_the_fork(aw_alloc(inherited, AW_U32, 1, &view)) &&
        blames_the_fork(aw_hash_alloc(inherited, AW_U32, 1, &table, NULL)) &&
        blames_the_fork(aw_describe(inherited, &info)) && blames_the_fork(aw_wait(inherited)) &&
        blames_the_fork(aw_wait_for(inherited, PATIENCE_SECONDS));
    aw_close(inherited);
    return is_refused;
}

static void before_first_use(void **state)
{
    (void)state;
    assert_int_equal(aw_view_capacity(aw_counting(AW_U32, 0, 3)), 3);
    assert_true(holds_in_a_child(is_usable));
}

static void after_listing_devices(void **state)
{
    (void)state;
    uint32_t count;
    assert_int_equal(aw_device_count(&count), AW_OK);
    assert_true(holds_in_a_child(nothing_opens));
}

/* A call holds the context's lock while it logs. */
static void fork_within_a_call(void *was_refused, aw_log_level level, const char *message)
{
    (void)message;
    if (level == AW_LOG_CALL)
        *(bool *)was_refused = holds_in_a_child(all_is_refused);
}

static void with_the_lock_held(void **state)
{
    (void)state;
    bool was_refused = false;
    uint32_t sum = 0;
    assert_int_equal(
        aw_open(&inherited, AW_OPEN(.log = fork_within_a_call, .log_data = &was_refused)), AW_OK);
    assert_int_equal(sum_three(inherited, &sum), AW_OK);
    aw_close(inherited);
    assert_true(was_refused && sum == 6 && is_usable());
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(before_first_use),
                                       cmocka_unit_test(after_listing_devices),
                                       cmocka_unit_test(with_the_lock_held)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
