/* How the benchmark calls CUDA's libraries, from C. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "draw.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PEER_ARRAYS = 6, PEER_NUMBERS = 4 };

typedef struct peer_call {
    uint64_t n;
    int64_t parameter;
    uint64_t numbers[PEER_NUMBERS];
    void *in[PEER_ARRAYS], *out[PEER_ARRAYS]; /* On the device. */
    /* As in CUB: the first call has no scratch, and only says how much it needs. */
    void *scratch;
    size_t scratch_bytes;
    const draw *drawn; /* For a row that is a draw. */
    void *state;       /* The job's, on the host. */
} peer_call;

/* Queues one whole call on the default stream. */
typedef void (*peer_function)(peer_call *call);

/* The peer of a draw, or NULL if none was compiled for its types and settings. */
typedef peer_function peer_finder(const draw *d);

#ifdef BENCH_HAS_PEERS
#define PEER(function) function
#else
#define PEER(function) NULL
#endif

/* Calls return NULL or false on error, with the cause in peer_error(). */

/* The versions of CUB and CUDA, having chosen the CUDA device of this name; "" if there is none. */
const char *peer_open(const char *device_name);

void *peer_allocate(size_t bytes);
bool peer_copy(void *to, const void *from, size_t bytes);
bool peer_fill(void *to, int byte, size_t bytes);
bool peer_wait(void);
void peer_free(void *memory);
const char *peer_error(void);

#ifdef __cplusplus
}
#endif

#endif
