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

/* Every rank comes to the same verdict without a message. */
static void check_communicator(awi_team *team)
{
    int has_started = 0, has_ended = 0, is_inter = 0, rank = 0, size = 1;
    if (AWI_MPI(team, MPI_Initialized, &has_started) && AWI_MPI(team, MPI_Finalized, &has_ended) &&
        (!has_started || has_ended))
        awi_team_refuse(team, AW_ERROR_ARGUMENT, "comm: MPI is not initialised, or is finalised");
    if (team->comm == MPI_COMM_NULL)
        awi_team_refuse(team, AW_ERROR_ARGUMENT, "comm: is MPI_COMM_NULL");
    if (!awi_is_well(team) || !AWI_MPI(team, MPI_Comm_rank, team->comm, &rank) ||
        !AWI_MPI(team, MPI_Comm_size, team->comm, &size))
        return;
    team->rank = (size_t)rank;
    team->size = (size_t)size;
    if (AWI_MPI(team, MPI_Comm_test_inter, team->comm, &is_inter) && is_inter)
        awi_team_refuse(team, AW_ERROR_ARGUMENT,
                        "comm: is an inter-communicator; MPI_Intercomm_merge() joins its groups");
}

/* A forked child must not use its parent's rank. Any call of the core library detects a fork. */
static void check_process(awi_team *team)
{
    aw_device_info device = {.size = sizeof device};
    uint32_t count;
    const aw_status status = team->aw ? aw_describe(team->aw, &device) : aw_device_count(&count);
    if (status == AW_ERROR_UNSUPPORTED)
        awi_adopt(team, status);
}

awi_team awi_team_open(aw_context *context, MPI_Comm comm, const char *name)
{
    awi_team team = {context, comm, name, .size = 1};
    check_process(&team);
    if (awi_is_well(&team))
        check_communicator(&team);
    team.has_stopped = !awi_is_well(&team);
    if (context)
        AWI_TRY(&team, aw_wait(context));
    team.owes_wait = context && awi_is_well(&team);
    return team;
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

bool awi_adopt_mpi(awi_team *team, int code, const char *function)
{
    if (code == MPI_SUCCESS)
        return true;
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    if (MPI_Error_string(code, text, &length) != MPI_SUCCESS)
        length = 0;
    awi_team_refuse(team, AW_ERROR_DRIVER, "%s failed with MPI error %d: %.*s", function, code,
                    length, text);
    return false;
}

static void share_error(awi_team *team, int culprit)
{
    struct {
        aw_status status;
        char message[AWI_MESSAGE_SIZE];
    } error = {team->status};
    memcpy(error.message, message, sizeof message);
    if (AWI_MPI(team, MPI_Bcast, &error, sizeof error, MPI_BYTE, culprit, team->comm)) {
        team->status = error.status;
        memcpy(message, error.message, sizeof message);
    }
}

bool awi_agree(awi_team *team)
{
    if (team->has_stopped)
        return false;
    const int own = awi_is_well(team) ? INT_MAX : (int)team->rank;
    int first_unwell = own;
    if (AWI_MPI(team, MPI_Allreduce, &own, &first_unwell, 1, MPI_INT, MPI_MIN, team->comm) &&
        first_unwell != INT_MAX)
        share_error(team, first_unwell);
    team->has_stopped = !awi_is_well(team);
    return awi_is_well(team);
}

bool awi_agree_on(awi_team *team, uint64_t number, const char *what)
{
    if (!awi_agree(team))
        return false;
    uint64_t first = number;
    AWI_MPI(team, MPI_Bcast, &first, 1, MPI_UINT64_T, 0, team->comm);
    if (first != number)
        awi_team_refuse(team, AW_ERROR_ARGUMENT, "%s are not as on rank 0", what);
    return awi_agree(team);
}

aw_status awi_team_close(awi_team *team)
{
    if (team->owes_wait)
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
