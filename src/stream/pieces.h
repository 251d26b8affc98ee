/* Working through host views a piece at a time.
 *
 * A range keeps its own indices. For each piece, every host leaf that the piece reaches is moved to
 * a window on the device, so a slice of the range then works as if it were all there. A leaf has
 * two windows, which take turns: one piece's kernels run while the one before leaves and the next
 * arrives. Host memory that is not read in order, such as a gather's source, is staged whole as
 * usual.
 */
#ifndef AWI_STREAM_PIECES_H
#define AWI_STREAM_PIECES_H

#include "expr/operand.h"
#include "runtime/pipe.h"

typedef struct awi_stream {
    awi_call *call;
    uint64_t piece; /* In items: a power of two. */
    uint64_t turn;
    struct awi_leaf *leaves;
    struct awi_transfer *planned, *running; /* Of this turn, and of the one before. */
    cl_event ran;                           /* The kernels of the turn before. */
    uint64_t mark;                          /* Scratch after this lasts one turn. */
} awi_stream;

typedef struct awi_stream_needs {
    const awi_range *ranges[4]; /* That go by pieces, or NULL. The first has the call's length. */
    uint64_t whole_work;        /* Scratch bytes for each item, if the call is done at once, */
    uint64_t piece_work;        /* and for each item of a piece. */
    bool wants_long_pieces;
} awi_stream_needs;

/* Returns whether the call goes by pieces. If so it has been accepted, and must be closed. */
bool awi_stream_open(awi_stream *stream, awi_call *call, awi_stream_needs needs);
void awi_stream_close(awi_stream *stream);

/* Host memory of the planner's own, as a range that goes by pieces. Its windows are `piece_work`.
 */
const awi_range *awi_stream_host(awi_stream *stream, aw_type type, void *items, uint64_t count);

/* Waits for the queue, so that the pipe may write the scratch taken so far. Scratch taken from here
 * on lasts until the end of its turn, and is for kernels alone. */
void awi_stream_start(awi_stream *stream);

typedef struct awi_piece {
    uint64_t first, count;
} awi_piece;

/* Moves `piece`, which starts zeroed, to the next of `length` items. False at the end or an error.
 */
bool awi_next_piece(const awi_stream *stream, uint64_t length, awi_piece *piece);

typedef enum awi_access { AWI_READS, AWI_WRITES, AWI_WRITES_SOME } awi_access;

/* The slice of `range` for this turn's kernels; NULL for NULL. */
const awi_range *awi_piece_of(awi_stream *stream, const awi_range *range, awi_piece piece,
                              awi_access access);

/* Uploads this turn's pieces, starts its steps, and downloads what the turn before wrote. */
void awi_stream_turn(awi_stream *stream);

#endif
