#include "device/occupancy.h"

#include "support/numbers.h"

#include <string.h>

enum { USUAL_GROUP_SIZE = 256, USUAL_CPU_GROUP_SIZE = 64, KIB = 1024 };

/* The limits of one compute unit, as OpenCL counts them: on RDNA that is a pair of AMD's. */
typedef struct unit {
    const char *architecture; /* A prefix. The first row that matches applies. */
    uint32_t work_items, groups;
    uint32_t local_kib;    /* 0 for what one work-group can use. */
    uint32_t reserved_kib; /* That the system takes for each work-group. */
} unit;

static const unit units[] = {
    {"sm_70", 2048, 32, 96, 0},   {"sm_75", 1024, 16, 64, 0},  {"sm_80", 2048, 32, 164, 1},
    {"sm_89", 1536, 24, 100, 1},  {"sm_8", 1536, 16, 100, 1},  {"sm_90", 2048, 32, 228, 1},
    {"sm_100", 2048, 32, 228, 1}, {"sm_12", 1536, 24, 100, 1}, {"sm_", 2048, 16, 0, 0},
    {"gfx90a", 2048, 16, 64, 0},  {"gfx94", 2048, 16, 64, 0},  {"gfx9", 2560, 16, 64, 0},
    {"gfx1", 2048, 32, 128, 0},   {"", 1024, 16, 0, 0},
};

static const unit *unit_of(const aw_device_info *device)
{
    const unit *row = units;
    while (strncmp(device->architecture, row->architecture, strlen(row->architecture)) != 0)
        row++;
    return row;
}

uint32_t awi_usual_group_size(const awi_facts *facts)
{
    const aw_device_info *const device = &facts->info;
    const uint32_t wanted =
        device->path == AW_PATH_SERIAL ? USUAL_CPU_GROUP_SIZE : USUAL_GROUP_SIZE;
    const uint32_t size = (uint32_t)awi_min(wanted, device->max_group_size);
    return size - size % device->lane_width;
}

uint32_t awi_groups_per_unit(const awi_facts *facts, uint32_t group_size, uint64_t local_bytes)
{
    const aw_device_info *const device = &facts->info;
    /* A CPU's thread runs one work-group to its end. */
    if (device->device_class == AW_DEVICE_CPU)
        return 1;
    const unit *const limits = unit_of(device);
    const uint64_t room =
        limits->local_kib ? (uint64_t)limits->local_kib * KIB : device->local_bytes;
    const uint64_t by_memory =
        room / awi_max(1, local_bytes + (uint64_t)limits->reserved_kib * KIB);
    const uint64_t by_size = limits->work_items / awi_round_up(group_size, device->lane_width);
    return (uint32_t)awi_max(1, awi_min(limits->groups, awi_min(by_memory, by_size)));
}

uint32_t awi_fullest_group_size(const awi_facts *facts, uint64_t local_bytes)
{
    const aw_device_info *const device = &facts->info;
    uint32_t best = awi_usual_group_size(facts);
    if (device->device_class == AW_DEVICE_CPU)
        return best;
    for (uint32_t size = best; size <= device->max_group_size; size += device->lane_width)
        if (size * awi_groups_per_unit(facts, size, local_bytes) >
            best * awi_groups_per_unit(facts, best, local_bytes))
            best = size;
    return best;
}
