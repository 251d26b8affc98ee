/* anywarp-bench: checks, then times, whole calls, beside CUDA's libraries where it can. */
#include "sweep.h"
#include "tune.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = FIRST_OWN_OPTION, LIST, NO_PEERS, NO_CHECK, SHAPE, TURNS, TUNE };
enum { DRAW = TUNE + 1, HELP_DRAWS, SWEEP, SEED, JOBS, SECONDS };
enum { MAX_SIZES = 16, MAX_SHAPES = 64, MAX_DRAWS = 100000, MAX_JOBS = 256 };
enum { LONGEST_DRAW = 100000000 };

static const struct option options[] = {
    {"items", required_argument, NULL, ITEMS},     {"list", no_argument, NULL, LIST},
    {"no-peers", no_argument, NULL, NO_PEERS},     {"no-check", no_argument, NULL, NO_CHECK},
    {"shape", required_argument, NULL, SHAPE},     {"tune", no_argument, NULL, TUNE},
    {"turns", required_argument, NULL, TURNS},     {"draw", required_argument, NULL, DRAW},
    {"help-draws", no_argument, NULL, HELP_DRAWS}, {"sweep", required_argument, NULL, SWEEP},
    {"seed", required_argument, NULL, SEED},       {"jobs", required_argument, NULL, JOBS},
    {"seconds", required_argument, NULL, SECONDS}, COMMON_OPTIONS};

cli tool = {
    "anywarp-bench",
    "Usage: anywarp-bench [OPTION]... [NAME]...\n"
    "  or:  anywarp-bench [OPTION]... --draw 'PRIMITIVE TYPE n=N [SETTING]...'\n"
    "  or:  anywarp-bench [OPTION]... --sweep N [PRIMITIVE]...\n"
    "Checks and times whole calls on random data. With NAMEs, runs the rows whose names start\n"
    "with one. A draw is a workload of your own, such as 'top f32 n=2M k=50 indices'. A sweep "
    "runs\n"
    "random draws and prints the worst first: beside CUB, or without CUDA, beside the device's\n"
    "copy of as many bytes. Exits 1 if any result is wrong.\n\n"
    "Options:\n"
    "  --draw TEXT           run this workload; may repeat\n"
    "  --help-draws          print the primitives, types and settings of draws\n"
    "  --sweep N             run N random draws, of the PRIMITIVEs or of all\n"
    "  --seed S              the sweep's seed; 1 by default\n"
    "  --jobs N              share the sweep among N processes, which take turns to be timed\n"
    "  --seconds N           end the sweep after N seconds, and report the draws that finished\n"
    "  --items N             a size such as 1000 or 2^20, in place of each row's own; may repeat.\n"
    "                        In a sweep, the most items in a draw\n"
    "  --list                print the rows' names, or the sweep's draws\n"
    "  --no-peers            leave out CUB and the other peers\n"
    "  --no-check            only time\n"
    "  --tune                search for the fastest tile shapes, and save them for the library\n"
    "  --turns FILE          never time while another process with this lock file does\n"
    "  --shape SHAPE         time again with FAMILY,ITEM_BYTES,GROUP,ROWS,PACKET_BYTES,GROUPS;\n"
    "                        may repeat\n",
    options};

typedef struct named_shape {
    const char *family;
    uint32_t item_bytes;
    aw_tile_shape shape;
} named_shape;

typedef struct bench_run {
    testbed testbed;
    sweep sweep;
    bool lists;
    const char *sweep_option; /* One that was given, and is only for a sweep. */
    uint64_t sizes[MAX_SIZES];
    named_shape shapes[MAX_SHAPES];
    char (*draws)[DRAW_TEXT];
    char **names;
    size_t size_count, shape_count, draw_count, name_count, reported, wrong;
} bench_run;

static named_shape parse_shape(char *text)
{
    named_shape named = {.family = strtok(text, ",")};
    uint32_t *const numbers[] = {&named.item_bytes, &named.shape.group_size, &named.shape.rows,
                                 &named.shape.packet_bytes, &named.shape.groups_per_unit};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *const field = strtok(NULL, i + 1 < COUNT_OF(numbers) ? "," : "");
        *numbers[i] = (uint32_t)parse_number(&tool, "--shape", field ? field : "", 1, 1024);
    }
    return named;
}

static void add_to_draw(char *text, const char *words)
{
    const size_t length = strlen(text);
    if (length + 1 + strlen(words) >= DRAW_TEXT)
        quit(&tool, EXIT_USAGE, "--draw: the limit is %d characters", DRAW_TEXT - 2);
    snprintf(text + length, DRAW_TEXT - length, " %s", words);
}

static void parse_sweep_option(bench_run *s, int option)
{
    if (option == SWEEP)
        s->sweep.draws = parse_number(&tool, "--sweep", optarg, 1, MAX_DRAWS);
    if (option == SEED)
        s->sweep.seed = parse_number(&tool, s->sweep_option = "--seed", optarg, 0, UINT64_MAX);
    if (option == JOBS)
        s->sweep.jobs = parse_number(&tool, s->sweep_option = "--jobs", optarg, 1, MAX_JOBS);
    if (option == SECONDS)
        s->sweep.seconds = parse_number(&tool, s->sweep_option = "--seconds", optarg, 1, INT32_MAX);
}

static void parse(int argc, char **argv, bench_run *s)
{
    s->sweep = (sweep){.seed = 1, .jobs = 1};
    s->draws = must_allocate((uint64_t)argc, sizeof *s->draws);
    for (int option; (option = next_option(&tool, argc, argv)) != -1;) {
        if ((option == ITEMS && s->size_count == MAX_SIZES) ||
            (option == SHAPE && s->shape_count == MAX_SHAPES))
            quit(&tool, EXIT_USAGE, "the limit is %d sizes and %d shapes", MAX_SIZES, MAX_SHAPES);
        if (option == ITEMS)
            s->sizes[s->size_count++] =
                parse_number(&tool, "--items", optarg, 256, UINT64_C(1) << 31);
        if (option == SHAPE)
            s->shapes[s->shape_count++] = parse_shape(optarg);
        if (option == TURNS && !take_turns_through(s->sweep.turns = optarg))
            quit(&tool, EXIT_USAGE, "--turns: %s: %s", optarg, strerror(errno));
        if (option == DRAW)
            add_to_draw(s->draws[s->draw_count++], optarg);
        if (option == HELP_DRAWS) {
            print_draw_help();
            exit(EXIT_SUCCESS);
        }
        parse_sweep_option(s, option);
        s->testbed.tunes |= option == TUNE;
        s->testbed.skips_peers |= option == NO_PEERS;
        s->testbed.skips_checks |= option == NO_CHECK;
        s->lists |= option == LIST;
    }
    s->names = argv + optind;
    s->name_count = (size_t)(argc - optind);
    for (size_t i = 0; i < s->name_count; i++)
        s->names[i] = normalise_name(s->names[i]);
    if (s->sweep_option && !s->sweep.draws)
        quit(&tool, EXIT_USAGE, "%s: goes with --sweep", s->sweep_option);
    if (s->sweep.draws &&
        (s->draw_count || s->testbed.tunes || s->shape_count || s->size_count > 1))
        quit(&tool, EXIT_USAGE, "--sweep: takes no --draw, --tune or --shape, and one --items");
}

/* Checks every draw before any is run, and spells each as a sweep would. */
static void settle_draws(bench_run *s)
{
    if (s->name_count && s->draw_count > 1)
        quit(&tool, EXIT_USAGE, "\"%s\": put each draw in quotes", s->names[0]);
    for (size_t i = 0; i < s->name_count; i++)
        add_to_draw(s->draws[0], s->names[i]);
    for (size_t i = 0; i < s->draw_count; i++) {
        const draw d = read_draw(s->draws[i]);
        if (!d.of[SET_N] && !s->size_count)
            quit(&tool, EXIT_USAGE, "%s: needs n=N, the number of items", d.primitive->name);
        write_draw(&d, s->draws[i]);
    }
}

static void list_name(bench_run *s, const char *name)
{
    printf(!tool.json ? "%s\n" : s->reported++ ? ", \"%s\"" : "[\"%s\"", name);
}

static void report(bench_run *s, const char *name, const result *r)
{
    const heading *const h = &s->testbed.heading;
    const double rate = r->own.seconds > 0 ? (double)r->bytes / r->own.seconds : 0;
    const char *const trouble = trouble_of(r);
    s->wrong += *trouble != '\0';
    if (tool.json) {
        fputs(s->reported++ ? "," : "", stdout);
        print_result_as_json(h, name, r);
    } else {
        printf("%-32s %10" PRIu64 " %10.4f %7.1f %4.0f%% %8" PRIu64, name, r->items,
               r->own.seconds * 1e3, rate / 1e9, 100 * rate / h->copy_rate, r->own.launches);
        if (*r->peer_name && r->own.seconds > 0)
            printf(" %10.4f %5.2fx %s", r->peer.seconds * 1e3, r->peer.seconds / r->own.seconds,
                   r->peer_name);
        printf("%s%s\n", *trouble ? "  FAILED: " : "", trouble);
    }
    fflush(stdout);
}

/* The entry that `named` would replace. Its `uses` are 0 if no row has used one yet. */
static aw_tuning_entry entry_for(aw_context *aw, const named_shape *named)
{
    aw_tuning_entry entry = {.size = sizeof entry};
    for (uint64_t i = 0; aw_get_tuning_entry(aw, i, &entry) == AW_OK; i++)
        if (entry.item_bytes == named->item_bytes && strcmp(entry.family, named->family) == 0)
            return entry;
    return (aw_tuning_entry){0};
}

static void run_at_size(bench_run *s, const row *r, uint64_t n)
{
    aw_context *const aw = s->testbed.aw;
    job j;
    result found = measure_row(&s->testbed, r, n, &j);
    const bool works = found.own.seconds > 0;
    report(s, r->name, &found);

    if (s->testbed.tunes && works) {
        found.own = tune_row(&j, r, found.own);
        report(s, "  tuned", &found);
        if (aw_save_tuning(aw) != AW_OK)
            quit(&tool, EXIT_WRONG, "%s", aw_last_error());
    }
    for (size_t i = 0; works && i < s->shape_count; i++) {
        const named_shape *const named = &s->shapes[i];
        const aw_tile_shape shape = named->shape;
        const aw_tuning_entry before = entry_for(aw, named);
        if (aw_set_tile_shape(aw, named->family, named->item_bytes, shape) != AW_OK)
            quit(&tool, EXIT_USAGE, "--shape: %s", aw_last_error());
        char name[96];
        snprintf(name, sizeof name, "  %.24s,%u,%u,%u,%u,%u", named->family, named->item_bytes,
                 shape.group_size, shape.rows, shape.packet_bytes, shape.groups_per_unit);
        found.own = time_row(&j, r, false, NULL);
        report(s, name, &found);
        if (before.uses)
            aw_set_tile_shape(aw, before.family, before.item_bytes, before.shape);
    }
    close_job(&j, r);
}

/* A row's own size is for a large GPU, but that of a typed draw is for any device. */
static void run_row(bench_run *s, const row *listed)
{
    if (s->lists) {
        list_name(s, listed->name);
        return;
    }
    if (!s->testbed.aw) {
        open_testbed(&s->testbed);
        add_copy_rate(&s->testbed);
        print_heading(&s->testbed.heading);
        if (!tool.json)
            printf("%-32s %10s %10s %7s %5s %8s %10s %6s\n", "row", "items", "ms", "GB/s", "copy",
                   "launches", "peer ms", "gain");
    }
    const row r = complete_row(listed);
    if (!s->size_count)
        run_at_size(s, &r, s->draw_count ? r.items : default_size(&s->testbed, r.items));
    for (size_t i = 0; i < s->size_count; i++)
        run_at_size(s, &r, s->sizes[i]);
}

static bool is_asked_for(const bench_run *s, const row *r)
{
    for (size_t i = 0; i < s->name_count; i++)
        if (strncmp(r->name, s->names[i], strlen(s->names[i])) == 0)
            return true;
    return !s->name_count && (s->lists || !r->is_huge);
}

static void run_named_rows(bench_run *s)
{
    for (size_t i = 0; i < s->name_count; i++)
        if (strpbrk(s->names[i], "= "))
            quit(&tool, EXIT_USAGE, "\"%s\": put --draw before a workload of your own",
                 s->names[i]);
    size_t matches = 0;
    for (size_t i = 0; row_at(i); i++)
        if (is_asked_for(s, row_at(i))) {
            run_row(s, row_at(i));
            matches++;
        }
    if (!matches)
        quit(&tool, EXIT_USAGE, "no row has such a name; see --list");
}

static int run_or_list_sweep(bench_run *s)
{
    sweep *const plan = &s->sweep;
    const primitive **const named = must_allocate(s->name_count, sizeof(const primitive *));
    for (size_t i = 0; i < s->name_count; i++)
        named[i] = read_primitive(s->names[i]);
    plan->primitives = named;
    plan->primitive_count = s->name_count;
    plan->longest = s->size_count ? s->sizes[0] : LONGEST_DRAW;
    for (uint64_t i = 0; s->lists && i < plan->draws; i++) {
        const draw d = sweep_draw(plan->seed, i, plan->longest, named, s->name_count);
        write_draw(&d, s->draws[0]);
        list_name(s, s->draws[0]);
    }
    const int status = s->lists ? EXIT_SUCCESS : run_sweep(plan, &s->testbed);
    free((void *)named);
    return status;
}

static int run_rows(bench_run *s)
{
    if (s->draw_count)
        settle_draws(s);
    else
        run_named_rows(s);
    for (size_t i = 0; i < s->draw_count; i++)
        run_row(s, &(row){s->draws[i], .draw = s->draws[i]});
    if (tool.json && !s->lists)
        puts("\n]}");
    close_testbed(&s->testbed);
    return s->wrong ? EXIT_WRONG : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static bench_run s;
    parse(argc, argv, &s);
    const int status = s.sweep.draws ? run_or_list_sweep(&s) : run_rows(&s);
    if (tool.json && s.lists)
        puts("]");
    return status;
}
