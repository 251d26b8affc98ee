#include "mpi/team.h"

#include "expr/parts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct awi_holding {
    struct awi_holding *next;
    void *host;
    aw_view device;
} awi_holding;

static _Thread_local char message[AWI_MESSAGE_SIZE];

const char *aw_mpi_last_error(void)
{
    return message;
}

awi_team awi_team_open(aw_context *context, MPI_Comm comm, const char *name)
{
    int rank = 0, size = 1;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    return (awi_team){context, comm, name, (size_t)rank, (size_t)size};
}

void awi_team_refuse(awi_team *team, aw_status status, const char *format, ...)
{
    if (!awi_is_well(team))
        return;
    team->status = status;
    const int used = snprintf(message, sizeof message, "rank %zu: %s: ", team->rank, team->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
}

void awi_adopt(awi_team *team, aw_status status)
{
    if (status != AW_OK)
        awi_team_refuse(team, status, "%s", aw_last_error());
}

bool awi_agree(awi_team *team)
{
    if (team->has_agreed_to_fail)
        return false;
    const int own = awi_is_well(team) ? INT_MAX : (int)team->rank;
    int first_unwell = own, status = (int)team->status;
    MPI_Allreduce(&own, &first_unwell, 1, MPI_INT, MPI_MIN, team->comm);
    if (first_unwell == INT_MAX)
        return awi_is_well(team);
    MPI_Bcast(&status, 1, MPI_INT, first_unwell, team->comm);
    MPI_Bcast(message, sizeof message, MPI_CHAR, first_unwell, team->comm);
    team->status = (aw_status)status;
    team->has_agreed_to_fail = true;
    return false;
}

bool awi_agree_on(awi_team *team, uint64_t number, const char *what)
{
    if (!awi_agree(team))
        return false;
    uint64_t first = number;
    MPI_Bcast(&first, 1, MPI_UINT64_T, 0, team->comm);
    if (first != number)
        awi_team_refuse(team, AW_ERROR_ARGUMENT, "%s are not as on rank 0", what);
    return awi_agree(team);
}

aw_status awi_team_close(awi_team *team)
{
    if (team->aw)
        awi_adopt(team, aw_wait(team->aw));
    awi_agree(team);
    while (team->holdings) {
        awi_holding *const held = team->holdings;
        team->holdings = held->next;
        if (held->device.parts.count)
            aw_free(team->aw, held->device);
        free(held->host);
        free(held);
    }
    return team->status;
}

void awi_team_options(awi_team *team, void *own, size_t size, const void *given)
{
    uint64_t given_size = size;
    memset(own, 0, size);
    if (given)
        memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > size)
        awi_team_refuse(team, AW_ERROR_ARGUMENT,
                        "options: `size` is not that of any known version");
    else if (given)
        memcpy(own, given, given_size);
    memcpy(own, &(uint64_t){size}, sizeof(uint64_t));
}

bool awi_is_given(const aw_parts *parts)
{
    return parts->count || parts->status;
}

uint64_t awi_team_length(awi_team *team, const char *label, const aw_view *view)
{
    const aw_status status = aw_view_status(*view);
    if (status != AW_OK)
        awi_team_refuse(team, status, "%s: %s", label, aw_last_error());
    else if (awi_root(&view->parts)->flags & AWI_DYNAMIC)
        awi_team_refuse(team, AW_ERROR_ARGUMENT, "%s: its length cannot be on the device", label);
    return aw_view_capacity(*view);
}

aw_type awi_team_type(awi_team *team, const char *label, const aw_view *view)
{
    awi_team_length(team, label, view);
    if (!aw_view_type(*view))
        awi_team_refuse(team, AW_ERROR_TYPE, "%s: cannot be a zip", label);
    return aw_view_type(*view);
}

static awi_holding *hold(awi_team *team)
{
    awi_holding *const held = awi_is_well(team) ? calloc(1, sizeof *held) : NULL;
    if (held) {
        held->next = team->holdings;
        team->holdings = held;
    } else {
        awi_team_refuse(team, AW_ERROR_NO_MEMORY, "out of host memory");
    }
    return held;
}

void *awi_team_host(awi_team *team, uint64_t count, size_t size)
{
    awi_holding *const held = hold(team);
    if (!held)
        return NULL;
    held->host = calloc(count + 1, size ? size : 1);
    if (!held->host)
        awi_team_refuse(team, AW_ERROR_NO_MEMORY, "out of host memory");
    return held->host;
}

aw_view awi_team_device(awi_team *team, aw_type type, uint64_t count)
{
    aw_view view = {0};
    awi_holding *const held = hold(team);
    AWI_TRY(team, aw_alloc(team->aw, type, count, &view));
    if (held && awi_is_well(team))
        held->device = view;
    return view;
}
