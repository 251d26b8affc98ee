#ifndef BENCH_RANDOM_PEERS_H
#define BENCH_RANDOM_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

void curand_bits(peer_call *call);
void curand_uniform_f32(peer_call *call);
void curand_uniform_f64(peer_call *call);
void curand_normal_f32(peer_call *call);
void curand_normal_f64(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
