/* MPI functions that come before the library's own, through its profiling interface, to fail on
 * request. One that fails still takes part in its exchange, so the other ranks are not held up. */
#ifndef FAILING_MPI_H
#define FAILING_MPI_H

#include <stdbool.h>

/* Fails one call after `passed` others, or none if that is negative. Unless every rank makes the
 * same plan, spare the calls by which ranks learn of each other's errors. */
void plan_failure(int passed, bool is_on_every_rank);

bool has_failed(void);

#endif
