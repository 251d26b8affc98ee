#include "plan.h"

#include "driver_faults.h"
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MAX_LENGTH = 2000003 };

#define DECLARE(name) extern const conformance_suite name##_suite;
#define ADDRESS(name) &name##_suite,
CONFORMANCE_SUITES(DECLARE)
static const conformance_suite *const suites[] = {CONFORMANCE_SUITES(ADDRESS)};

const conformance_case *case_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(suites); index -= suites[i++]->count)
        if (index < suites[i]->count)
            return &suites[i]->cases[index];
    return NULL;
}

static aw_status add_setting(plan *p, const aw_open_options *options)
{
    setting *const added = &p->settings[p->setting_count];
    const aw_status status = aw_open(&added->aw, options);
    if (status != AW_OK)
        return status;
    aw_device_info *const device = &added->device;
    device->size = sizeof *device;
    aw_describe(added->aw, device);
    snprintf(added->flags, sizeof added->flags, "--backend %s --path %s --width %u",
             aw_backend_name(device->backend), aw_path_name(device->path), device->lane_width);
    size_t used = strlen(added->flags);
    if (options->max_group_size)
        used += (size_t)snprintf(added->flags + used, sizeof added->flags - used,
                                 " --max-group-size %u", options->max_group_size);
    if (options->shapes_of)
        snprintf(added->flags + used, sizeof added->flags - used, " --shapes-of %s",
                 options->shapes_of);
    for (size_t i = 0; i < p->setting_count; i++)
        if (strcmp(p->settings[i].flags, added->flags) == 0) {
            aw_close(added->aw);
            return AW_OK;
        }
    p->setting_count++;
    return AW_OK;
}

static bool has_override(const aw_open_options *options)
{
    return options->backend || options->path || options->lane_width || options->max_group_size ||
           options->shapes_of || getenv("ANYWARP_SHAPES_OF") || getenv("ANYWARP_BACKEND") ||
           getenv("ANYWARP_PATH") || getenv("ANYWARP_WIDTH");
}

static aw_status add_settings(plan *p, const plan_options *options)
{
    aw_status status = add_setting(p, &options->open);
    if (status != AW_OK)
        return status;
    const aw_device_info *const own = &p->settings[0].device;
    p->left_out = options->faulty_too ? NULL : lane_fault_of(own);
    if (p->left_out || has_override(&options->open))
        return AW_OK;
    const bool is_cpu = own->device_class == AW_DEVICE_CPU;
    /* A CPU's threads all make progress, so its work-groups may wait for each other. */
    const aw_path waiting =
        is_cpu || own->path == AW_PATH_SINGLE_PASS ? AW_PATH_SINGLE_PASS : AW_PATH_MULTI_PASS;
    const bool all = options->coverage == COVER_ALL;
    const struct {
        bool wanted;
        aw_backend backend;
        aw_path path;
        uint32_t width;
    } others[] = {
        {own->backend != AW_BACKEND_PLAIN, own->backend, AW_PATH_MULTI_PASS, own->lane_width},
        {true, AW_BACKEND_PLAIN, AW_PATH_MULTI_PASS, 32},
        {true, AW_BACKEND_PLAIN, waiting, 64},
        {all, AW_BACKEND_PLAIN, AW_PATH_MULTI_PASS, 64},
        {all, AW_BACKEND_PLAIN, waiting, 32},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        aw_open_options forced = options->open;
        forced.backend = others[i].backend;
        forced.path = others[i].path;
        forced.lane_width = others[i].width;
        status = others[i].wanted ? add_setting(p, &forced) : AW_OK;
        if (status != AW_OK && status != AW_ERROR_UNSUPPORTED)
            return status;
    }
    return AW_OK;
}

static bool passes_filters(const plan_options *options, const char *name)
{
    for (size_t i = 0; i < options->filter_count; i++)
        if (strstr(name, options->filters[i]))
            return true;
    return !options->filter_count;
}

/* Counts the trial, and records it too if there is a list. */
static void add_trial(plan *p, const plan_options *options, planned_trial planned)
{
    snprintf(planned.name, sizeof planned.name, "%s%s%s", planned.what->name,
             planned.type ? ":" : "", planned.type ? type_name(planned.type) : "");
    if (!passes_filters(options, planned.name))
        return;
    if (p->trials)
        p->trials[p->trial_count] = planned;
    p->trial_count++;
}

static size_t type_count(const conformance_case *what)
{
    size_t count = 1;
    while (what->types && what->types[count])
        count++;
    return count;
}

/* `turn` differs from case to case, so that over all cases each type meets each setting. */
static void add_case(plan *p, const plan_options *options, const conformance_case *what,
                     size_t turn)
{
    const size_t types = type_count(what);
    /* A CPU takes three times as long to compile lanes, so it keeps them for the kernels' own
     * cases. */
    const bool saves_lanes =
        options->coverage == COVER_PAIRS && p->settings[0].device.path == AW_PATH_SERIAL;
    const size_t settings =
        what->reach >= (saves_lanes ? ANY_SETTING : FIRST_SETTING) ? 1 : p->setting_count;
    size_t count = what->reach == EVERY_SETTING && settings > types ? settings : types;
    if (options->coverage != COVER_PAIRS)
        count = options->coverage == COVER_ALL ? types * settings : 1;
    for (size_t i = 0; i < count; i++) {
        const size_t way = options->coverage == COVER_ALL ? i / types : (i + turn) % settings;
        add_trial(
            p, options,
            (planned_trial){what, &p->settings[way], what->types ? what->types[i % types] : 0});
    }
}

static void add_cases(plan *p, const plan_options *options)
{
    p->trial_count = 0;
    for (size_t i = 0; case_at(i); i++)
        if (options->large != (case_at(i)->reach == LARGE ? WITHOUT_LARGE : ONLY_LARGE) &&
            (!options->shard_count || i % options->shard_count == options->shard))
            add_case(p, options, case_at(i), strlen(case_at(i)->name));
}

aw_status open_plan(plan *p, const plan_options *options)
{
    *p = (plan){.max_length = options->max_length ? options->max_length : DEFAULT_MAX_LENGTH};
    const aw_status status = add_settings(p, options);
    if (status != AW_OK)
        return status;
    add_cases(p, options);
    p->trials = calloc(p->trial_count + 1, sizeof *p->trials);
    if (!p->trials)
        return AW_ERROR_NO_MEMORY;
    add_cases(p, options);
    return AW_OK;
}

void close_plan(plan *p)
{
    for (size_t i = 0; i < p->setting_count; i++)
        aw_close(p->settings[i].aw);
    free(p->trials);
}

verdict run_planned(const plan *p, const planned_trial *planned, char *message, size_t message_size)
{
    const aw_device_info *const device = &planned->setting->device;
    if (p->left_out && device->backend == AW_BACKEND_PLAIN && device->lane_width > 1) {
        snprintf(message, message_size, "the driver is known to get emulated lanes wrong");
        return SKIPPED;
    }
    trial t = {.aw = planned->setting->aw,
               .device = *device,
               .type = planned->type,
               .max_length = p->max_length,
               .rehearses = p->rehearses};
    for (const char *at = planned->name; *at; at++)
        t.random = random_bits(&t.random) + (unsigned char)*at;
    return run_trial(&t, planned->what->run, message, message_size);
}
