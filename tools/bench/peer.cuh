/* What peers in CUDA C++ share. */
#ifndef BENCH_PEER_CUH
#define BENCH_PEER_CUH

#include "peer.h"

/* The first two arguments of every CUB call. */
#define CUB_SCRATCH(call) (call)->scratch, (call)->scratch_bytes

template <typename T> const T *input(const peer_call *call, int index = 0)
{
    return static_cast<const T *>(call->in[index]);
}

template <typename T> T *output(const peer_call *call, int index = 0)
{
    return static_cast<T *>(call->out[index]);
}

/* CUB is fastest with 32-bit counts. */
inline int count(const peer_call *call)
{
    return static_cast<int>(call->n);
}

#endif
