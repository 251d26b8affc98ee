/* A double-buffered pipeline that works through host views a piece at a time.
 *
 * Each *leaf* of a range, a host array that is accessed in order, gets two device buffers: its
 * *windows*. For each piece, the leaf is pointed at one window, with an offset that keeps the
 * range's indices. So a slice of the range works as if the whole array were on the device.
 *
 * A *round* uploads one piece and queues its kernels. While those run, the previous round's results
 * are downloaded from the other window. Host memory that is not accessed in order, such as a
 * gather's source, is uploaded whole as usual.
 */
#ifndef AWI_STREAM_PIECES_H
#define AWI_STREAM_PIECES_H

#include "expr/operand.h"
#include "runtime/pipe.h"

typedef struct awi_stream {
    awi_call *call;
    uint64_t piece; /* In items: a power of two. */
    uint64_t round;
    struct awi_leaf *leaves;
    struct awi_transfer *planned, *running; /* Of this round, and of the previous one. */
    cl_event ran;                           /* Completes with the previous round's kernels. */
    uint64_t mark;                          /* Scratch after this lasts one round. */
} awi_stream;

typedef struct awi_stream_needs {
    const awi_range *ranges[4]; /* To be cut into pieces, or NULL. The first gives the length. */
    uint64_t whole_work;        /* Scratch bytes for each item, if the call is done at once, */
    uint64_t piece_work;        /* and for each item of a piece. */
    bool wants_long_pieces;
} awi_stream_needs;

/* Returns whether the call is to run in pieces. If so it has been accepted, and must be closed. */
bool awi_stream_open(awi_stream *stream, awi_call *call, awi_stream_needs needs);
void awi_stream_close(awi_stream *stream);

/* A range over the planner's own host memory, also cut into pieces. The planner must have counted
 * its two windows in `piece_work`. */
const awi_range *awi_stream_host(awi_stream *stream, aw_type type, void *items, uint64_t count);

/* Waits for the context's queue, so that transfers may write the scratch taken so far. Scratch
 * taken from here on lasts until the end of its round, and only kernels may use it. */
void awi_stream_start(awi_stream *stream);

typedef struct awi_piece {
    uint64_t first, count;
} awi_piece;

/* Advances `piece`, which starts zeroed, through `length` items. False at the end or an error. */
bool awi_next_piece(const awi_stream *stream, uint64_t length, awi_piece *piece);

/* AWI_WRITES_SOME is for kernels that may leave items unwritten, so the piece is uploaded too. */
typedef enum awi_access { AWI_READS, AWI_WRITES, AWI_WRITES_SOME } awi_access;

/* The slice of `range` for this round's kernels, whose transfers it plans; NULL for NULL. */
const awi_range *awi_piece_of(awi_stream *stream, const awi_range *range, awi_piece piece,
                              awi_access access);

/* Uploads this round's pieces, queues its steps, and downloads what the previous round wrote. */
void awi_stream_end_round(awi_stream *stream);

#endif
