/* Captures the programs that the library generates for a device that is not there.
 *
 *   rehearse kernels                  lists the trials that test kernels
 *   rehearse host                     lists those that test the host's side
 *   rehearse RECORD MAX_LENGTH TRIAL  prints each program's build options and source, each followed
 *                                     by a zero byte
 *
 * Overrides such as ANYWARP_PATH apply. No kernel runs, so a case
 * may well crash over its results: what it printed until then stands.
 */
#include "plan.h"
#include "understudy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_program(const char *options, const char *source)
{
    printf("%s%c%s%c", options, 0, source, 0);
    fflush(stdout);
}

static int list_trials(bool of_host)
{
    for (size_t i = 0; case_at(i); i++) {
        const conformance_case *const what = case_at(i);
        if (what->reach == LARGE || (what->reach == FIRST_SETTING) != of_host)
            continue;
        if (!what->types)
            puts(what->name);
        for (const aw_type *type = what->types; type && *type; type++)
            printf("%s:%s\n", what->name, type_name(*type));
    }
    return EXIT_SUCCESS;
}

static int complain(const char *subject, const char *problem)
{
    fprintf(stderr, "rehearse: %s: %s\n", subject, problem);
    return EXIT_FAILURE;
}

static int rehearse(const device_record *record, uint64_t max_length, char *name)
{
    const plan_options options = {.open = {.size = sizeof options.open, .cache_dir = "off"},
                                  .filters = &name,
                                  .filter_count = 1,
                                  .max_length = max_length};
    static plan p;
    /* With any override, the plan has only one setting. */
    setenv("ANYWARP_PATH", "auto", false);
    /* The probes that fail are none of the device's programs. */
    stand_in_for(record, NULL);
    if (open_plan(&p, &options) != AW_OK)
        return complain(record->key, aw_last_error());
    stand_in_for(record, print_program);
    p.rehearses = true;
    for (size_t i = 0; i < p.trial_count; i++)
        if (strcmp(p.trials[i].name, name) == 0) {
            char message[4096];
            if (run_planned(&p, &p.trials[i], message, sizeof message) == FAILED)
                fprintf(stderr, "%s\n", message);
            return EXIT_SUCCESS;
        }
    return complain(name, "there is no such trial");
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return list_trials(strcmp(argv[1], "host") == 0);
    if (argc != 4)
        return complain("usage", "rehearse kernels | host | RECORD MAX_LENGTH TRIAL");
    const device_record *const record = find_record(argv[1]);
    return record ? rehearse(record, strtoull(argv[2], NULL, 10), argv[3])
                  : complain(argv[1], "there is no such record");
}
