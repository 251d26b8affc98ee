#ifndef BENCH_SORT_BY_TWO_H
#define BENCH_SORT_BY_TWO_H

#include "peer.h"

#define TWO_KEY_TYPES(T) T(u32, u32) T(f32, u32)

#ifdef __cplusplus
extern "C"
#endif
    peer_finder cub_sort_by_two;

#endif
