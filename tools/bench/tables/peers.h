#ifndef BENCH_TABLES_PEERS_H
#define BENCH_TABLES_PEERS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where each of input 0 belongs among the sorted input 1. */
void thrust_search_keys_u32(peer_call *call);
void thrust_search_keys_u64(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
