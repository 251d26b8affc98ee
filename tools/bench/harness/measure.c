#include "measure.h"

#include "common/cli.h"
#include "peer_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 7, BATCHES_OF_LONG_CALLS = 3, MAX_BATCH_CALLS = 200 };
static const double batch_seconds = 0.003, long_call_seconds = 0.01, single_call_seconds = 0.2;

/* anywarp, or its peer. */
typedef struct side {
    job *j;
    aw_status (*on_queue)(job *j); /* It has one of these three. */
    void (*on_host)(job *j);
    peer_function on_cuda;
    peer_call call;
    timing time;
} side;

static bool fail(side *s, const char *cause)
{
    s->time = (timing){0};
    snprintf(s->time.trouble, sizeof s->time.trouble, "%s", cause);
    return false;
}

/* Queues `calls` calls and waits. */
static bool run_batch(side *s, int calls)
{
    bool works = true;
    for (int i = 0; i < calls && works; i++)
        if (s->on_queue)
            works = s->on_queue(s->j) == AW_OK;
        else if (s->on_cuda)
            s->on_cuda(&s->call);
        else
            s->on_host(s->j);
    if (s->on_queue)
        return (aw_wait(s->j->aw) == AW_OK && works) || fail(s, aw_last_error());
    return !s->on_cuda || peer_wait() || fail(s, peer_error());
}

/* Of one call, in a batch of `calls`. 0 on error. */
static double seconds_each(side *s, int calls)
{
    const double start = seconds_now();
    return run_batch(s, calls) ? (seconds_now() - start) / calls : 0;
}

static int by_value(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* A device takes a while to switch between the two sides' contexts, and each side's data pushes the
 * other's out of the caches. So every batch of short calls follows a call that is not timed.
 * Other work on the host or device only ever adds time, so the figure is the lower quartile. */
static void time_in_turn(side *sides, size_t count)
{
    double once[2], seconds[2][BATCHES], slowest = 0;
    for (size_t i = 0; i < count; i++) {
        once[i] = seconds_each(&sides[i], 1);
        if (once[i] > 0 && once[i] < long_call_seconds)
            once[i] = seconds_each(&sides[i], 1);
        if (once[i] == 0)
            return;
        sides[i].time.seconds = once[i];
        slowest = once[i] > slowest ? once[i] : slowest;
    }
    const size_t batches = slowest < long_call_seconds ? BATCHES : BATCHES_OF_LONG_CALLS;
    for (size_t batch = 0; batch < batches; batch++)
        for (size_t i = 0; i < count; i++) {
            const double fitting = batch_seconds / once[i];
            const int calls = fitting < MAX_BATCH_CALLS ? (int)fitting + 1 : MAX_BATCH_CALLS;
            if (once[i] < long_call_seconds && !run_batch(&sides[i], 1))
                return;
            seconds[i][batch] =
                once[i] > single_call_seconds ? once[i] : seconds_each(&sides[i], calls);
            if (seconds[i][batch] == 0)
                return;
        }
    for (size_t i = 0; i < count; i++) {
        qsort(seconds[i], batches, sizeof(double), by_value);
        sides[i].time.seconds = seconds[i][batches / 4];
    }
}

static aw_statistics statistics_of(const job *j)
{
    aw_statistics statistics = {.size = sizeof statistics};
    aw_get_statistics(j->aw, &statistics);
    return statistics;
}

/* Programs are built first, since that needs no turn on the device. */
static bool make_first_call(side *own, const row *r)
{
    job *const j = own->j;
    aw_context *const aw = j->aw;
    const double start = seconds_now();
    j->aw = aw_warm_up(aw);
    if (!r->is_foreign)
        r->run(j);
    j->aw = aw;
    const double building = seconds_now() - start;
    const uint64_t launches = statistics_of(j).launches;
    take_turn(LOCK_SH);
    const double running = seconds_each(own, 1);
    take_turn(LOCK_UN);
    const aw_statistics after = statistics_of(j);
    own->time.first_seconds = building + running;
    own->time.scratch_bytes = after.call_scratch_bytes;
    own->time.launches = after.launches - launches;
    return running > 0;
}

static bool make_peers_first_call(side *peer)
{
    take_turn(LOCK_SH);
    const bool is_open = !peer->on_cuda || open_peer_call(&peer->call, peer->j, peer->on_cuda) ||
                         fail(peer, peer_error());
    const bool works = is_open && run_batch(peer, 1);
    take_turn(LOCK_UN);
    return works;
}

/* Calls once more, on poisoned outputs, and leaves those in `host_out`. */
static bool fetch_fresh_outputs(side *s)
{
    take_turn(LOCK_SH);
    if (s->on_queue)
        poison_outputs(s->j);
    else
        poison_peer_outputs(&s->call, s->j);
    const bool works = run_batch(s, 1) &&
                       ((s->on_queue ? fetch_outputs(s->j) : fetch_peer_outputs(&s->call, s->j)) ||
                        fail(s, "an output could not be read"));
    take_turn(LOCK_UN);
    return works;
}

static uint64_t hash_of_outputs(const job *j)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < j->output_count; i++) {
        /* must_allocate() leaves room to round up to whole words. */
        const uint64_t *const words = j->host_out[i];
        for (size_t k = 0, count = (bytes_of(&j->out[i]) + 7) / 8; k < count; k++)
            hash += scramble(words[k] + k * 0x2545f4914f6cdd1d + i);
    }
    return hash;
}

static void check_sides(side *own, side *peer, const row *r)
{
    job *const j = own->j;
    if (!fetch_fresh_outputs(own) || !(r->check(j) || fail(own, "the result is wrong")))
        return;
    if (!peer || r->peer_differs)
        return;
    /* Outputs that are the same as ours are right too, and a hash is quicker than most checks. */
    const uint64_t own_hash = hash_of_outputs(j);
    if (!fetch_fresh_outputs(peer) || (peer->on_cuda && hash_of_outputs(j) == own_hash))
        return;
    j->has_peers_outputs = true;
    if (!r->check(j))
        fail(peer, "the peer's result is wrong");
    j->has_peers_outputs = false;
}

/* A peer on the host needs no turn on the device. */
static timing time_host_peer(job *j, const row *r, bool checks)
{
    side peer = {j, .on_host = r->host_peer};
    time_in_turn(&peer, 1);
    if (checks && !r->peer_differs && !r->check(j))
        fail(&peer, "the peer's result is wrong");
    return peer.time;
}

timing time_row(job *j, const row *r, bool checks, timing *peer)
{
    side sides[] = {{j, r->run}, {j, r->queue_peer, .on_cuda = r->peer}};
    if (!make_first_call(&sides[0], r))
        return sides[0].time;
    const bool has_peer = peer && !r->host_peer && make_peers_first_call(&sides[1]);
    take_turn(LOCK_EX);
    time_in_turn(sides, has_peer ? 2 : 1);
    take_turn(LOCK_UN);
    if (checks && sides[0].time.seconds > 0)
        check_sides(&sides[0], sides[1].time.seconds > 0 ? &sides[1] : NULL, r);
    if (peer && r->peer) {
        take_turn(LOCK_SH);
        close_peer_call(&sides[1].call, j);
        take_turn(LOCK_UN);
    }
    if (peer && sides[0].time.seconds > 0)
        *peer = r->host_peer ? time_host_peer(j, r, checks) : sides[1].time;
    return sides[0].time;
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
    job j = {.aw = aw, .n = bytes};
    add_output(&j, AW_U8, bytes);
    add_output(&j, AW_U8, bytes);
    take_turn(LOCK_SH);
    poison_outputs(&j);
    const double seconds = aw_wait(aw) == AW_OK ? time_row(&j, &copy, false, NULL).seconds : 0;
    close_job(&j, &copy);
    return seconds > 0 ? 2 * (double)bytes / seconds : 0;
}
