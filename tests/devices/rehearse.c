/* Captures the programs that the library generates for a device that is not there.
 *
 *   rehearse kernels                  lists the trials that test kernels
 *   rehearse host                     lists those that test the host's side
 *   rehearse RECORD MAX_LENGTH TRIAL [SHAPE]...
 *                                     prints each program's build options and source, each followed
 *                                     by a zero byte
 *
 * Overrides such as ANYWARP_PATH apply. No kernel runs, so a case
 * may well crash over its results: what it printed until then stands.
 */
#include "plan.h"
#include "fake_driver.h"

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

/* From "family,item bytes,group size,rows,packet bytes,groups a unit". */
static bool set_shape(aw_context *aw, char *text)
{
    char *at = strchr(text, ',');
    if (!at)
        return false;
    char *const family_end = at;
    uint32_t numbers[5] = {0};
    for (size_t i = 0; i < COUNT_OF(numbers) && *at == ','; i++)
        numbers[i] = (uint32_t)strtoul(at + 1, &at, 10);
    *family_end = '\0';
    const aw_tile_shape shape = {numbers[1], numbers[2], numbers[3], numbers[4]};
    return !*at && aw_set_tile_shape(aw, text, numbers[0], shape) == AW_OK;
}

static int rehearse(const device_record *record, uint64_t max_length, char *name, char **shapes)
{
    const plan_options options = {.open = {.size = sizeof options.open, .cache_dir = "off"},
                                  .filters = &name,
                                  .filter_count = 1,
                                  .max_length = max_length};
    static plan p;
    /* With any override, the plan has only one setting. */
    setenv("ANYWARP_PATH", "auto", false);
    /* No listener yet: probes that fail are not programs that the device would run. */
    stand_in_for(record, NULL);
    if (open_plan(&p, &options) != AW_OK)
        return complain(record->key, aw_last_error());
    for (; *shapes; shapes++)
        if (!set_shape(p.settings[0].aw, *shapes))
            return complain(*shapes, "is not a family and five numbers that make a tile shape");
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
    if (argc < 4)
        return complain("usage", "rehearse kernels | host | RECORD MAX_LENGTH TRIAL [SHAPE]...");
    const device_record *const record = find_record(argv[1]);
    return record ? rehearse(record, strtoull(argv[2], NULL, 10), argv[3], argv + 4)
                  : complain(argv[1], "there is no such record");
}
