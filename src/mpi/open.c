#include "mpi/team.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_index(const char *selector)
{
    selector = selector && selector[strspn(selector, " \t")] ? selector : getenv("ANYWARP_DEVICE");
    return selector && strpbrk(selector, "0123456789") &&
           !selector[strspn(selector, "0123456789 \t\r\n")];
}

static bool is_like(uint32_t index, const aw_device_info *model)
{
    aw_device_info device = {.size = sizeof device};
    return aw_device_query(index, &device) == AW_OK && strcmp(device.name, model->name) == 0 &&
           strcmp(device.platform, model->platform) == 0;
}

/* Deals the devices like the one that `selector` chooses to a machine's ranks, round robin. */
static uint32_t device_for(awi_team *team, const char *selector, uint32_t local_rank)
{
    uint32_t best = 0, count = 0, alike = 0;
    aw_device_info model = {.size = sizeof model};
    AWI_TRY(team, aw_device_choose(selector, &best, NULL));
    AWI_TRY(team, aw_device_query(best, &model));
    AWI_TRY(team, aw_device_count(&count));
    for (uint32_t index = 0; index < count; index++)
        alike += is_like(index, &model);
    for (uint32_t index = 0, passed = 0; alike && index < count; index++)
        if (is_like(index, &model) && passed++ == local_rank % alike)
            return index;
    return best;
}

static uint32_t rank_on_machine(awi_team *team)
{
    MPI_Comm machine;
    int rank = 0;
    if (awi_agree(team) && AWI_MPI(team, MPI_Comm_split_type, team->comm, MPI_COMM_TYPE_SHARED, 0,
                                   MPI_INFO_NULL, &machine)) {
        AWI_MPI(team, MPI_Comm_rank, machine, &rank);
        AWI_MPI(team, MPI_Comm_free, &machine);
    }
    return (uint32_t)rank;
}

aw_status aw_mpi_open(aw_context **context, MPI_Comm comm, const aw_open_options *options)
{
    awi_team team = awi_team_open(NULL, comm, __func__);
    const uint32_t local_rank = rank_on_machine(&team);
    aw_open_options own;
    char index[16];
    awi_team_options(&team, &own, sizeof own, options);
    if (!context)
        awi_team_refuse(&team, AW_ERROR_ARGUMENT, "context: is NULL");
    if (awi_is_well(&team) && !own.queue && !is_index(own.device)) {
        snprintf(index, sizeof index, "%u", device_for(&team, own.device, local_rank));
        own.device = index;
    }
    aw_context *opened = NULL;
    AWI_TRY(&team, aw_open(&opened, &own));
    const aw_status status = awi_team_close(&team);
    if (status != AW_OK)
        aw_close(opened);
    if (context)
        *context = status == AW_OK ? opened : NULL;
    return status;
}
