/* How much work a compute unit holds at once, registers aside. These are pure functions. */
#ifndef AWI_DEVICE_OCCUPANCY_H
#define AWI_DEVICE_OCCUPANCY_H

#include "device/facts.h"

/* A size, in whole warps, for a kernel of which nothing is known. */
uint32_t awi_usual_group_size(const awi_facts *facts);

/* The work-groups that one compute unit holds; at least one. */
uint32_t awi_groups_per_unit(const awi_facts *facts, uint32_t group_size, uint64_t local_bytes);

/* The least size, from the usual one up, that keeps the most work-items resident. */
uint32_t awi_fullest_group_size(const awi_facts *facts, uint64_t local_bytes);

#endif
