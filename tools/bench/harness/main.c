/* anywarp-bench: checks, then times, whole calls, beside CUDA's libraries where it can. */
#include "common/cli.h"
#include "measure.h"
#include "tune.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = FIRST_OWN_OPTION, LIST, NO_PEERS, NO_CHECK, SHAPE, TURNS, TUNE };
enum { MAX_SIZES = 16, MAX_SHAPES = 64, GPU_ITEMS = 1 << 28, CPU_SHRINKAGE = 64 };

static const struct option options[] = {
    {"items", required_argument, NULL, ITEMS}, {"list", no_argument, NULL, LIST},
    {"no-peers", no_argument, NULL, NO_PEERS}, {"no-check", no_argument, NULL, NO_CHECK},
    {"shape", required_argument, NULL, SHAPE}, {"tune", no_argument, NULL, TUNE},
    {"turns", required_argument, NULL, TURNS}, COMMON_OPTIONS};

static cli tool = {
    "anywarp-bench",
    "Usage: anywarp-bench [OPTION]... [NAME]...\n"
    "Checks, then times, whole calls on random data. With NAMEs, runs the rows whose names start\n"
    "with one. Exits 1 if any result is wrong.\n\n"
    "Options:\n"
    "  --items N             a size such as 1000 or 2^20, in place of each row's own; may repeat\n"
    "  --list                print the rows' names\n"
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
    aw_context *aw;
    aw_device_info device;
    const char *peers; /* Their versions; NULL if CUDA's cannot run. */
    double copy_rate;
    bool tunes, lists, skips_peers, skips_checks;
    uint64_t sizes[MAX_SIZES];
    named_shape shapes[MAX_SHAPES];
    size_t size_count, shape_count, reported, wrong;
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

static void parse(int argc, char **argv, bench_run *s)
{
    for (int option; (option = next_option(&tool, argc, argv)) != -1;) {
        if ((option == ITEMS && s->size_count == MAX_SIZES) ||
            (option == SHAPE && s->shape_count == MAX_SHAPES))
            quit(&tool, EXIT_USAGE, "the limit is %d sizes and %d shapes", MAX_SIZES, MAX_SHAPES);
        if (option == ITEMS)
            s->sizes[s->size_count++] =
                parse_number(&tool, "--items", optarg, 256, UINT64_C(1) << 31);
        if (option == SHAPE)
            s->shapes[s->shape_count++] = parse_shape(optarg);
        if (option == TURNS && !take_turns_through(optarg))
            quit(&tool, EXIT_USAGE, "--turns: %s: %s", optarg, strerror(errno));
        s->tunes |= option == TUNE;
        s->lists |= option == LIST;
        s->skips_peers |= option == NO_PEERS;
        s->skips_checks |= option == NO_CHECK;
    }
    for (int i = optind; i < argc; i++)
        for (char *at = argv[i]; *at; at++)
            *at = (char)tolower((unsigned char)*at);
}

static bool is_asked_for(const row *r, bool lists, int argc, char **argv)
{
    for (int i = optind; i < argc; i++)
        if (strncmp(r->name, argv[i], strlen(argv[i])) == 0)
            return true;
    return optind == argc && (lists || !r->is_huge);
}

static void print_heading(const bench_run *s)
{
    if (!tool.json) {
        printf("anywarp %s on %s, driver %s, %s path; copy rate %.0f GB/s; peers: %s\n"
               "%-32s %10s %10s %7s %5s %10s %6s\n",
               aw_version(), s->device.name, s->device.driver, aw_path_name(s->device.path),
               s->copy_rate / 1e9, s->peers ? s->peers : "none from CUDA", "row", "items", "ms",
               "GB/s", "copy", "peer ms", "gain");
        return;
    }
    printf("{\"version\": \"%s\", \"device\": ", aw_version());
    print_json_string(s->device.name);
    printf(", \"driver\": ");
    print_json_string(s->device.driver);
    printf(", \"path\": \"%s\", \"peers\": \"%s\", \"copy_gb_per_s\": %.1f, \"rows\": [",
           aw_path_name(s->device.path), s->peers ? s->peers : "", s->copy_rate / 1e9);
}

static void report(bench_run *s, const row *r, const job *j, const timing *own, const timing *peer)
{
    const double rate = own->seconds > 0 ? (double)j->bytes / own->seconds : 0;
    const char *const trouble = *own->trouble ? own->trouble : peer->trouble;
    s->wrong += *trouble != '\0';
    if (tool.json) {
        printf("%s\n  {\"name\": \"%s\", \"items\": %" PRIu64 ", \"ms\": %.5f, \"gb_per_s\": %.1f, "
               "\"of_copy_rate\": %.3f, \"streams\": %s, \"peer\": \"%s\", \"peer_ms\": %.5f, "
               "\"goal\": %g, \"trouble\": ",
               s->reported ? "," : "", r->name, j->n, own->seconds * 1e3, rate / 1e9,
               rate / s->copy_rate, r->streams ? "true" : "false",
               peer->seconds > 0 ? r->peer_name : "", peer->seconds * 1e3, r->goal);
        print_json_string(trouble);
        printf(", \"first_call_ms\": %.2f, \"scratch_bytes\": %" PRIu64, own->first_seconds * 1e3,
               own->scratch_bytes);
        putchar('}');
    } else {
        printf("%-32s %10" PRIu64 " %10.4f %7.1f %4.0f%%", r->name, j->n, own->seconds * 1e3,
               rate / 1e9, 100 * rate / s->copy_rate);
        if (peer->seconds > 0 && own->seconds > 0)
            printf(" %10.4f %5.2fx %s", peer->seconds * 1e3, peer->seconds / own->seconds,
                   r->peer_name);
        printf("%s%s\n", *trouble ? "  FAILED: " : "", trouble);
    }
    s->reported++;
    fflush(stdout);
}

static void run_row(bench_run *s, const row *r, uint64_t n)
{
    job j;
    timing own = {0}, peer = {0};
    if (open_job(&j, r, s->aw, n) == AW_OK)
        own = time_anywarp(&j, r, !s->skips_checks);
    else
        snprintf(own.trouble, sizeof own.trouble, "%s", aw_last_error());
    if (own.seconds > 0 && !s->skips_peers &&
        (r->host_peer || r->queue_peer || (r->peer && s->peers)))
        peer = time_peer(&j, r, !s->skips_checks);
    report(s, r, &j, &own, &peer);

    if (s->tunes && own.seconds > 0) {
        own = tune_row(&j, r, own);
        report(s, &(row){.name = "  tuned", .peer_name = r->peer_name}, &j, &own, &peer);
        if (aw_save_tuning(s->aw) != AW_OK)
            quit(&tool, EXIT_WRONG, "%s", aw_last_error());
    }
    for (size_t i = 0; own.seconds > 0 && i < s->shape_count; i++) {
        const named_shape *const named = &s->shapes[i];
        const aw_tile_shape shape = named->shape;
        if (aw_set_tile_shape(s->aw, named->family, named->item_bytes, shape) != AW_OK)
            quit(&tool, EXIT_USAGE, "--shape: %s", aw_last_error());
        char name[96];
        snprintf(name, sizeof name, "  %.24s,%u,%u,%u,%u,%u", named->family, named->item_bytes,
                 shape.group_size, shape.rows, shape.packet_bytes, shape.groups_per_unit);
        row reshaped = *r;
        reshaped.name = name;
        const timing again = time_anywarp(&j, r, false);
        report(s, &reshaped, &j, &again, &peer);
    }
    close_job(&j, r);
}

static uint64_t default_size(const bench_run *s, uint64_t on_gpu)
{
    const uint64_t full_memory = UINT64_C(16) << 30;
    if (s->device.device_class == AW_DEVICE_CPU)
        return on_gpu >= GPU_ITEMS / CPU_SHRINKAGE ? on_gpu / CPU_SHRINKAGE : on_gpu;
    for (uint64_t memory = s->device.global_bytes; memory < full_memory; memory *= 2)
        on_gpu /= on_gpu > GPU_ITEMS / CPU_SHRINKAGE ? 2 : 1;
    return on_gpu;
}

static void open_run(bench_run *s)
{
    hold_off_timing();
    s->device.size = sizeof s->device;
    if (aw_open(&s->aw, &tool.open) != AW_OK || aw_describe(s->aw, &s->device) != AW_OK)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());
    aw_tuning_info tuning = {.size = sizeof tuning};
    aw_describe_tuning(s->aw, &tuning);
    if (s->tunes && (tuning.problem || !tuning.path))
        quit(&tool, EXIT_USAGE, "--tune: %s",
             tuning.problem ? tuning.problem : "there is nowhere to save; set ANYWARP_TUNING_DIR");
    if (tuning.problem)
        fprintf(stderr, "%s: %s\n", tool.name, tuning.problem);
    else if (s->tunes || tuning.entry_count)
        fprintf(stderr, "%s: %s \"%s\"\n", tool.name, s->tunes ? "saving to" : "using",
                tuning.path);
    s->peers = s->skips_peers ? NULL : peer_open(s->device.name);
    s->copy_rate = measure_copy_rate(s->aw, default_size(s, GPU_ITEMS) * sizeof(uint32_t));
    if (s->copy_rate == 0)
        quit(&tool, EXIT_WRONG, "the device could not copy a buffer");
    print_heading(s);
}

int main(int argc, char **argv)
{
    static bench_run s;
    parse(argc, argv, &s);
    size_t matches = 0;
    for (size_t i = 0; row_at(i); i++) {
        const row *const r = row_at(i);
        if (!is_asked_for(r, s.lists, argc, argv))
            continue;
        if (s.lists)
            printf(!tool.json ? "%s\n" : matches ? ", \"%s\"" : "[\"%s\"", r->name);
        else if (!s.aw)
            open_run(&s);
        for (size_t size = 0; s.aw && (size < s.size_count || !size); size++)
            run_row(&s, r,
                    s.size_count ? s.sizes[size]
                                 : default_size(&s, r->items ? r->items : GPU_ITEMS));
        matches++;
    }
    if (!matches)
        quit(&tool, EXIT_USAGE, "no row has such a name; see --list");
    if (tool.json)
        puts(s.lists ? "]" : "\n]}");
    hold_off_timing();
    aw_close(s.aw);
    return s.wrong ? EXIT_WRONG : EXIT_SUCCESS;
}
