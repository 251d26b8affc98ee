/* Each rank sorts its own items, sends every rank its stretch of them, and sorts what it receives.
 */
#include "mpi/splitters.h"
#include "support/numbers.h"

#include <inttypes.h>

/* MPI counts in ints. Tests build with less. */
#ifndef AWI_MESSAGE_BYTES
#define AWI_MESSAGE_BYTES (1 << 30)
#endif

/* The keys or the values to exchange. Absent values have no type. */
typedef struct cargo {
    aw_type type;
    char *sent, *received;
} cargo;

static cargo take_cargo(awi_team *team, aw_type type, uint64_t sent, uint64_t received)
{
    const size_t size = type ? aw_type_size(type) : 0;
    return (cargo){type, awi_team_host(team, type ? sent : 0, size),
                   awi_team_host(team, type ? received : 0, size)};
}

/* Gives where each rank's output starts in the result, and last its length. */
static const uint64_t *find_shares(awi_team *team, uint64_t in_length, uint64_t out_length)
{
    uint64_t *const shares = awi_team_host(team, team->size + 1, sizeof *shares), total = 0;
    if (!awi_agree(team))
        return NULL;
    AWI_MPI(team, MPI_Allgather, &out_length, 1, MPI_UINT64_T, shares + 1, 1, MPI_UINT64_T,
            team->comm);
    AWI_MPI(team, MPI_Allreduce, &in_length, &total, 1, MPI_UINT64_T, MPI_SUM, team->comm);
    for (size_t rank = 0; rank < team->size; rank++)
        shares[rank + 1] += shares[rank];
    if (shares[team->size] != total)
        awi_team_refuse(team, AW_ERROR_SIZE,
                        "out: the ranks have room for %" PRIu64 " items, but have %" PRIu64,
                        shares[team->size], total);
    return shares;
}

/* Gives where each rank's items start among those that this one receives, and last their number. */
static const uint64_t *find_arrivals(awi_team *team, const uint64_t *cuts)
{
    uint64_t *const counts = awi_team_host(team, team->size, sizeof *counts);
    uint64_t *const arrivals = awi_team_host(team, team->size + 1, sizeof *arrivals);
    if (!awi_agree(team))
        return NULL;
    for (size_t rank = 0; rank < team->size; rank++)
        counts[rank] = cuts[rank + 1] - cuts[rank];
    AWI_MPI(team, MPI_Alltoall, counts, 1, MPI_UINT64_T, arrivals + 1, 1, MPI_UINT64_T, team->comm);
    for (size_t rank = 0; rank < team->size; rank++)
        arrivals[rank + 1] += arrivals[rank];
    return awi_agree(team) ? arrivals : NULL;
}

static void exchange(awi_team *team, MPI_Comm comm, cargo items, const uint64_t *cuts,
                     const uint64_t *arrivals)
{
    const size_t size = items.type ? aw_type_size(items.type) : 0;
    for (size_t shift = 0; shift < team->size; shift++) {
        const size_t to = (team->rank + shift) % team->size;
        const size_t from = (team->rank + team->size - shift) % team->size;
        uint64_t sent = cuts[to] * size, received = arrivals[from] * size;
        while (sent < cuts[to + 1] * size || received < arrivals[from + 1] * size) {
            const uint64_t out = awi_min(cuts[to + 1] * size - sent, AWI_MESSAGE_BYTES);
            const uint64_t in = awi_min(arrivals[from + 1] * size - received, AWI_MESSAGE_BYTES);
            AWI_MPI(team, MPI_Sendrecv, items.sent + sent, (int)out, MPI_BYTE,
                    out ? (int)to : MPI_PROC_NULL, 0, items.received + received, (int)in, MPI_BYTE,
                    in ? (int)from : MPI_PROC_NULL, 0, comm, MPI_STATUS_IGNORE);
            sent += out;
            received += in;
        }
    }
}

static void check_options(awi_team *team, const aw_sort_options *options)
{
    const aw_bit_range bits = options->bits;
    if (bits.given || bits.begin || bits.end || awi_given(&options->by.parts) ||
        awi_given(&options->indices.parts))
        awi_team_refuse(team, AW_ERROR_UNSUPPORTED,
                        "options: `bits`, `by` and `indices` do not work across ranks");
    if (team->size > AW_MPI_MAX_SORT_RANKS)
        awi_team_refuse(team, AW_ERROR_LIMIT, "comm: has %zu ranks, and the limit is %d",
                        team->size, AW_MPI_MAX_SORT_RANKS);
}

static void sort_across(awi_team *team, const aw_view *in, const aw_view *out,
                        aw_sort_options options)
{
    const aw_view values_out = options.values_out;
    const bool has_values = awi_given(&values_out.parts) || awi_given(&options.values_in.parts);
    const uint64_t sent = awi_team_length(team, "in", in), received = aw_view_capacity(*out);
    const cargo keys = take_cargo(team, awi_team_type(team, "out", out), sent, received);
    const cargo values = take_cargo(
        team, has_values ? awi_team_type(team, "values_out", &values_out) : 0, sent, received);
    const awi_sorted_keys sorted = {awi_team_device(team, keys.type, sent), keys.sent, &options};
    if (has_values)
        options.values_out = aw_host(values.type, values.sent, sent);
    AWI_TRY(team, aw_sort(team->aw, *in, sorted.device, &options));
    AWI_TRY(team, aw_copy(team->aw, sorted.device, aw_host(keys.type, keys.sent, sent)));
    const uint64_t sizes = aw_type_size(keys.type) * 2 * AW_MAX_ITEM_SIZE +
                           (has_values ? aw_type_size(values.type) : 0);
    if (!awi_agree_on(team, sizes, "the keys or values"))
        return;

    const uint64_t *const shares = find_shares(team, sent, received);
    const uint64_t *const cuts = awi_find_cuts(team, &sorted, shares);
    const uint64_t *const arrivals = find_arrivals(team, cuts);
    if (!arrivals)
        return;
    MPI_Comm private_comm; /* Keeps these messages apart from the caller's. */
    const bool is_made = AWI_MPI(team, MPI_Comm_dup, team->comm, &private_comm);
    if (awi_agree(team)) {
        exchange(team, private_comm, keys, cuts, arrivals);
        exchange(team, private_comm, values, cuts, arrivals);
    }
    if (is_made)
        AWI_MPI(team, MPI_Comm_free, &private_comm);
    if (!awi_agree(team))
        return;
    if (has_values) {
        options.values_in = aw_host_const(values.type, values.received, received);
        options.values_out = values_out;
    }
    AWI_TRY(team,
            aw_sort(team->aw, aw_host_const(keys.type, keys.received, received), *out, &options));
}

aw_status aw_mpi_sort(aw_context *context, MPI_Comm comm, aw_view in, aw_view out,
                      const aw_sort_options *options)
{
    awi_team team = awi_team_open(context, comm, __func__);
    aw_sort_options own;
    awi_team_options(&team, &own, sizeof own, options);
    check_options(&team, &own);
    sort_across(&team, &in, &out, own);
    return awi_team_close(&team);
}
