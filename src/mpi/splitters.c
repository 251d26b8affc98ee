#include "mpi/splitters.h"

#include "support/numbers.h"

#include <string.h>

/* The samples in a round, from all ranks for all cuts, unless there are too many ranks for that. */
enum { ROUND_SAMPLES = 4096 };

#define NO_SAMPLE UINT64_MAX

typedef struct search {
    awi_team *team;
    const awi_sorted_keys *keys;
    aw_type type;
    size_t key_bytes, cuts;
    size_t each, offered, all; /* Samples: for one cut from one rank, from one rank, and in all. */
    uint64_t *low, *high;      /* The windows. */
    char *own_keys, *all_keys;
    uint64_t *own_places, *all_places; /* Of each sample among its rank's keys. */
    uint64_t *lower, *upper;           /* Its bounds among this rank's keys. */
    uint64_t *before, *total_before;
} search;

/* Sends this rank's samples to all. Returns whether every rank has every sample. */
static bool offer_samples(const search *s)
{
    awi_team *const team = s->team;
    for (size_t i = 0; i < s->offered; i++) {
        const size_t cut = i / s->each;
        const uint64_t width = s->high[cut] - s->low[cut];
        const uint64_t place = s->low[cut] + width * (i % s->each + 1) / (s->each + 1);
        s->own_places[i] = width ? place : NO_SAMPLE;
        if (width)
            memcpy(s->own_keys + i * s->key_bytes, s->keys->host + place * s->key_bytes,
                   s->key_bytes);
    }
    const int count = (int)s->offered, bytes = (int)(s->offered * s->key_bytes);
    AWI_MPI(team, MPI_Allgather, s->own_places, count, MPI_UINT64_T, s->all_places, count,
            MPI_UINT64_T, team->comm);
    AWI_MPI(team, MPI_Allgather, s->own_keys, bytes, MPI_BYTE, s->all_keys, bytes, MPI_BYTE,
            team->comm);
    return awi_agree(team);
}

/* A user's comparison cannot be inverted, so descending keys are searched through a reversal. */
static void count_keys_before(const search *s)
{
    const aw_sort_options *const order = s->keys->order;
    const bool has_less = awi_given(&order->less.parts), backwards = has_less && order->descending;
    const aw_view sorted = backwards ? aw_reverse(s->keys->device) : s->keys->device;
    const aw_view bounds =
        aw_zip(aw_host(AW_U64, s->lower, s->all), aw_host(AW_U64, s->upper, s->all));
    const aw_function less = has_less ? order->less : order->descending ? AW_GREATER : AW_LESS;
    AWI_TRY(s->team, aw_search(s->team->aw, sorted, aw_host_const(s->type, s->all_keys, s->all),
                               bounds, AW_EQUAL_RANGE, AW_SEARCH(.less = less)));
    for (size_t i = 0; i < s->all; i++) {
        const size_t owner = i / s->offered;
        const uint64_t bound = (owner > s->team->rank) != backwards ? s->upper[i] : s->lower[i];
        s->before[i] = owner == s->team->rank ? s->all_places[i]
                       : backwards            ? aw_view_capacity(sorted) - bound
                                              : bound;
    }
}

/* A rank's own samples always narrow its windows, so the rounds end whatever the order says. */
static void narrow_windows(const search *s, const uint64_t *shares)
{
    for (size_t i = 0; i < s->all; i++) {
        const size_t cut = i % s->offered / s->each;
        const bool is_own = i / s->offered == s->team->rank;
        if (s->all_places[i] == NO_SAMPLE)
            continue;
        if (s->total_before[i] < shares[cut + 1])
            s->low[cut] = awi_min(s->high[cut], awi_max(s->low[cut], s->before[i] + is_own));
        else
            s->high[cut] = awi_max(s->low[cut], awi_min(s->high[cut], s->before[i]));
    }
}

static bool has_samples(const search *s)
{
    for (size_t i = 0; i < s->all; i++)
        if (s->all_places[i] != NO_SAMPLE)
            return true;
    return false;
}

/* If the comparison is not a strict weak order, or differs between ranks, the cuts may miss the
 * shares. Every rank then cuts by position alone, as if the ranks' keys were sorted end to end. */
static void fit_shares(awi_team *team, uint64_t *cuts, const uint64_t *shares)
{
    uint64_t *const totals = awi_team_host(team, team->size, sizeof *totals);
    if (!awi_agree(team))
        return;
    const uint64_t length = cuts[team->size];
    uint64_t end = length;
    AWI_MPI(team, MPI_Allreduce, cuts, totals, (int)team->size, MPI_UINT64_T, MPI_SUM, team->comm);
    AWI_MPI(team, MPI_Scan, &length, &end, 1, MPI_UINT64_T, MPI_SUM, team->comm);
    if (memcmp(totals, shares, team->size * sizeof *totals) == 0)
        return;
    const uint64_t first = end - length;
    for (size_t rank = 0; rank < team->size; rank++)
        cuts[rank] = awi_min(awi_max(shares[rank], first), end) - first;
}

const uint64_t *awi_find_cuts(awi_team *team, const awi_sorted_keys *keys, const uint64_t *shares)
{
    search s = {team, keys, aw_view_type(keys->device), .cuts = team->size - 1};
    s.key_bytes = aw_type_size(s.type);
    s.each = awi_max(1, ROUND_SAMPLES / (team->size * team->size));
    s.offered = s.each * s.cuts;
    s.all = s.offered * team->size;
    s.own_keys = awi_team_host(team, s.offered, s.key_bytes);
    s.all_keys = awi_team_host(team, s.all, s.key_bytes);
    uint64_t **const tables[] = {&s.high,  &s.own_places, &s.all_places,  &s.lower,
                                 &s.upper, &s.before,     &s.total_before};
    for (size_t i = 0; i < AWI_COUNT_OF(tables); i++)
        *tables[i] = awi_team_host(team, s.all, sizeof(uint64_t));
    uint64_t *const cuts = awi_team_host(team, team->size + 1, sizeof *cuts);
    if (!awi_agree(team))
        return NULL;

    s.low = cuts + 1;
    cuts[team->size] = aw_view_capacity(keys->device);
    for (size_t cut = 0; cut < s.cuts; cut++)
        s.high[cut] = cuts[team->size];
    while (offer_samples(&s) && has_samples(&s)) {
        count_keys_before(&s);
        if (!awi_agree(team))
            return NULL;
        AWI_MPI(team, MPI_Allreduce, s.before, s.total_before, (int)s.all, MPI_UINT64_T, MPI_SUM,
                team->comm);
        if (awi_is_well(team))
            narrow_windows(&s, shares);
    }
    for (size_t rank = 1; rank < team->size; rank++)
        cuts[rank] = awi_max(cuts[rank], cuts[rank - 1]);
    fit_shares(team, cuts, shares);
    return awi_is_well(team) ? cuts : NULL;
}
