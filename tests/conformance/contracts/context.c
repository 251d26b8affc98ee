/* Queues, events, threads and time-outs. */
#include "fixtures.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* Only a fault makes a wait this long. */
static const double PATIENCE_SECONDS = 60;

static uint32_t *running_sums(trial *t, const uint32_t *items, uint64_t n)
{
    uint32_t *const sums = host_items(t, AW_U32, n);
    for (uint64_t i = 0; i < n; i++)
        sums[i] = items[i] + (i ? sums[i - 1] : 0);
    return sums;
}

/* Work that waits for a gate runs once it is opened. Nothing may be expected in between, since a
 * trial that ended there could never finish its queue. */
static cl_event new_gate(trial *t)
{
    cl_int code;
    cl_event gate = clCreateUserEvent(aw_cl_context(t->aw), &code);
    expect_cl(t, code);
    return gate;
}

static void open_gate(cl_event gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
}

/* The caller's own commands come before and after the calls, with no wait between them. The calls
 * must find their scratch memory while the queue is held up. */
static void joins_a_queue(trial *t, cl_command_queue_properties properties)
{
    aw_context *const aw = open_beside(t, properties, (aw_open_options){0});
    cl_command_queue queue = aw_cl_queue(aw);
    const uint64_t n = long_length(t), bytes = n * sizeof(uint32_t);
    const uint32_t *const keys = random_items(t, AW_U32, n, ANY_BITS);
    uint32_t *const result = host_items(t, AW_U32, n);
    const aw_view data = device_output(t, AW_U32, n);
    uint64_t offset;
    cl_mem buffer = aw_view_buffer(data, &offset);
    expect_ok(t, aw_sort(aw_warm_up(aw), data, data, NULL));
    expect_ok(t, aw_scan(aw_warm_up(aw), data, data, NULL));
    expect_ok(t, aw_trim_scratch(aw));

    cl_event gate = new_gate(t);
    const cl_int written =
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, bytes, keys, 1, &gate, NULL);
    aw_sort(aw, data, data, NULL);
    aw_scan(aw, data, data, NULL);
    const cl_int read =
        clEnqueueReadBuffer(queue, buffer, CL_FALSE, offset, bytes, result, 0, NULL, NULL);
    open_gate(gate);
    expect_ok(t, aw_wait(aw));
    expect(t, written == CL_SUCCESS && read == CL_SUCCESS);
    const uint32_t *const sorted =
        reordered(t, AW_U32, keys, stable_order(t, AW_U32, keys, n, false), n);
    expect_same(t, "the sums", AW_U32, result, running_sums(t, sorted, n), n);
}

static void joins_an_in_order_queue(trial *t)
{
    joins_a_queue(t, 0);
}

static void joins_an_out_of_order_queue(trial *t)
{
    joins_a_queue(t, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void hands_over_events(trial *t)
{
    aw_context *const first = open_beside(t, 0, (aw_open_options){0});
    const uint64_t n = long_length(t);
    const uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
    const aw_view data = device_items(t, AW_U32, items, n), out = device_output(t, AW_U32, n);
    expect_ok(t, aw_scan(aw_warm_up(first), data, data, NULL));
    expect_ok(t, aw_scan(aw_warm_up(t->aw), data, out, NULL));

    cl_event gate = new_gate(t), scanned = NULL;
    aw_after_event(first, gate);
    aw_scan(first, data, data, NULL);
    aw_record_event(first, &scanned);
    aw_after_event(t->aw, scanned);
    aw_scan(t->aw, data, out, NULL);
    const aw_status early = aw_wait_for(t->aw, 0.01);
    open_gate(gate);
    expect_ok(t, aw_wait(first));
    clReleaseEvent(scanned);
    expect(t, early == AW_ERROR_TIMEOUT);
    expect_items(t, "the sums", out, running_sums(t, running_sums(t, items, n), n), n);
}

static uint64_t programs_built(trial *t, aw_context *aw)
{
    aw_statistics statistics = {.size = sizeof statistics};
    expect_ok(t, aw_get_statistics(aw, &statistics));
    return statistics.programs_compiled + statistics.programs_loaded;
}

static void share_memory_and_programs(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it has no kernels of its own");
    aw_context *const user = open_beside(t, 0, (aw_open_options){0}), *owner;
    const uint32_t items[] = {1, 2, 3}, sums[] = {1, 3, 6}, sums_of_sums[] = {1, 4, 10};
    const aw_view in = device_items(t, AW_U32, items, 3), out = device_output(t, AW_U32, 3);
    const uint64_t built = programs_built(t, user);
    expect_ok(t, aw_open(&owner,
                         AW_OPEN(.queue = aw_cl_queue(t->aw), .kernel_dir = aw_kernel_dir(t->aw))));
    aw_view freed, left;
    aw_scan(aw_warm_up(owner), in, out, NULL);
    aw_alloc(owner, AW_U32, 3, &freed);
    aw_alloc(owner, AW_U32, 3, &left);
    aw_scan(user, in, freed, NULL);
    aw_scan(user, freed, out, NULL);
    aw_scan(user, in, left, NULL);
    aw_free(owner, freed);
    uint32_t seen[3] = {0};
    const aw_status used = aw_wait(user), stolen = aw_free(user, left);
    clEnqueueReadBuffer(aw_cl_queue(owner), aw_view_buffer(left, NULL), CL_TRUE, 0, sizeof seen,
                        seen, 0, NULL, NULL);
    aw_close(owner);

    expect(t, used == AW_OK);
    expect(t, stolen == AW_ERROR_ARGUMENT && aw_wait(user) == stolen);
    expect_same(t, "the owner's memory", AW_U32, seen, sums, 3);
    expect_items(t, "what came through freed memory", out, sums_of_sums, 3);
    expect_error(t, aw_scan(aw_dry_run(user), freed, out, NULL), AW_ERROR_ARGUMENT, "was freed");
    expect_error(t, aw_scan(aw_dry_run(user), in, left, NULL), AW_ERROR_ARGUMENT, "was freed");
    expect_ok(t, aw_scan(user, in, out, NULL));
    expect_ok(t, aw_wait(user));
    expect_items(t, "the sums by a closed context's program", out, sums, 3);
    expect(t, programs_built(t, user) == built);
}

/* One context is held up. Waiting for it times out and keeps its error; another carries on. */
static void times_out(trial *t)
{
    aw_context *const held = open_beside(t, 0, (aw_open_options){0});
    const uint32_t items[] = {1, 2, 3}, sums[] = {1, 3, 6};
    const aw_view mine = device_items(t, AW_U32, items, 3),
                  theirs = device_items(t, AW_U32, items, 3);
    expect_ok(t, aw_scan(aw_warm_up(held), theirs, theirs, NULL));
    expect_ok(t, aw_scan(aw_warm_up(t->aw), mine, mine, NULL));

    cl_event gate = new_gate(t);
    aw_after_event(held, gate);
    aw_scan(held, theirs, theirs, NULL);
    aw_scan(held, theirs, aw_slice(mine, 0, 2), NULL);
    const aw_status asked = aw_wait_for(held, 0), waited = aw_wait_for(held, 0.02);
    aw_scan(t->aw, mine, mine, NULL);
    const aw_status other = aw_wait_for(t->aw, PATIENCE_SECONDS);
    open_gate(gate);

    expect(t, asked == AW_ERROR_TIMEOUT && waited == AW_ERROR_TIMEOUT && other == AW_OK);
    expect_error(t, aw_wait_for(held, PATIENCE_SECONDS), AW_ERROR_SIZE, "aw_scan: out");
    expect_ok(t, aw_wait_for(held, PATIENCE_SECONDS));
    expect_items(t, "the held sums", theirs, sums, 3);
    expect_items(t, "the other sums", mine, sums, 3);
}

enum { THREADS = 8, COPIES = 1000, ROUNDS = 20 };

typedef struct worker {
    pthread_t thread;
    aw_context *aw;
    uint32_t number;
    bool is_right;
} worker;

/* Sums copies of its number, and between sums gets an error message that only it can have. */
static void *work(void *own)
{
    worker *const w = own;
    uint32_t items[COPIES];
    for (size_t i = 0; i < COPIES; i++)
        items[i] = w->number;
    const aw_view in = aw_host(AW_U32, items, COPIES);
    char words[32];
    snprintf(words, sizeof words, "out: has %u items", w->number);
    w->is_right = true;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t sum = 1;
        w->is_right &=
            aw_scan(aw_dry_run(w->aw), in, aw_discard(AW_U32, w->number), NULL) == AW_ERROR_SIZE;
        w->is_right &= aw_reduce(w->aw, in, aw_host(AW_U32, &sum, 1), NULL) == AW_OK;
        w->is_right &= aw_wait_for(w->aw, PATIENCE_SECONDS) == AW_OK;
        w->is_right &= sum == COPIES * w->number && strstr(aw_last_error(), words);
    }
    return NULL;
}

static void threads_share_contexts(trial *t)
{
    if (t->rehearses)
        skip_trial(t, "it has no kernels of its own");
    aw_context *const contexts[] = {t->aw, open_beside(t, 0, (aw_open_options){0})};
    worker workers[THREADS];
    uint32_t started = 0;
    for (; started < THREADS; started++) {
        workers[started] = (worker){.aw = contexts[started % 4 == 3], .number = started};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]))
            break;
    }
    for (uint32_t i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    expect(t, started == THREADS);
    for (uint32_t i = 0; i < started; i++)
        expect(t, workers[i].is_right);
}

typedef struct log_book {
    uint32_t counts[AW_LOG_CALL + 1];
    char latest[AW_LOG_CALL + 1][256];
} log_book;

static void write_log(void *data, aw_log_level level, const char *message)
{
    log_book *const book = data;
    book->counts[level]++;
    snprintf(book->latest[level], sizeof book->latest[level], "%s", message);
}

static void logs(trial *t)
{
    log_book *const book = host_memory(t, 1, sizeof *book);
    aw_context *const aw = open_beside(t, 0, (aw_open_options){.log = write_log, .log_data = book});
    expect(t, book->counts[AW_LOG_NOTE] == 1 && strstr(book->latest[AW_LOG_NOTE], "opened"));
    const aw_view data = device_output(t, AW_U32, 3);
    expect_ok(t, aw_scan(aw, data, data, NULL));
    expect(t, strstr(book->latest[AW_LOG_NOTE], "program"));
    expect(t, book->counts[AW_LOG_CALL] == 1 && strstr(book->latest[AW_LOG_CALL], "aw_scan"));
    expect(t, aw_scan(aw, data, aw_discard(AW_U32, 2), NULL) == AW_ERROR_SIZE);
    expect(t, aw_wait(aw) == AW_ERROR_SIZE);
    expect(t, book->counts[AW_LOG_ERROR] == 1);
    expect(t, strcmp(book->latest[AW_LOG_ERROR], aw_last_error()) == 0);
}

static cl_ulong end_of_work(trial *t, aw_context *aw)
{
    cl_event event;
    cl_ulong end = 0;
    expect_ok(t, aw_record_event(aw, &event));
    cl_int code = clWaitForEvents(1, &event);
    if (code == CL_SUCCESS)
        code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    expect_cl(t, code);
    return end;
}

/* The device's own clock, read before and after the call, bounds the call's time. */
static void times_a_call(trial *t)
{
    aw_context *const aw =
        open_beside(t, CL_QUEUE_PROFILING_ENABLE, (aw_open_options){.timed = true});
    const aw_view data = device_output(t, AW_U32, long_length(t));
    double seconds = -1, again = -1;
    expect_ok(t, aw_device_time(aw, &seconds));
    expect(t, seconds == 0);
    const cl_ulong before = end_of_work(t, aw);
    expect_ok(t, aw_sort(aw, data, data, NULL));
    expect_ok(t, aw_device_time(aw, &seconds));
    expect(t, seconds > 0 && seconds <= (double)(end_of_work(t, aw) - before) * 1e-9);
    expect_ok(t, aw_wait(aw));
    expect_ok(t, aw_device_time(aw, &again));
    expect(t, again == seconds);
    expect_error(t, aw_device_time(t->aw, &seconds), AW_ERROR_ARGUMENT, "not opened with `timed`");
}

static const conformance_case cases[] = {
    {"context/own-queue", joins_an_in_order_queue, FIRST_SETTING},
    {"context/out-of-order", joins_an_out_of_order_queue, FIRST_SETTING},
    {"context/events", hands_over_events, FIRST_SETTING},
    {"context/siblings", share_memory_and_programs, FIRST_SETTING},
    {"context/time-out", times_out, FIRST_SETTING},
    {"context/threads", threads_share_contexts, FIRST_SETTING},
    {"context/log", logs, FIRST_SETTING},
    {"context/device-time", times_a_call, FIRST_SETTING},
};
SUITE(context, cases);
