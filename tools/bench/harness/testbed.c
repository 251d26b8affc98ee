#include "testbed.h"

#include <inttypes.h>
#include <stdio.h>

enum { GPU_ITEMS = 1 << 28, CPU_SHRINKAGE = 64 };

uint64_t default_size(const testbed *s, uint64_t on_gpu)
{
    const uint64_t full_memory = UINT64_C(16) << 30;
    on_gpu = on_gpu ? on_gpu : GPU_ITEMS;
    if (s->device.device_class == AW_DEVICE_CPU)
        return on_gpu >= GPU_ITEMS / CPU_SHRINKAGE ? on_gpu / CPU_SHRINKAGE : on_gpu;
    for (uint64_t memory = s->device.global_bytes; memory < full_memory; memory *= 2)
        on_gpu /= on_gpu > GPU_ITEMS / CPU_SHRINKAGE ? 2 : 1;
    return on_gpu;
}

static void announce_tuning(const testbed *s)
{
    aw_tuning_info tuning = {.size = sizeof tuning};
    aw_describe_tuning(s->aw, &tuning);
    /* A problem may be just a row that is skipped, and saving tells that from a damaged file. */
    if (s->tunes && (!tuning.path || (tuning.problem && aw_save_tuning(s->aw) != AW_OK)))
        quit(&tool, EXIT_USAGE, "--tune: %s",
             tuning.problem ? tuning.problem : "there is nowhere to save; set ANYWARP_TUNING_DIR");
    if (tuning.problem)
        fprintf(stderr, "%s: %s\n", tool.name, tuning.problem);
    else if (s->tunes || tuning.entry_count)
        fprintf(stderr, "%s: %s \"%s\"\n", tool.name, s->tunes ? "saving to" : "using",
                tuning.path);
}

void open_testbed(testbed *s)
{
    heading *const h = &s->heading;
    hold_off_timing();
    s->device.size = sizeof s->device;
    const double start = seconds_now();
    if (aw_open(&s->aw, &tool.open) != AW_OK || aw_describe(s->aw, &s->device) != AW_OK)
        quit(&tool, EXIT_USAGE, "%s", aw_last_error());
    h->open_seconds = seconds_now() - start;
    announce_tuning(s);
    const char *const peers = s->skips_peers ? "" : peer_open(s->device.name);
    if (!peers)
        quit(&tool, EXIT_USAGE, "CUDA: %s; --no-peers does without it", peer_error());
    snprintf(h->device, sizeof h->device, "%s", s->device.name);
    snprintf(h->driver, sizeof h->driver, "%s", s->device.driver);
    snprintf(h->peers, sizeof h->peers, "%s", peers);
    h->path = s->device.path;
}

void add_copy_rate(testbed *s)
{
    s->heading.copy_rate = measure_copy_rate(s->aw, default_size(s, 0) * sizeof(uint32_t));
    if (s->heading.copy_rate == 0)
        quit(&tool, EXIT_WRONG, "the device could not copy a buffer: %s", aw_last_error());
}

void close_testbed(testbed *s)
{
    hold_off_timing();
    aw_close(s->aw);
}

result measure_row(const testbed *s, const row *r, uint64_t n, job *j)
{
    result found = {0};
    const bool has_peer =
        !s->skips_peers && (r->host_peer || r->queue_peer || (r->peer && *s->heading.peers));
    if (open_job(j, r, s->aw, n) == AW_OK)
        found.own = time_row(j, r, !s->skips_checks, has_peer ? &found.peer : NULL);
    else
        snprintf(found.own.trouble, sizeof found.own.trouble, "%s", aw_last_error());
    if (found.peer.seconds > 0)
        snprintf(found.peer_name, sizeof found.peer_name, "%s", r->peer_name);
    found.items = j->n;
    found.bytes = j->bytes;
    return found;
}

const char *trouble_of(const result *r)
{
    return *r->own.trouble ? r->own.trouble : r->peer.trouble;
}

void print_heading(const heading *h)
{
    if (!tool.json) {
        printf("anywarp %s on %s, driver %s, %s path; copy rate %.0f GB/s; peers: %s\n",
               aw_version(), h->device, h->driver, aw_path_name(h->path), h->copy_rate / 1e9,
               *h->peers ? h->peers : "none from CUDA");
        return;
    }
    printf("{\"version\": \"%s\", \"device\": ", aw_version());
    print_json_string(h->device);
    printf(", \"driver\": ");
    print_json_string(h->driver);
    printf(", \"path\": \"%s\", \"peers\": \"%s\", \"open_ms\": %.1f, "
           "\"copy_gb_per_s\": %.1f, \"rows\": [",
           aw_path_name(h->path), h->peers, h->open_seconds * 1e3, h->copy_rate / 1e9);
}

void print_result_as_json(const heading *h, const char *name, const result *r)
{
    const double rate = r->own.seconds > 0 ? (double)r->bytes / r->own.seconds : 0;
    printf("\n  {\"name\": \"%s\", \"items\": %" PRIu64 ", \"ms\": %.6f, \"gb_per_s\": %.1f, "
           "\"of_copy_rate\": %.3f, \"peer\": \"%s\", \"peer_ms\": %.6f, \"launches\": %" PRIu64
           ", \"first_call_ms\": %.2f, \"scratch_bytes\": %" PRIu64 ", \"trouble\": ",
           name, r->items, r->own.seconds * 1e3, rate / 1e9,
           h->copy_rate > 0 ? rate / h->copy_rate : 0, r->peer_name, r->peer.seconds * 1e3,
           r->own.launches, r->own.first_seconds * 1e3, r->own.scratch_bytes);
    print_json_string(trouble_of(r));
    putchar('}');
}
