/* Runs the cases of `runtime_suite` under CMocka, each in a new, empty working directory.
 * Arguments choose the cases whose names contain one. */
#ifndef RUNTIME_RUNNER_H
#define RUNTIME_RUNNER_H

#include "trial.h"

extern const conformance_suite runtime_suite;

void write_file(trial *t, const char *path, const void *bytes, size_t size);

/* ANYWARP_TEST_SEED, or a fixed number. It is printed, so that a failure can be repeated. */
uint64_t test_seed(void);

#endif
