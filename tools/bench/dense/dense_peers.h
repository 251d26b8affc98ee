#ifndef BENCH_DENSE_PEERS_H
#define BENCH_DENSE_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `numbers[0]` is a matrix's side, or a system's size. */
void cublas_multiply_f32(peer_call *call);
void cublas_multiply_f64(peer_call *call);
void cublas_transpose(peer_call *call);
void cusparse_tridiagonal(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
