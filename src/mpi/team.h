/* One collective call. A rank's first error sticks to it, and stops its own work. It must still
 * reach the next awi_agree(), which all ranks pass or fail together, and which precedes every
 * exchange and every use of what was exchanged. */
#ifndef AWI_MPI_TEAM_H
#define AWI_MPI_TEAM_H

#include "expr/parts.h"

#include <anywarp-mpi.h>

typedef struct awi_team {
    aw_context *aw;
    MPI_Comm comm;
    const char *name;
    size_t rank, size;
    aw_status status;
    bool has_stopped; /* The ranks have agreed to fail, or cannot talk: no exchange follows. */
    bool owes_wait;   /* Earlier work was waited for, so any new error is this call's. */
    struct awi_holding *holdings;
} awi_team;

/* Checks the communicator, and waits for earlier work, whose error becomes this call's. */
awi_team awi_team_open(aw_context *context, MPI_Comm comm, const char *name);

/* Waits, agrees, and frees what the call took. */
aw_status awi_team_close(awi_team *team);

static inline bool awi_is_well(const awi_team *team)
{
    return team->status == AW_OK;
}

void awi_team_refuse(awi_team *team, aw_status status, const char *format, ...) AWI_PRINTF(3);

/* Makes a call of the core library, unless this rank has an error. */
#define AWI_TRY(team, call) (awi_is_well(team) ? awi_adopt(team, call) : (void)0)
void awi_adopt(awi_team *team, aw_status status);

/* Makes a call of MPI, even after an error, since other ranks count on it. Returns whether it
 * succeeded; if not, that is this rank's error. */
#define AWI_MPI(team, function, ...) awi_adopt_mpi(team, function(__VA_ARGS__), #function)
bool awi_adopt_mpi(awi_team *team, int code, const char *function);

/* Returns whether no rank has an error. */
bool awi_agree(awi_team *team);

/* The same, having also refused a `number` that differs between ranks, as `what`. */
bool awi_agree_on(awi_team *team, uint64_t number, const char *what);

void awi_team_options(awi_team *team, void *own, size_t size, const void *given);

/* These refuse a view that is invalid or has its length on the device, and the second a zip too. */
uint64_t awi_team_length(awi_team *team, const char *label, const aw_view *view);
aw_type awi_team_type(awi_team *team, const char *label, const aw_view *view);

/* Zeroed host memory, and device memory, until the call closes. NULL or invalid after an error. */
void *awi_team_host(awi_team *team, uint64_t count, size_t size);
aw_view awi_team_device(awi_team *team, aw_type type, uint64_t count);

#endif
