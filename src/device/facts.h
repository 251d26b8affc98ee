/* What planners and kernels may know of a device, in place of its vendor.
 * Everything here is a pure function, so tests can feed it recorded answers. */
#ifndef AWI_DEVICE_FACTS_H
#define AWI_DEVICE_FACTS_H

#include "device/architectures.h"
#include "device/backends.h"
#include "support/text.h"

#include <anywarp/device.h>

/* NVIDIA's driver fails at a clEnqueueFillBuffer() that is very long, or far into a buffer. */
enum { AWI_LONGEST_FILL = 1 << 30 };

typedef struct awi_facts {
    aw_device_info info;
    awi_terms terms; /* Of the back end in use. */
    const awi_architecture *hardware;
    const awi_architecture *shapes_of; /* Whose tuning rows apply. */
    const char *build_options;         /* For every program. */
    uint64_t identity;                 /* A hash of the device and driver, for the disk cache. */
    uint32_t max_parameter_bytes;
    /* The largest work-group that the library chooses by itself; at most the device's limit. */
    uint32_t max_chosen_group;
    bool caches_binaries;      /* The driver has a cache that ours would only slow down. */
    bool compiles_at_launch;   /* A kernel gets its machine code at its first launch. */
    bool builds_in_turn;       /* Its compiler crashes if two threads use it at once. */
    bool prefers_null_buffers; /* For unused arguments: they are safe, and a launch is faster. */
} awi_facts;

/* What the user forces; zero leaves the choice to us. */
typedef struct awi_overrides {
    aw_backend backend;
    aw_path path;
    uint32_t lane_width, max_group_size;
    const char *shapes_of;
} awi_overrides;

/* Refuses overrides that the device cannot run. */
aw_status awi_derive_facts(const awi_answers *answers, awi_overrides overrides, awi_facts *facts);

/* Prints the macros through which cl/port learns the facts. */
void awi_print_facts(const awi_facts *facts, awi_text *source);

aw_device_class awi_class_of(const awi_answers *answers);

#endif
