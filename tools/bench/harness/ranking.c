/* The report of a sweep: its draws, worst first, and a summary of each kind. */
#include "sweep.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A draw is behind its peer if it is under this gain, and slower by more than these seconds. */
static const double level_gain = 0.95, level_seconds = 3e-6;

/* In the order that they are printed in. */
typedef enum kind { FAILED, BESIDE_PEER, BESIDE_COPY, UNFINISHED } kind;

static kind kind_of(const outcome *o)
{
    if (!o->is_finished)
        return UNFINISHED;
    if (*trouble_of(&o->result))
        return FAILED;
    return strcmp(o->result.peer_name, COPY_PEER) == 0 ? BESIDE_COPY : BESIDE_PEER;
}

static double gain_of(const outcome *o)
{
    return o->result.own.seconds > 0 ? o->result.peer.seconds / o->result.own.seconds : 0;
}

static bool is_behind(const outcome *o)
{
    return kind_of(o) == BESIDE_PEER && gain_of(o) < level_gain &&
           o->result.own.seconds > o->result.peer.seconds + level_seconds;
}

static int worst_first(const void *a, const void *b)
{
    if (kind_of(a) != kind_of(b))
        return (int)kind_of(a) - (int)kind_of(b);
    return (gain_of(a) > gain_of(b)) - (gain_of(a) < gain_of(b));
}

/* A gain over the copy is the share of the copy rate. */
static void print_gain(kind k, int width, double gain)
{
    printf(k == BESIDE_COPY ? "%*.1f%%" : "%*.2fx", width, k == BESIDE_COPY ? 100 * gain : gain);
}

static void print_text_option(const char *name, const char *text)
{
    if (text) {
        printf(" %s ", name);
        print_shell_word(text);
    }
}

static void print_device_options(void)
{
    const aw_open_options *const open = &tool.open;
    print_text_option("--device", open->device);
    print_text_option("--kernel-dir", open->kernel_dir);
    print_text_option("--backend", open->backend ? aw_backend_name(open->backend) : NULL);
    print_text_option("--path", open->path ? aw_path_name(open->path) : NULL);
    if (open->lane_width)
        printf(" --width %u", open->lane_width);
    if (open->max_group_size)
        printf(" --max-group-size %u", open->max_group_size);
}

static void print_line(const outcome *o)
{
    const result *const r = &o->result;
    if (kind_of(o) == FAILED) {
        printf("FAILED: %s\n  ", trouble_of(r));
    } else {
        print_gain(kind_of(o), 6, gain_of(o));
        printf("%c %9.4f %9.4f %-9s %8" PRIu64 "  ", is_behind(o) ? '!' : ' ', r->own.seconds * 1e3,
               r->peer.seconds * 1e3, r->peer_name, r->own.launches);
    }
    fputs(tool.name, stdout);
    print_device_options();
    printf(" --draw '%s'\n", o->text);
}

typedef struct summary {
    size_t count, behind;
    double geometric_mean, median, worst;
} summary;

static summary summarise(const outcome *sorted, size_t count, kind k, bool of_whole_sorts)
{
    summary s = {0};
    double *const gains = must_allocate(count, sizeof *gains), logarithms = 0;
    for (const outcome *o = sorted; o < sorted + count; o++)
        if (kind_of(o) == k && o->is_whole_sort == of_whole_sorts) {
            gains[s.count++] = gain_of(o);
            logarithms += log(gain_of(o));
            s.behind += is_behind(o);
        }
    if (s.count) {
        s.geometric_mean = exp(logarithms / (double)s.count);
        s.median = (gains[(s.count - 1) / 2] + gains[s.count / 2]) / 2;
        s.worst = gains[0];
    }
    free(gains);
    return s;
}

static void print_summary(const summary *s, kind k, bool of_whole_sorts, bool is_first)
{
    if (tool.json) {
        printf("%s\n  {\"beside\": \"%s\", \"whole_sorts\": %s, \"count\": %zu, \"behind\": %zu, "
               "\"geometric_mean\": %.4f, \"median\": %.4f, \"worst\": %.4f}",
               is_first ? "" : ",", k == BESIDE_COPY ? COPY_PEER : "peers",
               of_whole_sorts ? "true" : "false", s->count, s->behind, s->geometric_mean, s->median,
               s->worst);
        return;
    }
    printf("%s%s (%zu), %s: geometric mean ", is_first ? "\n" : "",
           of_whole_sorts ? "Whole-array sorts" : "All but whole-array sorts", s->count,
           k == BESIDE_COPY ? "share of the copy rate at their size" : "gain");
    print_gain(k, 0, s->geometric_mean);
    printf(", median ");
    print_gain(k, 0, s->median);
    printf(", worst ");
    print_gain(k, 0, s->worst);
    if (k == BESIDE_PEER)
        printf("; %zu under %.2fx and more than %.0f us behind (!)", s->behind, level_gain,
               level_seconds * 1e6);
    putchar('\n');
}

size_t print_ranking(const sweep *plan, const heading *h, outcome *outcomes)
{
    qsort(outcomes, plan->draws, sizeof *outcomes, worst_first);
    print_heading(h);
    if (!tool.json)
        printf("%7s  %9s %9s %-9s %8s  %s\n", *h->peers ? "gain" : "of copy", "ms", "peer ms",
               "peer", "launches", "to repeat it");
    size_t finished = 0, failed = 0, noisy = 0, summaries = 0;
    for (const outcome *o = outcomes; o < outcomes + plan->draws && o->is_finished; o++) {
        if (tool.json) {
            fputs(finished ? "," : "", stdout);
            print_result_as_json(h, o->text, &o->result);
        } else {
            print_line(o);
        }
        finished++;
        noisy += o->awaits_quiet;
        failed += kind_of(o) == FAILED;
    }
    if (tool.json)
        printf("\n], \"seed\": %" PRIu64 ", \"draws\": %" PRIu64 ", \"summaries\": [", plan->seed,
               plan->draws);
    for (kind k = BESIDE_PEER; k <= BESIDE_COPY; k++)
        for (int of_whole_sorts = 0; of_whole_sorts <= 1; of_whole_sorts++) {
            const summary s = summarise(outcomes, finished, k, of_whole_sorts);
            if (s.count)
                print_summary(&s, k, of_whole_sorts, summaries++ == 0);
        }
    if (tool.json)
        puts("\n]}");
    else
        printf("Seed %" PRIu64 ": %zu right, %zu failed, %" PRIu64 " not finished\n", plan->seed,
               finished - failed, failed, plan->draws - finished);
    if (noisy)
        fprintf(stderr, "%s: %zu short draws were timed only while the host was busy\n", tool.name,
                noisy);
    return failed;
}
