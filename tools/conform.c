/* anywarp-conform: checks the primitives against serial references on the user's own driver. */
#include "common/cli.h"
#include "plan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FULL = FIRST_OWN_OPTION, QUICK, LARGE_TOO, LARGE_ALONE, LIST, SHARD, MAX_LENGTH };

static const struct option options[] = {{"full", no_argument, NULL, FULL},
                                        {"quick", no_argument, NULL, QUICK},
                                        {"large", no_argument, NULL, LARGE_TOO},
                                        {"only-large", no_argument, NULL, LARGE_ALONE},
                                        {"list", no_argument, NULL, LIST},
                                        {"shard", required_argument, NULL, SHARD},
                                        {"max-length", required_argument, NULL, MAX_LENGTH},
                                        COMMON_OPTIONS};

static cli tool = {
    "anywarp-conform",
    "Usage: anywarp-conform [OPTION]... [NAME]...\n"
    "Checks anywarp's primitives against serial references. With NAMEs, runs the trials whose\n"
    "names contain one. Exits 1 if any fails.\n\n"
    "Options:\n"
    "  --full                every type on every path and width, not just each pair\n"
    "  --quick               each case once\n"
    "  --large               also the cases that need gigabytes\n"
    "  --only-large          only those\n"
    "  --list                print the cases' names\n"
    "  --shard K/N           only the Kth of N shares of the cases\n"
    "  --max-length N        use no longer inputs, for slow devices\n",
    options};

static const char *const verdict_names[] = {"passed", "failed", "skipped"};

static void parse_shard(char *text, plan_options *asked)
{
    char *const slash = strchr(text, '/');
    if (!slash)
        quit(&tool, EXIT_USAGE, "--shard: \"%s\" is not of the form K/N", text);
    *slash = '\0';
    asked->shard_count = (uint32_t)parse_number(&tool, "--shard", slash + 1, 1, 1000);
    asked->shard = (uint32_t)parse_number(&tool, "--shard", text, 1, asked->shard_count) - 1;
}

_Noreturn static void list_cases(const plan_options *asked)
{
    size_t listed = 0;
    for (size_t i = 0; case_at(i); i++) {
        bool matches = !asked->filter_count;
        for (size_t f = 0; f < asked->filter_count; f++)
            matches |= strstr(case_at(i)->name, asked->filters[f]) != NULL;
        if (matches)
            printf(!tool.json ? "%s\n" : listed ? ", \"%s\"" : "[\"%s\"", case_at(i)->name);
        listed += matches;
    }
    if (!listed)
        quit(&tool, EXIT_USAGE, "no case has such a name");
    if (tool.json)
        puts("]");
    exit(EXIT_SUCCESS);
}

/* A mistyped name must not pass for a case that ran. */
static void require_matches(const plan *p, const plan_options *asked)
{
    for (size_t f = 0; f < asked->filter_count; f++) {
        size_t i = 0;
        while (i < p->trial_count && !strstr(p->trials[i].name, asked->filters[f]))
            i++;
        if (i == p->trial_count)
            quit(&tool, EXIT_USAGE, "no trial's name contains \"%s\"; see --list and --large",
                 asked->filters[f]);
    }
}

static plan_options parse(int argc, char **argv)
{
    plan_options asked = {0};
    bool lists = false;
    for (int option; (option = next_option(&tool, argc, argv)) != -1;) {
        if (option == FULL || option == QUICK)
            asked.coverage = option == FULL ? COVER_ALL : COVER_CASES;
        if (option == SHARD)
            parse_shard(optarg, &asked);
        if (option == MAX_LENGTH)
            asked.max_length = parse_number(&tool, "--max-length", optarg, 1000, UINT32_MAX);
        if (option == LARGE_TOO || option == LARGE_ALONE)
            asked.large = option == LARGE_TOO ? WITH_LARGE : ONLY_LARGE;
        lists |= option == LIST;
    }
    asked.open = tool.open;
    asked.filters = argv + optind;
    asked.filter_count = (size_t)(argc - optind);
    for (int i = optind; i < argc; i++)
        argv[i] = normalise_name(argv[i]);
    if (lists)
        list_cases(&asked);
    return asked;
}

static void print_reproducer(const plan_options *asked, const planned_trial *planned)
{
    printf("  reproduce: %s --device ", tool.name);
    print_shell_word(planned->setting->device.name);
    const char *const kernel_dir = aw_kernel_dir(planned->setting->aw);
    if (kernel_dir) {
        printf(" --kernel-dir ");
        print_shell_word(kernel_dir);
    }
    if (asked->max_length)
        printf(" --max-length %" PRIu64, asked->max_length);
    printf(" %s%s %s\n", planned->setting->flags, planned->what->reach == LARGE ? " --large" : "",
           planned->name);
}

static verdict run_and_report(const plan *p, const plan_options *asked, size_t index)
{
    const planned_trial *const planned = &p->trials[index];
    const aw_device_info *const device = &planned->setting->device;
    if (!tool.json)
        printf("[%zu/%zu] %-36s %-7s %-11s %2u  ", index + 1, p->trial_count, planned->name,
               aw_backend_name(device->backend), aw_path_name(device->path), device->lane_width);
    fflush(stdout);

    char message[4096];
    const double start = seconds_now();
    const verdict result = run_planned(p, planned, message, sizeof message);
    const double seconds = seconds_now() - start;
    if (tool.json) {
        printf(
            "%s\n  {\"name\": \"%s\", \"options\": \"%s\", \"verdict\": \"%s\", \"seconds\": %.2f, "
            "\"message\": ",
            index ? "," : "", planned->name, planned->setting->flags, verdict_names[result],
            seconds);
        print_json_string(message);
        putchar('}');
        return result;
    }
    printf("%s %.1f s%s%s\n", result == FAILED ? "FAILED" : verdict_names[result], seconds,
           *message ? "\n  " : "", message);
    if (result == FAILED)
        print_reproducer(asked, planned);
    return result;
}

static void print_heading(const aw_device_info *device)
{
    if (!tool.json) {
        printf("anywarp %s on %s, driver %s\n", aw_version(), device->name, device->driver);
        return;
    }
    printf("{\"version\": \"%s\", \"device\": ", aw_version());
    print_json_string(device->name);
    printf(", \"driver\": ");
    print_json_string(device->driver);
    printf(", \"trials\": [");
}

int main(int argc, char **argv)
{
    const plan_options asked = parse(argc, argv);
    static plan p;
    if (open_plan(&p, &asked) != AW_OK)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());
    if (!asked.shard_count)
        require_matches(&p, &asked);

    print_heading(&p.settings[0].device);
    size_t counts[COUNT_OF(verdict_names)] = {0};
    for (size_t i = 0; i < p.trial_count; i++)
        counts[run_and_report(&p, &asked, i)]++;
    printf(tool.json ? "\n], \"passed\": %zu, \"failed\": %zu, \"skipped\": %zu}\n"
                     : "%zu passed, %zu failed, %zu skipped\n",
           counts[PASSED], counts[FAILED], counts[SKIPPED]);
    close_plan(&p);
    return counts[FAILED] ? EXIT_WRONG : EXIT_SUCCESS;
}
