#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A mistyped name must not pass for a case that ran. */
static void require_matches(const watch *w, const plan *p)
{
    for (size_t f = 0; f < w->options.filter_count; f++) {
        size_t i = 0;
        while (i < p->trial_count && !strstr(p->trials[i].name, w->options.filters[f]))
            i++;
        if (i == p->trial_count)
            quit(w->tool, EXIT_USAGE, "no trial's name contains \"%s\"; see --list and --large",
                 w->options.filters[f]);
    }
}

/* Each step has its own allowance of time, after which the alarm ends the worker. */
static void tell(const watch *w, FILE *watcher, const news *told)
{
    alarm(0);
    if (fwrite(told, sizeof *told, 1, watcher) != 1 || fflush(watcher) != 0)
        exit(EXIT_WRONG);
    alarm(w->trial_seconds);
}

/* Runs the trials from `first` on, or until one has lost the device. */
_Noreturn static void work(const watch *w, size_t first, FILE *watcher)
{
    static plan p;
    static news told;
    alarm(w->trial_seconds);
    if (open_plan(&p, &w->options) != AW_OK)
        quit(w->tool, EXIT_USAGE, "%s", aw_last_error());
    if (!w->options.shard_count)
        require_matches(w, &p);
    told = (news){PLAN_OPENED, .trial_count = p.trial_count, .setting = p.settings[0]};
    const char *const kernel_dir = aw_kernel_dir(p.settings[0].aw);
    snprintf(told.kernel_dir, sizeof told.kernel_dir, "%s", kernel_dir ? kernel_dir : "");
    snprintf(told.message, sizeof told.message, "%s", p.left_out ? p.left_out : "");
    if (first == 0)
        tell(w, watcher, &told);

    for (told.index = first; told.index < p.trial_count; told.index++) {
        const planned_trial *const planned = &p.trials[told.index];
        told.kind = TRIAL_BEGAN;
        told.setting = *planned->setting;
        told.is_large = planned->what->reach == LARGE;
        memcpy(told.name, planned->name, sizeof told.name);
        tell(w, watcher, &told);
        told.verdict = run_planned(&p, planned, told.message, sizeof told.message);
        told.kind = TRIAL_ENDED;
        tell(w, watcher, &told);
        if (told.verdict == FAILED && aw_wait(planned->setting->aw) != AW_OK)
            _exit(EXIT_SUCCESS);
    }
    close_plan(&p);
    exit(EXIT_SUCCESS);
}

/* Passes on a new worker's news, of which the last stays in `*latest`. Returns how it ended. */
static int follow_worker(const watch *w, size_t first, news *latest)
{
    int ends[2];
    fflush(stdout);
    const pid_t pid = pipe(ends) == 0 ? fork() : -1;
    if (pid < 0)
        quit(w->tool, EXIT_USAGE, "cannot start a process: %s", strerror(errno));
    const bool is_worker = pid == 0;
    close(ends[!is_worker]);
    /* A driver's linker must not hold the pipe open. */
    fcntl(ends[is_worker], F_SETFD, FD_CLOEXEC);
    FILE *const channel = fdopen(ends[is_worker], is_worker ? "w" : "r");
    if (!channel)
        quit(w->tool, EXIT_USAGE, "cannot open a pipe: %s", strerror(errno));
    if (is_worker)
        work(w, first, channel);

    for (news heard; fread(&heard, sizeof heard, 1, channel) == 1; w->listen(latest))
        *latest = heard;
    fclose(channel);
    int ending = 0;
    waitpid(pid, &ending, 0);
    return ending;
}

static void describe_ending(const watch *w, int ending, char *text, size_t size)
{
    if (!WIFSIGNALED(ending))
        snprintf(text, size, "the process exited with status %d", WEXITSTATUS(ending));
    else if (WTERMSIG(ending) == SIGALRM)
        snprintf(text, size, "the process hung: no end after %u s", w->trial_seconds);
    else
        snprintf(text, size, "the process crashed: %s", strsignal(WTERMSIG(ending)));
}

bool watch_trials(const watch *w, char *trouble, size_t trouble_size)
{
    static news latest;
    size_t next = 0;
    do {
        latest.kind = PLAN_OPENED;
        const int ending = follow_worker(w, next, &latest);
        if (latest.kind == TRIAL_BEGAN) {
            latest.kind = TRIAL_ENDED;
            latest.verdict = FAILED;
            describe_ending(w, ending, latest.message, sizeof latest.message);
            w->listen(&latest);
        } else if (ending != 0) {
            describe_ending(w, ending, trouble, trouble_size);
            if (next > 0 || latest.kind == TRIAL_ENDED)
                return false;
            if (WIFEXITED(ending) && WEXITSTATUS(ending) == EXIT_USAGE)
                exit(EXIT_USAGE); /* The worker has said why. */
            quit(w->tool, EXIT_USAGE, "as the device was opened, %s", trouble);
        }
        next = latest.index + 1;
    } while (next < latest.trial_count);
    return true;
}
