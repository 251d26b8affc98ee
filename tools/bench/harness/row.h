/* What a row of the benchmark is written with. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "numbers.h"
#include "peer.h"

#include <anywarp/anywarp.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* One row's data. The peer gets copies of the inputs, and outputs of the same sizes. */
typedef struct job {
    aw_context *aw;
    uint64_t n;        /* The size asked for. */
    int64_t parameter; /* The row's. */
    uint64_t random;
    uint64_t numbers[PEER_NUMBERS]; /* Whatever else the row and its peer need to know. */
    /* The bytes that any method must read and write. By default, all inputs and outputs. */
    uint64_t bytes;

    size_t input_count, output_count, scratch_count;
    aw_view in[PEER_ARRAYS], out[PEER_ARRAYS], scratch[PEER_ARRAYS];
    void *host_in[PEER_ARRAYS];
    /* Before `check`: the outputs, as anywarp or the peer left them. */
    void *host_out[PEER_ARRAYS];
    bool has_peers_outputs;
    void *state; /* The row's own, from must_allocate(). It is freed with the job. */

    draw drawn; /* Zeroed, unless the row is a draw. */
    /* Made once by `prepare`, as a caller would, for the rows that need them. */
    aw_function functions[2];
} job;

/* Adds an input, and returns the host memory to fill it in. The second fills it too. */
void *add_input(job *j, aw_type type, uint64_t count);
void *add_random_input(job *j, aw_type type, uint64_t count, number_spread spread);
void add_output(job *j, aw_type type, uint64_t count);

/* Device memory for what passes between a row's calls. The peer has no copy of it. */
aw_view add_scratch(job *j, aw_type type, uint64_t count);

/* Adds `n` random u32 as an input, and as many as an output. */
static inline void prepare_words(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
}

/* Zeroed host memory, with eight items to spare, to be freed. Ends the program if there is none. */
void *must_allocate(uint64_t count, size_t size);

/* A hash. Equal sums of these show that two arrays hold the same items. */
static inline uint64_t scramble(uint64_t value)
{
    value = (value + 1) * 0x9e3779b97f4a7c15;
    value = (value ^ value >> 32) * 0xbf58476d1ce4e5b9;
    return value ^ value >> 29;
}

typedef struct row {
    const char *name; /* "primitive/what" */
    void (*prepare)(job *j);
    aw_status (*run)(job *j); /* One whole call, with no wait. It must leave its inputs alone. */
    bool (*check)(const job *j);
    const char *peer_name;
    peer_function peer; /* PEER(function), or NULL. */
    int64_t parameter;
    uint64_t items; /* The default size on a GPU; 0 for 2^28. */
    /* The text of a draw, whose primitive gives the functions that the row does not. Its peer is
     * left out if the row has its own `run` or `peer_name`. */
    const char *draw;
    bool is_foreign; /* `run` does not go through anywarp, so cannot be rehearsed. */
    bool is_huge; /* It needs tens of gigabytes, so runs only when named; a host peer runs once. */
    bool peer_differs;         /* The peer does other work, so `check` is not for its outputs. */
    void (*host_peer)(job *j); /* A peer that runs on the host, from host_in to host_out. */
    aw_status (*queue_peer)(job *j); /* One that runs as `run` does, on the same queue and views. */
    void (*finish)(job *j);          /* Frees what `state` holds; may be NULL. */
} row;

/* NULL if there is no such row. */
const row *row_at(size_t index);

/* The row, with what its draw gives it. */
row complete_row(const row *r);

typedef struct row_set {
    const row *rows;
    size_t count;
    const struct primitive *primitives;
    size_t primitive_count;
} row_set;

/* Each file of rows ends with one of these, and is named in a meson.build. */
#define ROWS(name, rows) const row_set name##_rows = {rows, COUNT_OF(rows)}
#define ROWS_AND_PRIMITIVES(name, rows, primitives) \
    const row_set name##_rows = {rows, COUNT_OF(rows), primitives, COUNT_OF(primitives)}

#endif
