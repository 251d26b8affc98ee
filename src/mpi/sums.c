/* Reduce, scan and histogram: each rank sums its own items, and the ranks share those sums. */
#include "mpi/team.h"

#include "expr/parts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The sums of the ranks that have items, in order; `earlier` of them are from before this rank. */
typedef struct shared_sums {
    aw_view all;
    uint64_t earlier;
} shared_sums;

/* The type of a rank's sum. A short float is rounded only once, at the output. */
static aw_type accumulator_for(awi_team *team, const aw_view *out)
{
    const aw_type type = awi_team_type(team, "out", out);
    return type == AW_F16 || type == AW_BF16 ? AW_F32 : type;
}

static bool share_sums(awi_team *team, const aw_view *in, aw_type type, aw_reduce_options options,
                       shared_sums *shared)
{
    const size_t size = aw_type_size(type);
    const uint64_t length = awi_team_length(team, "in", in);
    char *const own = awi_team_host(team, 1, size), *const sums =
                                                        awi_team_host(team, team->size, size);
    uint64_t *const lengths = awi_team_host(team, team->size, sizeof *lengths), count = 0;
    options.init = (aw_view){0};
    if (length)
        AWI_TRY(team, aw_reduce(team->aw, *in, aw_host(type, own, 1), &options));
    if (!awi_agree_on(team, size, "out: its items"))
        return false;
    AWI_MPI(team, MPI_Allgather, &length, 1, MPI_UINT64_T, lengths, 1, MPI_UINT64_T, team->comm);
    AWI_MPI(team, MPI_Allgather, own, (int)size, MPI_BYTE, sums, (int)size, MPI_BYTE, team->comm);
    if (!awi_agree(team))
        return false;
    for (size_t rank = 0; rank < team->size; rank++) {
        if (rank == team->rank)
            shared->earlier = count;
        if (lengths[rank])
            memmove(sums + size * count++, sums + size * rank, size);
    }
    shared->all = aw_host_const(type, sums, count);
    return true;
}

aw_status aw_mpi_reduce(aw_context *context, MPI_Comm comm, aw_view in, aw_view out,
                        const aw_reduce_options *options)
{
    awi_team team = awi_team_open(context, comm, __func__);
    aw_reduce_options own;
    awi_team_options(&team, &own, sizeof own, options);
    shared_sums sums;
    if (share_sums(&team, &in, accumulator_for(&team, &out), own, &sums))
        AWI_TRY(&team, aw_reduce(context, sums.all, out, &own));
    return awi_team_close(&team);
}

/* A scan reads its input twice, but a function that writes must run once an item. A zip has no
 * type of its own, so is kept as `sum_type`. */
static aw_view evaluated_once(awi_team *team, const aw_view *in, aw_type sum_type)
{
    const uint64_t length = awi_team_length(team, "in", in);
    for (uint32_t i = 0; awi_is_well(team) && i < in->parts.count; i++)
        if (in->parts.as.list[i].kind == AWI_PART_BOUND_WRITABLE) {
            const aw_type type = aw_view_type(*in);
            const aw_view copy = awi_team_device(team, type ? type : sum_type, length);
            AWI_TRY(team, aw_copy(team->aw, *in, copy));
            return copy;
        }
    return *in;
}

aw_status aw_mpi_scan(aw_context *context, MPI_Comm comm, aw_view in, aw_view out,
                      const aw_scan_options *options)
{
    awi_team team = awi_team_open(context, comm, __func__);
    aw_scan_options own;
    awi_team_options(&team, &own, sizeof own, options);
    const aw_reduce_options summing = {sizeof summing, own.op, own.init, own.reproducible};
    const aw_type type = accumulator_for(&team, &out);
    in = evaluated_once(&team, &in, type);
    shared_sums sums = {0};
    if (share_sums(&team, &in, type, summing, &sums) && sums.earlier) {
        own.init = aw_host(type, awi_team_host(&team, 1, aw_type_size(type)), 1);
        AWI_TRY(&team, aw_reduce(context, aw_slice(sums.all, 0, sums.earlier), own.init, &summing));
    }
    AWI_TRY(&team, aw_scan(context, in, out, &own));
    return awi_team_close(&team);
}

static MPI_Datatype datatype_of(aw_type type)
{
    const MPI_Datatype datatypes[] = {
        [AW_I8] = MPI_INT8_T,    [AW_U8] = MPI_UINT8_T,  [AW_I16] = MPI_INT16_T,
        [AW_U16] = MPI_UINT16_T, [AW_I32] = MPI_INT32_T, [AW_U32] = MPI_UINT32_T,
        [AW_I64] = MPI_INT64_T,  [AW_U64] = MPI_UINT64_T};
    if (type == AW_F32 || type == AW_F64)
        return type == AW_F32 ? MPI_FLOAT : MPI_DOUBLE;
    return type >= AW_I8 && type <= AW_U64 ? datatypes[type] : MPI_DATATYPE_NULL;
}

/* Refuses integer bins too narrow to count the items of all ranks. */
static void check_counts_fit(awi_team *team, aw_type type, uint64_t length, bool is_weighted)
{
    uint64_t total = 0;
    AWI_MPI(team, MPI_Allreduce, &length, &total, 1, MPI_UINT64_T, MPI_SUM, team->comm);
    const bool is_signed = type == AW_I8 || type == AW_I16 || type == AW_I32 || type == AW_I64;
    if (!is_weighted && type <= AW_U64 &&
        total > UINT64_MAX >> (64 - 8 * aw_type_size(type) + is_signed))
        awi_team_refuse(team, AW_ERROR_TYPE, "bins: are too narrow to hold %" PRIu64, total);
}

static void add_across_ranks(awi_team *team, void *sums, uint64_t count, MPI_Datatype datatype)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how MPI defines MPI_IN_PLACE. */
    AWI_MPI(team, MPI_Allreduce, MPI_IN_PLACE, sums, (int)count, datatype, MPI_SUM, team->comm);
}

static double as_double(aw_type type, uint64_t bits)
{
    return type == AW_I64 ? (double)(int64_t)bits : (double)bits;
}

/* Sums the ranks' 64-bit `sums` in place. Overflow shows as a difference of about 2^64 from the
 * same sum in doubles.
 */
static void add_whole_sums(awi_team *team, aw_type type, uint64_t *sums, uint64_t count)
{
    double *const rough = awi_team_host(team, count, sizeof *rough);
    if (!awi_agree(team))
        return;
    for (uint64_t i = 0; i < count; i++)
        rough[i] = as_double(type, sums[i]);
    add_across_ranks(team, sums, count, MPI_UINT64_T);
    add_across_ranks(team, rough, count, MPI_DOUBLE);
    for (uint64_t i = 0; i < count; i++)
        if (fabs(rough[i] - as_double(type, sums[i])) > 0x1p63)
            awi_team_refuse(team, AW_ERROR_DATA, "bins: a sum does not fit in their type");
}

aw_status aw_mpi_histogram(aw_context *context, MPI_Comm comm, aw_view in, aw_view bins,
                           const aw_histogram_options *options)
{
    awi_team team = awi_team_open(context, comm, __func__);
    aw_histogram_options own;
    awi_team_options(&team, &own, sizeof own, options);
    const uint64_t length = awi_team_length(&team, "in", &in), count = aw_view_capacity(bins);
    const aw_type type = awi_team_type(&team, "bins", &bins);
    if (datatype_of(type) == MPI_DATATYPE_NULL)
        awi_team_refuse(&team, AW_ERROR_TYPE, "bins: its items are not integers, f32 or f64");
    const bool adds = own.add, is_weighted = awi_given(&own.weights.parts);
    const bool has_whole_weights = is_weighted && type <= AW_U64;
    const aw_type sum_type = has_whole_weights && type != AW_U64 ? AW_I64 : type;
    void *const sums = awi_team_host(&team, count, aw_type_size(sum_type));
    own.add = false;
    AWI_TRY(&team, aw_histogram(context, in, aw_host(sum_type, sums, count), &own));
    if (awi_agree_on(&team, (count * (AW_BOOL + 1) + type) * 2 + is_weighted,
                     "bins: their number, type or weighting")) {
        check_counts_fit(&team, type, length, is_weighted);
        if (has_whole_weights)
            add_whole_sums(&team, sum_type, sums, count);
        else
            add_across_ranks(&team, sums, count, datatype_of(type));
        const aw_view totals = aw_host_const(sum_type, sums, count);
        /* A histogram of 0, 1, ... weighted by the totals stores them, and checks that they fit. */
        const bool may_not_fit = type <= AW_U64 && (adds || is_weighted);
        if (awi_agree(&team))
            AWI_TRY(
                &team,
                may_not_fit
                    ? aw_histogram(context, aw_counting(AW_U32, 0, count), bins,
                                   AW_HISTOGRAM(.weights = totals, .add = adds))
                    : aw_copy(context, adds ? aw_map(type, AW_PLUS, bins, totals) : totals, bins));
    }
    return awi_team_close(&team);
}
