/* The sweep: random draws, shared out among processes, and reported worst first. */
#ifndef BENCH_SWEEP_H
#define BENCH_SWEEP_H

#include "draw_text.h"
#include "testbed.h"

typedef struct sweep {
    uint64_t draws, seed, longest;
    uint64_t jobs, seconds; /* With 0 seconds there is no limit. */
    const char *turns;      /* A lock file, or NULL. */
    const primitive *const *primitives;
    size_t primitive_count; /* 0 for all. */
} sweep;

/* A draw with no peer from CUDA is set beside the device's copy of as many bytes. */
#define COPY_PEER "copy"

typedef struct outcome {
    char text[DRAW_TEXT];
    bool is_whole_sort, is_finished;
    bool awaits_quiet; /* It is host-bound, and was timed while the host was busy. */
    long worker;       /* The process that took it. */
    result result;
} outcome;

/* Each process opens a copy of `unopened`. Returns the exit status. */
int run_sweep(const sweep *plan, const testbed *unopened);

/* Sorts and prints the outcomes, and returns how many failed. */
size_t print_ranking(const sweep *plan, const heading *h, outcome *outcomes);

#endif
