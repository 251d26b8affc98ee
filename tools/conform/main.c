/* anywarp-conform: checks the primitives against serial references on the user's own driver. */
#include "watch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FULL = FIRST_OWN_OPTION, QUICK, LARGE_TOO, LARGE_ALONE, LIST, SHARD, MAX_LENGTH, PATIENCE };
enum { FAULTY_TOO = PATIENCE + 1 };
enum { EXIT_ALL_SKIPPED = 77, DEFAULT_PATIENCE = 600 };

static const struct option options[] = {{"full", no_argument, NULL, FULL},
                                        {"quick", no_argument, NULL, QUICK},
                                        {"large", no_argument, NULL, LARGE_TOO},
                                        {"only-large", no_argument, NULL, LARGE_ALONE},
                                        {"list", no_argument, NULL, LIST},
                                        {"shard", required_argument, NULL, SHARD},
                                        {"max-length", required_argument, NULL, MAX_LENGTH},
                                        {"patience", required_argument, NULL, PATIENCE},
                                        {"faulty-too", no_argument, NULL, FAULTY_TOO},
                                        COMMON_OPTIONS};

static cli tool = {
    "anywarp-conform",
    "Usage: anywarp-conform [OPTION]... [NAME]...\n"
    "Checks anywarp's primitives against serial references. With NAMEs, runs the trials whose\n"
    "names contain one. A trial in which the driver crashes or hangs fails, and the rest go on.\n"
    "Exits 1 if any fails, and 77 if all were skipped.\n\n"
    "Options:\n"
    "  --full                every type on every path and width, not just each pair\n"
    "  --quick               each case once\n"
    "  --large               also the cases that need gigabytes\n"
    "  --only-large          only those\n"
    "  --faulty-too          also the settings that the driver is known to get wrong\n"
    "  --list                print the cases' names\n"
    "  --shard K/N           only the Kth of N shares of the cases\n"
    "  --max-length N        use no longer inputs, for slow devices\n"
    "  --patience SECONDS    after which a trial has hung; 600 by default\n",
    options};

static const char *const verdict_names[] = {"passed", "failed", "skipped"};

static watch asked = {&tool, .trial_seconds = DEFAULT_PATIENCE};
static size_t counts[COUNT_OF(verdict_names)];

static void parse_shard(char *text, plan_options *wanted)
{
    char *const slash = strchr(text, '/');
    if (!slash)
        quit(&tool, EXIT_USAGE, "--shard: \"%s\" is not of the form K/N", text);
    *slash = '\0';
    wanted->shard_count = (uint32_t)parse_number(&tool, "--shard", slash + 1, 1, 1000);
    wanted->shard = (uint32_t)parse_number(&tool, "--shard", text, 1, wanted->shard_count) - 1;
}

_Noreturn static void list_cases(const plan_options *wanted)
{
    size_t listed = 0;
    for (size_t i = 0; case_at(i); i++) {
        bool matches = !wanted->filter_count;
        for (size_t f = 0; f < wanted->filter_count; f++)
            matches |= strstr(case_at(i)->name, wanted->filters[f]) != NULL;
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

static void parse(int argc, char **argv)
{
    plan_options *const wanted = &asked.options;
    bool lists = false;
    for (int option; (option = next_option(&tool, argc, argv)) != -1;) {
        if (option == FULL || option == QUICK)
            wanted->coverage = option == FULL ? COVER_ALL : COVER_CASES;
        if (option == SHARD)
            parse_shard(optarg, wanted);
        if (option == MAX_LENGTH)
            wanted->max_length = parse_number(&tool, "--max-length", optarg, 1000, UINT32_MAX);
        if (option == LARGE_TOO || option == LARGE_ALONE)
            wanted->large = option == LARGE_TOO ? WITH_LARGE : ONLY_LARGE;
        if (option == PATIENCE)
            asked.trial_seconds = (unsigned)parse_number(&tool, "--patience", optarg, 1, INT32_MAX);
        wanted->faulty_too |= option == FAULTY_TOO;
        lists |= option == LIST;
    }
    wanted->open = tool.open;
    wanted->filters = argv + optind;
    wanted->filter_count = (size_t)(argc - optind);
    for (int i = optind; i < argc; i++)
        argv[i] = normalise_name(argv[i]);
    if (lists)
        list_cases(wanted);
}

static void print_heading(const aw_device_info *device, const char *left_out)
{
    if (!tool.json) {
        printf("anywarp %s on %s, driver %s\n", aw_version(), device->name, device->driver);
        if (*left_out)
            printf("Left out: %s.\n", left_out);
        return;
    }
    printf("{\"version\": \"%s\", \"device\": ", aw_version());
    print_json_string(device->name);
    printf(", \"driver\": ");
    print_json_string(device->driver);
    printf(", \"left_out\": ");
    print_json_string(left_out);
    printf(", \"trials\": [");
}

static void print_reproducer(const news *ended)
{
    printf("  reproduce: %s --device ", tool.name);
    print_shell_word(ended->setting.device.name);
    if (*ended->kernel_dir) {
        printf(" --kernel-dir ");
        print_shell_word(ended->kernel_dir);
    }
    if (asked.options.max_length)
        printf(" --max-length %" PRIu64, asked.options.max_length);
    if (asked.options.faulty_too)
        printf(" --faulty-too");
    printf(" %s%s %s\n", ended->setting.flags, ended->is_large ? " --large" : "", ended->name);
}

static void print_verdict(const news *ended, double seconds)
{
    const char *const word = verdict_names[ended->verdict];
    if (tool.json) {
        printf(
            "%s\n  {\"name\": \"%s\", \"options\": \"%s\", \"verdict\": \"%s\", \"seconds\": %.2f, "
            "\"message\": ",
            ended->index ? "," : "", ended->name, ended->setting.flags, word, seconds);
        print_json_string(ended->message);
        putchar('}');
        return;
    }
    printf("%s %.1f s%s%s\n", ended->verdict == FAILED ? "FAILED" : word, seconds,
           *ended->message ? "\n  " : "", ended->message);
    if (ended->verdict == FAILED)
        print_reproducer(ended);
}

static void report(const news *heard)
{
    static double start;
    const aw_device_info *const device = &heard->setting.device;
    if (heard->kind == PLAN_OPENED)
        print_heading(device, heard->message);
    if (heard->kind == TRIAL_BEGAN && !tool.json)
        printf("[%zu/%zu] %-36s %-7s %-11s %2u  ", heard->index + 1, heard->trial_count,
               heard->name, aw_backend_name(device->backend), aw_path_name(device->path),
               device->lane_width);
    if (heard->kind == TRIAL_ENDED) {
        print_verdict(heard, seconds_now() - start);
        counts[heard->verdict]++;
    }
    fflush(stdout);
    start = seconds_now();
}

int main(int argc, char **argv)
{
    parse(argc, argv);
    asked.listen = report;
    char trouble[256];
    const bool is_whole = watch_trials(&asked, trouble, sizeof trouble);
    printf(tool.json ? "\n], \"passed\": %zu, \"failed\": %zu, \"skipped\": %zu}\n"
                     : "%zu passed, %zu failed, %zu skipped\n",
           counts[PASSED], counts[FAILED], counts[SKIPPED]);
    if (!is_whole)
        quit(&tool, EXIT_WRONG, "after the last trial above, %s", trouble);
    if (counts[FAILED])
        return EXIT_WRONG;
    return counts[SKIPPED] && !counts[PASSED] ? EXIT_ALL_SKIPPED : EXIT_SUCCESS;
}
