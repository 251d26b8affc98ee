/* Searching for the tile shapes that make a row fastest. */
#ifndef BENCH_TUNE_H
#define BENCH_TUNE_H

#include "measure.h"

/* Tunes each kernel family that the row uses and no earlier row did, and leaves the best shapes
 * set. A shape must give the right result to be chosen. Returns the row's time with them. */
timing tune_row(job *j, const row *r, timing untuned);

#endif
