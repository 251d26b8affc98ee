/* Fails each OpenCL call of the library in turn, under the first conformance case of each family.
 *
 *     test-failures [K/N] [NAME]...
 *
 * K/N takes the Kth of N shares of the families, and NAMEs are as for anywarp-conform.
 *
 * A case is run again and again. Each run fails the first call that no earlier run has, where calls
 * differ by their stack and by how many of their kind the library's call has made before them. The
 * last run finds none, and must pass on the context that had all those failures. */
#include "interposer.h"
#include "plan.h"

#include <execinfo.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_FRAMES = 48, MAX_SITES = 8192, MAX_LENGTH = 3000 };

typedef struct site_list {
    uint64_t keys[MAX_SITES];
    size_t count;
} site_list;

static site_list failed_sites, stacks_of_this_call;

static struct run {
    const char *failed; /* The function that was failed, if any yet. */
    bool is_reported;   /* The library has logged an error that names it. */
    bool has_queued;    /* The library's present call has queued something that may write. */
    bool had_queued;    /* `has_queued`, when the error was logged. */
    bool is_migrating;  /* The latest call began a migration. */
    bool may_recover;   /* The failure need not be reported. */
} run;

static size_t occurrences(const site_list *list, uint64_t key)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->keys[i] == key;
    return count;
}

/* Returns false if the list is full. */
static bool add_site(site_list *list, uint64_t key)
{
    if (list->count == MAX_SITES)
        return false;
    list->keys[list->count++] = key;
    return true;
}

static uint64_t hash_of_stack(void)
{
    void *frames[MAX_FRAMES];
    uint64_t hash = 0;
    for (int i = backtrace(frames, MAX_FRAMES); i--;)
        hash = random_bits(&hash) + (uintptr_t)frames[i];
    return hash;
}

static bool may_write(const char *function)
{
    return strstr(function, "clEnqueue") && !strstr(function, "Map") &&
           (strstr(function, "Buffer") || strstr(function, "Kernel") || strstr(function, "SVM"));
}

/* The library tries again after freeing scratch memory, and rebuilds what it cannot load. */
static bool can_be_overcome(const char *function)
{
    return strstr(
        "clCreateBuffer clEnqueueMigrateMemObjects clCreateProgramWithBinary clBuildProgram",
        function);
}

static cl_int fail_the_first_new_site(const char *function)
{
    const bool waits = strcmp(function, "clFinish") == 0;
    const bool ends_migration = waits && run.is_migrating;
    run.is_migrating = strcmp(function, "clEnqueueMigrateMemObjects") == 0;
    if (!run.failed) {
        const uint64_t stack = hash_of_stack();
        const uint64_t site = stack + occurrences(&stacks_of_this_call, stack);
        add_site(&stacks_of_this_call, stack);
        if (!occurrences(&failed_sites, site) && add_site(&failed_sites, site)) {
            run.failed = function;
            run.may_recover = ends_migration || can_be_overcome(function);
            return CL_OUT_OF_RESOURCES;
        }
    }
    /* A wait logs nothing, though it may read. */
    run.has_queued =
        may_write(function) || (run.has_queued && (run.failed || !waits || ends_migration));
    return CL_SUCCESS;
}

/* A call that queued work or failed logs that as it ends. */
static void watch_log(void *data, aw_log_level level, const char *message)
{
    (void)data;
    if (level == AW_LOG_ERROR && run.failed && !run.is_reported && strstr(message, run.failed)) {
        run.is_reported = true;
        run.had_queued = run.has_queued;
    }
    if (level == AW_LOG_ERROR || level == AW_LOG_CALL)
        stacks_of_this_call.count = 0;
    /* A call that fails after queueing logs both lines, this one first. */
    if (level == AW_LOG_ERROR || (level == AW_LOG_CALL && !run.failed))
        run.has_queued = false;
}

static void judge(verdict result, const char *message)
{
    const bool is_refusal = strstr(message, "AW_ERROR_NO_MEMORY: ");
    if (!run.is_reported && !strstr(message, run.failed)) {
        if (result == FAILED || !run.may_recover)
            fail_msg("a failed %s was not reported; the trial says: %s", run.failed, message);
    } else if (strstr(message, run.failed) && !is_refusal &&
               !strstr(message, "AW_ERROR_LATE_MEMORY: ")) {
        fail_msg("a failed %s gave the wrong status: %s", run.failed, message);
    } else if (is_refusal && run.had_queued) {
        fail_msg("a failed %s gave a refusal after work began: %s", run.failed, message);
    }
}

static plan the_plan;

static void survives_each_failure(void **state)
{
    const planned_trial *const planned = *state;
    failed_sites.count = 0;
    char message[4096];
    verdict result;
    do {
        aw_trim_scratch(planned->setting->aw);
        run = (struct run){0};
        stacks_of_this_call.count = 0;
        intercept = fail_the_first_new_site;
        result = run_planned(&the_plan, planned, message, sizeof message);
        intercept = NULL;
        if (run.failed)
            judge(result, message);
    } while (run.failed);
    if (result == FAILED)
        fail_msg("after the failures: %s", message);
    assert_in_range(failed_sites.count, 1, MAX_SITES - 1);
    print_message("%zu failures\n", failed_sites.count);
}

static void nothing_is_left(void **state)
{
    (void)state;
    while (the_plan.setting_count)
        aw_close(the_plan.settings[--the_plan.setting_count].aw);
    assert_int_equal(held_references(), 0);
}

/* The cases of context/ and shapes/ have contexts of their own, whose logs are not watched.
 * lifetimes.c and the other families cover their calls. */
static bool begins_a_family(size_t index)
{
    const char *const name = the_plan.trials[index].name;
    const size_t length = strcspn(name, "/") + 1;
    for (size_t i = 0; i < index; i++)
        if (strncmp(the_plan.trials[i].name, name, length) == 0)
            return false;
    return strncmp(name, "context/", length) != 0 && strncmp(name, "shapes/", length) != 0;
}

int main(int argc, char **argv)
{
    plan_options options = {.open = {.size = sizeof options.open, .log = watch_log},
                            .coverage = COVER_CASES,
                            .max_length = MAX_LENGTH};
    char *slash = NULL;
    const unsigned long share = argc > 1 ? strtoul(argv[1], &slash, 10) : 0;
    const unsigned long shares = share && *slash == '/' ? strtoul(slash + 1, NULL, 10) : 0;
    options.filters = argv + (shares ? 2 : 1);
    options.filter_count = (size_t)(argv + argc - options.filters);
    if (open_plan(&the_plan, &options) != AW_OK || !the_plan.trial_count) {
        fprintf(stderr, "no trial can run: %s\n", aw_last_error());
        return EXIT_FAILURE;
    }
    printf("on %s\n", the_plan.settings[0].device.name);

    enum { MAX_FAMILIES = 256 };
    static struct CMUnitTest tests[MAX_FAMILIES + 1];
    size_t count = 0;
    for (size_t i = 0, family = 0; i < the_plan.trial_count && count < MAX_FAMILIES; i++)
        if (begins_a_family(i) && (!shares || family++ % shares + 1 == share))
            tests[count++] = (struct CMUnitTest){.name = the_plan.trials[i].name,
                                                 .test_func = survives_each_failure,
                                                 .initial_state = &the_plan.trials[i]};
    tests[count++] = (struct CMUnitTest)cmocka_unit_test(nothing_is_left);
    const int failures = _cmocka_run_group_tests("failures", tests, count, NULL, NULL);
    close_plan(&the_plan);
    return failures != 0;
}
