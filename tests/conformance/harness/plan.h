/* Which trials to run on a device, and running them. */
#ifndef CONFORMANCE_PLAN_H
#define CONFORMANCE_PLAN_H

#include "trial.h"

enum { MAX_SETTINGS = 8 };

typedef enum coverage {
    COVER_PAIRS, /* Each case meets each of its types, and if its kernels differ, each setting. */
    COVER_CASES, /* Each case runs once. */
    COVER_ALL    /* Every type on every setting. */
} coverage;

typedef struct plan_options {
    aw_open_options open; /* With any override, there is only that setting. */
    coverage coverage;
    char *const *filters; /* A trial's name must contain one of these, if there are any. */
    size_t filter_count;
    uint32_t shard, shard_count; /* Only every `shard_count`th case; 0 for all. */
    uint64_t max_length;         /* 0 for the default. */
    enum { WITHOUT_LARGE, WITH_LARGE, ONLY_LARGE } large;
    bool faulty_too; /* Also the settings that the driver is known to get wrong. */
} plan_options;

/* One way to run the device. */
typedef struct setting {
    aw_context *aw;
    aw_device_info device;
    char flags[128]; /* The options of anywarp-conform that select it. */
} setting;

typedef struct planned_trial {
    const conformance_case *what;
    const setting *setting;
    aw_type type;
    char name[96]; /* "primitive/what:type" */
} planned_trial;

typedef struct plan {
    setting settings[MAX_SETTINGS];
    size_t setting_count;
    const char *left_out; /* Which settings it lacks, or if forced skips, and why; or NULL. */
    planned_trial *trials;
    size_t trial_count;
    uint64_t max_length;
    bool rehearses; /* For each trial. */
} plan;

/* On error the cause is in aw_last_error(). Close the plan either way. */
aw_status open_plan(plan *p, const plan_options *options);
void close_plan(plan *p);

verdict run_planned(const plan *p, const planned_trial *planned, char *message,
                    size_t message_size);

/* Case number `index`, or NULL past the last. */
const conformance_case *case_at(size_t index);

#endif
