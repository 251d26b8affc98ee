#include "device/occupancy.h"

#include "support/numbers.h"

enum { USUAL_GROUP_SIZE = 256, USUAL_CPU_GROUP_SIZE = 64, KIB = 1024 };

uint32_t awi_usual_group_size(const awi_facts *facts)
{
    const aw_device_info *const device = &facts->info;
    const uint32_t wanted =
        device->path == AW_PATH_SERIAL ? USUAL_CPU_GROUP_SIZE : USUAL_GROUP_SIZE;
    const uint32_t size = (uint32_t)awi_min(wanted, facts->max_chosen_group);
    return size - size % device->lane_width;
}

uint32_t awi_groups_per_unit(const awi_facts *facts, uint32_t group_size, uint64_t local_bytes)
{
    const aw_device_info *const device = &facts->info;
    /* A CPU's thread runs one work-group to its end. */
    if (device->device_class == AW_DEVICE_CPU)
        return 1;
    const awi_architecture *const limits = facts->hardware;
    const uint64_t room = limits->unit_kib ? (uint64_t)limits->unit_kib * KIB : device->local_bytes;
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
    for (uint32_t size = best; size <= facts->max_chosen_group; size += device->lane_width)
        if (size * awi_groups_per_unit(facts, size, local_bytes) >
            best * awi_groups_per_unit(facts, best, local_bytes))
            best = size;
    return best;
}
