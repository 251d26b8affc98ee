/* What is known of a GPU from the name of its architecture, such as "sm_90" or "gfx90a". */
#ifndef AWI_DEVICE_ARCHITECTURES_H
#define AWI_DEVICE_ARCHITECTURES_H

#include <stddef.h>
#include <stdint.h>

typedef struct awi_architecture {
    const char *prefix;          /* Of the names that it covers. */
    const char *vendor, *design; /* Select tuning rows: "amd" and "rdna", or "". */
    uint32_t group_kib;          /* The local memory that one work-group can have; 0 if unknown. */

    /* The limits of one compute unit, as OpenCL counts them: on RDNA that is a pair of AMD's. */
    uint32_t work_items, groups;
    uint32_t unit_kib;     /* Local memory; 0 for what one work-group can have. */
    uint32_t reserved_kib; /* That the system takes of it for each work-group. */
} awi_architecture;

/* An unknown name gets cautious limits, and no vendor. */
const awi_architecture *awi_architecture_of(const char *name);

/* AMD's names are "gfx", a decimal generation, two hexadecimal digits, and perhaps features, as in
 * "gfx90a:xnack-". These give the length without the features, and the generation; or else 0. */
size_t awi_gfx_length(const char *name);
uint32_t awi_gfx_generation(const char *name);

#endif
