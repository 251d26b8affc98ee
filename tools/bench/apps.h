/* What the rows app/bfs, app/bvh, app/sampling and app/splat share with their peers. Our side of
 * each, its input and its check are those of an example in docs/examples. */
#ifndef BENCH_APPS_H
#define BENCH_APPS_H

#include "peer.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BFS_OFFSETS, BFS_TARGETS }; /* Inputs. */
enum { BFS_VERTICES, BFS_SOURCE }; /* Numbers. */
void cub_bfs(peer_call *call);

enum { BVH_BRANCHES, BVH_CODES, BVH_ORDER }; /* Outputs. */
void cub_bvh(peer_call *call);

enum { SAMPLING_LOGITS, SAMPLING_UNIFORM }; /* Inputs. */
enum { SAMPLING_ROWS, SAMPLING_PITCH };     /* Numbers. */
void cub_sampling(peer_call *call);

enum { SPLAT_LISTED, SPLAT_STARTS }; /* Outputs. */
enum { SPLAT_ROOM };                 /* Numbers. */
void cub_splat(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif
