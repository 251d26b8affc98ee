#include "failing_mpi.h"

#include <mpi.h>

static int calls_to_let_pass = -1;
static bool on_every_rank, failed;

void plan_failure(int passed, bool is_on_every_rank)
{
    calls_to_let_pass = passed;
    on_every_rank = is_on_every_rank;
    failed = false;
}

bool has_failed(void)
{
    return failed;
}

static int verdict(int code, bool may_fail)
{
    if (!may_fail || calls_to_let_pass < 0 || calls_to_let_pass--)
        return code;
    failed = true;
    return MPI_ERR_OTHER;
}

#define LIST(...) __VA_ARGS__
#define FALLIBLE(name, may_fail, parameters, arguments)    \
    int name(LIST parameters)                              \
    {                                                      \
        return verdict(P##name(LIST arguments), may_fail); \
    }

#define FALLIBLE_EXCHANGE(name)                                                         \
    FALLIBLE(name, true,                                                                \
             (const void *sent, int count, MPI_Datatype type, void *received, int room, \
              MPI_Datatype room_type, MPI_Comm comm),                                   \
             (sent, count, type, received, room, room_type, comm))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): MPIs name them differently. */

FALLIBLE_EXCHANGE(MPI_Allgather)
FALLIBLE_EXCHANGE(MPI_Alltoall)
FALLIBLE(MPI_Allreduce, on_every_rank || op != MPI_MIN,
         (const void *sent, void *received, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
         (sent, received, count, type, op, comm))
FALLIBLE(MPI_Scan, true,
         (const void *sent, void *received, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
         (sent, received, count, type, op, comm))
FALLIBLE(MPI_Bcast, true, (void *items, int count, MPI_Datatype type, int root, MPI_Comm comm),
         (items, count, type, root, comm))
FALLIBLE(MPI_Comm_dup, true, (MPI_Comm comm, MPI_Comm *made), (comm, made))
FALLIBLE(MPI_Comm_split_type, true,
         (MPI_Comm comm, int kind, int key, MPI_Info info, MPI_Comm *made),
         (comm, kind, key, info, made))

/* Ranks send different numbers of messages, so their plans would fall out of step. */
FALLIBLE(MPI_Sendrecv, !on_every_rank,
         (const void *sent, int count, MPI_Datatype type, int to, int tag, void *received, int room,
          MPI_Datatype room_type, int from, int from_tag, MPI_Comm comm, MPI_Status *status),
         (sent, count, type, to, tag, received, room, room_type, from, from_tag, comm, status))

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
