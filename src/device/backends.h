/* Which back ends a device can run, and on what terms. */
#ifndef AWI_DEVICE_BACKENDS_H
#define AWI_DEVICE_BACKENDS_H

#include "device/answers.h"

#include <anywarp/device.h>

enum { AWI_MAX_WIDTHS = 6 };

#define AWI_LAST_BACKEND AW_BACKEND_KHRONOS

/* How we know that a kernel's warps are as wide as it was compiled for. */
typedef enum awi_width_rule {
    AWI_WIDTH_IS_FIXED,  /* The device has one width, which a probe confirms. */
    AWI_WIDTH_IS_PINNED, /* Each kernel asks for it. */
    AWI_WIDTH_VARIES     /* The driver chooses for each kernel, so each is checked. */
} awi_width_rule;

typedef struct awi_terms {
    uint32_t widths[AWI_MAX_WIDTHS + 1]; /* Likeliest or best first, then 0. */
    const char *width_source;            /* Of the first. */
    awi_width_rule width_rule;
    uint32_t widest_shuffle;    /* Wider warps exchange words through local memory. */
    uint32_t instruction_set;   /* 90 for sm_90, 11 for gfx1100. */
    uint32_t max_group_size;    /* If it is above what the driver reports; or 0. */
    uint64_t probe_local_bytes; /* To try, above what the driver reports; 0 for none. */
    bool is_vendors_own;        /* So the vendor's tile shapes suit its compiler. */
    bool has_khr_shuffle, has_khr_ballot;
    bool groups_may_wait;     /* For each other. OpenCL does not promise it: an allow-list. */
    bool has_acquire_release; /* Between work-groups, which OpenCL 1.2 has no way to order. */
} awi_terms;

/* There are no `widths` if the device cannot run the back end. */
awi_terms awi_terms_of(const awi_answers *answers, aw_backend backend);

const char *awi_build_options(const awi_answers *answers, aw_backend backend);

/* Such as "sm_90" or "gfx90a"; empty if unknown. */
void awi_name_architecture(const awi_answers *answers, char *name, size_t size);

#endif
