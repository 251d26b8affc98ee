/* Runs a plan's trials in other processes, so that a driver's crash or hang fails only one. */
#ifndef CONFORM_WATCH_H
#define CONFORM_WATCH_H

#include "common/cli.h"
#include "plan.h"

/* What a worker process tells of its progress. Its pointers mean nothing to the watcher. */
typedef struct news {
    enum { PLAN_OPENED, TRIAL_BEGAN, TRIAL_ENDED } kind;
    size_t index, trial_count;
    setting setting; /* The trial's; or for PLAN_OPENED, the device's default. */
    char name[sizeof((planned_trial *)0)->name], kernel_dir[4096];
    bool is_large;
    verdict verdict;
    char message[4096]; /* The verdict's cause; or for PLAN_OPENED, what the plan left out. */
} news;

typedef struct watch {
    const cli *tool;
    plan_options options;
    unsigned trial_seconds; /* After which a trial has hung. */
    /* Hears PLAN_OPENED once, and then the beginning and the end of each trial. */
    void (*listen)(const news *heard);
} watch;

/* Quits if the plan cannot be opened. Returns false, with the cause in `trouble`, if a worker
 * failed outside any trial; later trials have then not run. Call it before any use of OpenCL. */
bool watch_trials(const watch *w, char *trouble, size_t trouble_size);

#endif
