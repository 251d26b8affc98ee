/* The conformance cases under CMocka: test-conformance SHARD SHARD_COUNT */
#include "plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static plan the_plan;

static void run(void **state)
{
    const planned_trial *const planned = *state;
    char message[4096];
    const verdict result = run_planned(&the_plan, planned, message, sizeof message);
    if (result == SKIPPED)
        skip();
    if (result == FAILED)
        fail_msg("%s\nreproduce: anywarp-conform %s %s", message, planned->setting->flags,
                 planned->name);
}

int main(int argc, char **argv)
{
    plan_options options = {.open.size = sizeof options.open};
    if (argc == 3) {
        options.shard = (uint32_t)strtoul(argv[1], NULL, 10);
        options.shard_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const aw_status status = open_plan(&the_plan, &options);
    const size_t count = the_plan.trial_count;
    struct CMUnitTest *const tests = calloc(count + 1, sizeof *tests);
    int failures = 1;
    if (status == AW_OK && tests) {
        printf("on %s\n", the_plan.settings[0].device.name);
        for (size_t i = 0; i < count; i++)
            tests[i] = (struct CMUnitTest){.name = the_plan.trials[i].name,
                                           .test_func = run,
                                           .initial_state = &the_plan.trials[i]};
        failures = _cmocka_run_group_tests("conformance", tests, count, NULL, NULL);
    } else {
        fprintf(stderr, "%s\n", aw_last_error());
    }
    free(tests);
    close_plan(&the_plan);
    return failures != 0;
}
