#include "measure.h"

#include "common/cli.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { BATCHES = 7, MAX_BATCH_CALLS = 200, POISON = 0xA5 };
static const double batch_seconds = 0.005;

static int turn_file = -1;

bool take_turns_through(const char *path)
{
    turn_file = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    return turn_file >= 0;
}

/* LOCK_EX to time, and LOCK_SH for other use of the device, which would disturb that. */
static void take_turn(int action)
{
    if (turn_file >= 0)
        flock(turn_file, action);
}

void hold_off_timing(void)
{
    take_turn(LOCK_SH);
}

void *must_allocate(uint64_t count, size_t size)
{
    void *const memory = calloc(count + 1, size);
    if (!memory) {
        fputs("anywarp-bench: out of host memory; try a smaller --items\n", stderr);
        exit(EXIT_USAGE);
    }
    return memory;
}

static size_t bytes_of(const aw_view *view)
{
    return aw_view_capacity(*view) * aw_type_size(aw_view_type(*view));
}

static void allocate(job *j, aw_type type, uint64_t count, aw_view *view)
{
    take_turn(LOCK_SH);
    aw_alloc(j->aw, type, count, view);
    clFinish(aw_cl_queue(j->aw));
    take_turn(LOCK_UN);
}

void *add_input(job *j, aw_type type, uint64_t count)
{
    allocate(j, type, count, &j->in[j->input_count]);
    return j->host_in[j->input_count++] = must_allocate(count, aw_type_size(type));
}

void *add_random_input(job *j, aw_type type, uint64_t count, number_spread spread)
{
    void *const items = add_input(j, type, count);
    fill_random(&j->random, type, items, count, spread);
    return items;
}

void add_output(job *j, aw_type type, uint64_t count)
{
    allocate(j, type, count, &j->out[j->output_count]);
    j->host_out[j->output_count++] = must_allocate(count, aw_type_size(type));
}

static bool move(const job *j, const aw_view *view, void *host, bool to_device)
{
    cl_command_queue queue = aw_cl_queue(j->aw);
    cl_mem buffer = aw_view_buffer(*view, NULL);
    const size_t bytes = bytes_of(view);
    if (!bytes)
        return true;
    take_turn(LOCK_SH);
    const cl_int code =
        to_device ? clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL)
                  : clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
    take_turn(LOCK_UN);
    return code == CL_SUCCESS;
}

aw_status open_job(job *j, const row *r, aw_context *aw, uint64_t n)
{
    *j = (job){.aw = aw, .n = n, .parameter = r->parameter, .random = n};
    r->prepare(j);
    aw_status status = aw_wait(aw);
    uint64_t bytes = 0;
    for (size_t i = 0; i < j->input_count; i++) {
        if (status == AW_OK && !move(j, &j->in[i], j->host_in[i], true))
            status = AW_ERROR_DRIVER;
        bytes += bytes_of(&j->in[i]);
    }
    for (size_t i = 0; i < j->output_count; i++)
        bytes += bytes_of(&j->out[i]);
    j->bytes = j->bytes ? j->bytes : bytes;
    return status;
}

void close_job(job *j, const row *r)
{
    if (r->finish)
        r->finish(j);
    take_turn(LOCK_SH);
    for (size_t i = 0; i < j->input_count; i++)
        aw_free(j->aw, j->in[i]);
    for (size_t i = 0; i < j->output_count; i++)
        aw_free(j->aw, j->out[i]);
    aw_trim_scratch(j->aw);
    (void)aw_wait(j->aw);
    take_turn(LOCK_UN);
    for (size_t i = 0; i < PEER_ARRAYS; i++) {
        free(j->host_in[i]);
        free(j->host_out[i]);
    }
}

/* Queues `calls` calls and waits. */
typedef bool (*batch_function)(void *subject, int calls);

static int by_value(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double seconds_for_one(batch_function run_batch, void *subject)
{
    const double start = seconds_now();
    return run_batch(subject, 1) ? seconds_now() - start : 0;
}

static double median_seconds(batch_function run_batch, void *subject)
{
    double seconds[BATCHES];
    const double once = seconds_for_one(run_batch, subject);
    if (once == 0)
        return 0;
    const double fitting = batch_seconds / once;
    const int calls = fitting < MAX_BATCH_CALLS ? (int)fitting + 1 : MAX_BATCH_CALLS;
    if (once > 40 * batch_seconds)
        return once;
    for (size_t i = 0; i < BATCHES; i++) {
        const double start = seconds_now();
        if (!run_batch(subject, calls))
            return 0;
        seconds[i] = (seconds_now() - start) / calls;
    }
    qsort(seconds, BATCHES, sizeof *seconds, by_value);
    return seconds[BATCHES / 2];
}

static timing troubled(const char *cause)
{
    timing none = {0};
    snprintf(none.trouble, sizeof none.trouble, "%s", cause);
    return none;
}

typedef struct subject {
    job *j;
    const row *r;
    peer_call call;
} subject;

static bool anywarp_batch(void *opaque, int calls)
{
    const subject *const s = opaque;
    bool works = true;
    for (int i = 0; i < calls && works; i++)
        works = s->r->run(s->j) == AW_OK;
    return aw_wait(s->j->aw) == AW_OK && works;
}

static void poison_outputs(const job *j)
{
    static const unsigned char poison = POISON;
    /* NVIDIA's driver never ends a fill of 2^31 patterns. */
    const size_t most = 1U << 30;
    for (size_t i = 0; i < j->output_count; i++)
        for (size_t done = 0, bytes = bytes_of(&j->out[i]); done < bytes; done += most)
            clEnqueueFillBuffer(aw_cl_queue(j->aw), aw_view_buffer(j->out[i], NULL), &poison, 1,
                                done, bytes - done < most ? bytes - done : most, 0, NULL, NULL);
}

/* Programs are built first, since that needs no turn on the device. */
static double seconds_to_build(job *j, const row *r)
{
    aw_context *const aw = j->aw;
    const double start = seconds_now();
    j->aw = aw_warm_up(aw);
    if (!r->is_foreign)
        r->run(j);
    j->aw = aw;
    return seconds_now() - start;
}

timing time_anywarp(job *j, const row *r, bool checks)
{
    subject s = {j, r};
    timing result = {.first_seconds = seconds_to_build(j, r)};
    take_turn(LOCK_EX);
    poison_outputs(j);
    clFinish(aw_cl_queue(j->aw));
    const double start = seconds_now();
    if (anywarp_batch(&s, 1)) {
        result.first_seconds += seconds_now() - start;
        result.seconds = median_seconds(anywarp_batch, &s);
        aw_statistics statistics = {.size = sizeof statistics};
        aw_get_statistics(j->aw, &statistics);
        result.scratch_bytes = statistics.call_scratch_bytes;
    }
    take_turn(LOCK_UN);
    if (result.seconds == 0)
        return troubled(aw_last_error());
    for (size_t i = 0; checks && i < j->output_count; i++)
        if (!move(j, &j->out[i], j->host_out[i], false))
            return troubled("an output could not be read");
    return checks && !r->check(j) ? troubled("the result is wrong") : result;
}

static bool peer_batch(void *opaque, int calls)
{
    subject *const s = opaque;
    for (int i = 0; i < calls; i++)
        if (s->r->host_peer)
            s->r->host_peer(s->j);
        else
            s->r->peer(&s->call);
    return s->r->host_peer || peer_wait();
}

static bool open_peer_call(subject *s)
{
    const job *const j = s->j;
    peer_call *const call = &s->call;
    *call = (peer_call){.n = j->n, .parameter = j->parameter};
    memcpy(call->numbers, j->numbers, sizeof call->numbers);
    for (size_t i = 0; i < j->input_count; i++) {
        call->in[i] = peer_allocate(bytes_of(&j->in[i]));
        if (!call->in[i] || !peer_copy(call->in[i], j->host_in[i], bytes_of(&j->in[i])))
            return false;
    }
    for (size_t i = 0; i < j->output_count; i++) {
        call->out[i] = peer_allocate(bytes_of(&j->out[i]));
        if (!call->out[i])
            return false;
    }
    s->r->peer(call);
    call->scratch = peer_allocate(call->scratch_bytes);
    return call->scratch != NULL;
}

static void close_peer_call(const peer_call *call)
{
    for (size_t i = 0; i < PEER_ARRAYS; i++) {
        peer_free(call->in[i]);
        peer_free(call->out[i]);
    }
    peer_free(call->scratch);
}

/* Returns 0 on error. */
static double seconds_on_cuda(subject *s, bool fetches)
{
    const job *const j = s->j;
    take_turn(LOCK_SH);
    const bool is_ready = open_peer_call(s) && peer_batch(s, 1);
    take_turn(LOCK_UN);
    take_turn(LOCK_EX);
    double seconds = is_ready ? median_seconds(peer_batch, s) : 0;
    take_turn(LOCK_SH);
    for (size_t i = 0; fetches && seconds > 0 && i < j->output_count; i++)
        if (!peer_copy(j->host_out[i], s->call.out[i], bytes_of(&j->out[i])))
            seconds = 0;
    close_peer_call(&s->call);
    take_turn(LOCK_UN);
    return seconds;
}

timing time_peer(job *j, const row *r, bool checks)
{
    if (r->queue_peer)
        return time_anywarp(j, &(row){.run = r->queue_peer, .check = r->check, .is_foreign = true},
                            checks);
    subject s = {j, r};
    checks &= !r->peer_differs;
    const double seconds = r->host_peer
                               ? (r->is_huge ? seconds_for_one : median_seconds)(peer_batch, &s)
                               : seconds_on_cuda(&s, checks);
    if (seconds == 0)
        return troubled(peer_error());
    return checks && !r->check(j) ? troubled("the peer's result is wrong") : (timing){seconds};
}

static aw_status run_copy(job *j)
{
    clEnqueueCopyBuffer(aw_cl_queue(j->aw), aw_view_buffer(j->out[1], NULL),
                        aw_view_buffer(j->out[0], NULL), 0, 0, j->n, 0, NULL, NULL);
    return AW_OK;
}

double measure_copy_rate(aw_context *aw, uint64_t bytes)
{
    static const row copy = {.run = run_copy, .is_foreign = true};
    job j = {.aw = aw, .n = bytes, .output_count = 2};
    aw_alloc(aw, AW_U8, bytes, &j.out[0]);
    aw_alloc(aw, AW_U8, bytes, &j.out[1]);
    const double seconds = aw_wait(aw) == AW_OK ? time_anywarp(&j, &copy, false).seconds : 0;
    close_job(&j, &copy);
    return seconds > 0 ? 2 * (double)bytes / seconds : 0;
}
