/* Building programs and checking results take most of a draw's time, so processes work side by side
 * and take turns on the device. They share one board, from which each takes the next draw. */
#include "sweep.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A draw with few bytes, or with little time for each launch, mostly measures the host, which is
 * slower while it is busy. So when all draws are checked, one process times these again. A share of
 * any time limit is kept for that. */
enum { HOST_BOUND_BYTES = 1 << 25 };
static const double host_bound_launch_seconds = 50e-6, quiet_share = 0.3;

typedef struct board {
    atomic_uint_fast64_t next;
    atomic_bool is_heading_taken;
    heading heading;
    outcome outcomes[];
} board;

/* One pass over the board. */
typedef struct pass {
    const sweep *plan;
    testbed unopened;
    board *board;
    const char *turns;
    double deadline;
    bool only_retimes;
} pass;

static _Noreturn void fail_to(const char *action)
{
    quit(&tool, EXIT_USAGE, "--sweep: cannot %s: %s", action, strerror(errno));
}

static board *open_board(const sweep *plan)
{
    const size_t bytes = sizeof(board) + plan->draws * sizeof(outcome);
    FILE *const file = tmpfile();
    if (!file || ftruncate(fileno(file), (off_t)bytes) != 0)
        fail_to("make a temporary file");
    board *const b = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    if (b == MAP_FAILED)
        fail_to("map a temporary file");
    fclose(file);
    for (uint64_t i = 0; i < plan->draws; i++) {
        const draw d =
            sweep_draw(plan->seed, i, plan->longest, plan->primitives, plan->primitive_count);
        write_draw(&d, b->outcomes[i].text);
        b->outcomes[i].is_whole_sort =
            d.primitive == primitive_named("sort") || d.primitive == primitive_named("sort-by-two");
    }
    return b;
}

/* The draw is run from its text, so that the text repeats it. */
static void run_draw(const testbed *s, outcome *o)
{
    o->worker = getpid();
    const row r = complete_row(&(row){o->text, .draw = o->text});
    job j;
    result found = measure_row(s, &r, r.items, &j);
    close_job(&j, &r);
    if (!*found.peer_name && !*trouble_of(&found)) {
        const uint64_t copied = (found.bytes + 1) / 2;
        const double rate = measure_copy_rate(s->aw, copied);
        found.peer.seconds = rate > 0 ? 2 * (double)copied / rate : 0;
        strcpy(found.peer_name, COPY_PEER);
    }
    o->result = found;
    o->is_finished = true;
}

static bool is_host_bound(const outcome *o)
{
    const result *const r = &o->result;
    return !*trouble_of(r) &&
           (r->bytes < HOST_BOUND_BYTES ||
            r->own.seconds < (double)r->own.launches * host_bound_launch_seconds);
}

static void start_worker(const pass *p)
{
    const pid_t pid = fork();
    if (pid < 0)
        fail_to("start a process");
    if (pid > 0)
        return;
    if (p->plan->seconds)
        alarm((unsigned)fmax(ceil(p->deadline - seconds_now()), 1));
    if (!take_turns_through(p->turns))
        fail_to("open the lock file");
    board *const b = p->board;
    testbed s = p->unopened;
    s.skips_checks |= p->only_retimes;
    open_testbed(&s);
    if (!atomic_exchange(&b->is_heading_taken, true)) {
        b->heading = s.heading;
        add_copy_rate(&s);
        b->heading.copy_rate = s.heading.copy_rate;
    }
    for (uint64_t i; (i = b->next++) < p->plan->draws;)
        if (!p->only_retimes || b->outcomes[i].awaits_quiet) {
            outcome *const o = &b->outcomes[i];
            run_draw(&s, o);
            o->awaits_quiet = !p->only_retimes && p->plan->jobs > 1 && is_host_bound(o);
        }
    close_testbed(&s);
    exit(EXIT_SUCCESS);
}

/* Returns whether the process, which has ended, left a draw unfinished. */
static bool fail_draw_of(pid_t pid, const sweep *plan, board *b)
{
    for (outcome *o = b->outcomes; o < b->outcomes + plan->draws; o++)
        if (o->worker == pid && !o->is_finished) {
            strcpy(o->result.own.trouble, "its process died");
            o->is_finished = true;
            return true;
        }
    return false;
}

/* A process that dies on a draw is replaced, so that the sweep loses only that draw. */
static void run_pass(const pass *p, uint64_t jobs)
{
    p->board->next = 0;
    for (uint64_t i = 0; i < jobs && i < p->plan->draws; i++)
        start_worker(p);
    int status;
    for (pid_t pid; (pid = wait(&status)) > 0;) {
        const bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
        if (!is_late && fail_draw_of(pid, p->plan, p->board) && p->board->next < p->plan->draws)
            start_worker(p);
    }
}

int run_sweep(const sweep *plan, const testbed *unopened)
{
    board *const b = open_board(plan);
    char own_turns[] = "/tmp/anywarp-bench-XXXXXX";
    if (!plan->turns && close(mkstemp(own_turns)) != 0)
        fail_to("make a lock file");
    const bool retimes = plan->jobs > 1;
    const double deadline = seconds_now() + (double)plan->seconds;
    pass p = {plan, *unopened, b, plan->turns ? plan->turns : own_turns,
              deadline - (retimes ? quiet_share * (double)plan->seconds : 0)};
    run_pass(&p, plan->jobs);
    p.only_retimes = true;
    p.deadline = deadline;
    if (retimes && b->is_heading_taken)
        run_pass(&p, 1);
    if (!plan->turns)
        unlink(own_turns);
    if (!b->is_heading_taken)
        quit(&tool, EXIT_USAGE, "--sweep: no draw was begun");
    return print_ranking(plan, &b->heading, b->outcomes) ? EXIT_WRONG : EXIT_SUCCESS;
}
