#ifndef BENCH_PARALLEL_SORT_H
#define BENCH_PARALLEL_SORT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* libstdc++'s parallel mode, on all the host's cores. */
void parallel_sort(uint64_t *keys, uint64_t count);

#ifdef __cplusplus
}
#endif

#endif
