/* Where to cut each rank's sorted keys, so that every rank receives exactly its share.
 *
 * This is sampling with refinement, after Harsh, Kale and Solomonik (2019). Each rank has, for each
 * cut, a window that holds it. In a round every rank offers keys from its windows, all ranks count
 * their keys before each, and the totals narrow the windows. Ties go by rank and then by index,
 * which keeps the sort stable, and balanced even if all keys are equal.
 */
#ifndef AWI_MPI_SPLITTERS_H
#define AWI_MPI_SPLITTERS_H

#include "mpi/team.h"

typedef struct awi_sorted_keys {
    aw_view device;
    const char *host; /* The same keys. */
    const aw_sort_options *order;
} awi_sorted_keys;

/* `shares[r]` is how many keys go to ranks below r, up to r = the number of ranks. Returns the same
 * for this rank's keys alone; or NULL on every rank, after an error on any. */
const uint64_t *awi_find_cuts(awi_team *team, const awi_sorted_keys *keys, const uint64_t *shares);

#endif
