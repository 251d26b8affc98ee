/* The streamed primitives that need only one pass over their input. */
#include "stream/stream.h"

#include "expr/copy.h"
#include "expr/staging.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/fixed_tree.h"
#include "primitives/histogram/bins.h"
#include "primitives/histogram/histogram.h"
#include "primitives/reduce.h"
#include "primitives/scan.h"
#include "primitives/select.h"
#include "runtime/steps.h"
#include "stream/pieces.h"
#include "support/numbers.h"

bool awi_stream_copy(awi_call *call, const awi_range *in, const awi_range *out,
                     const awi_range *where)
{
    awi_stream s;
    if (!awi_stream_open(&s, call, (awi_stream_needs){{in, out, where}}))
        return false;
    awi_stream_start(&s);
    for (awi_piece piece = {0}; awi_next_piece(&s, in->capacity, &piece); awi_stream_end_round(&s))
        awi_plan_copy_where(call, awi_piece_of(&s, in, piece, AWI_READS),
                            awi_piece_of(&s, out, piece, where ? AWI_WRITES_SOME : AWI_WRITES),
                            awi_piece_of(&s, where, piece, AWI_READS));
    awi_stream_close(&s);
    return true;
}

/* `sums` has each piece's aggregate. Pieces are a power of two long, so each whole one is a subtree
 * of the fixed tree, and reproducible results do not depend on the piece size. */
typedef struct piece_sums {
    awi_stream stream;
    awi_scan scan;
    bool reproducible;
    const awi_range *sums, *prefix;
} piece_sums;

static void plan_sum(const piece_sums *p, const awi_range *in, const awi_range *out,
                     const awi_range *init)
{
    (p->reproducible ? awi_plan_reproducible_reduce : awi_plan_reduce)(p->stream.call, in, out,
                                                                       p->scan.op, init);
}

static void start_sums(piece_sums *p)
{
    awi_call *const call = p->stream.call;
    const uint64_t pieces = p->scan.in->capacity / awi_max(p->stream.piece, 1) + 1;
    p->sums = awi_scratch(call, p->scan.out->type, pieces);
    p->prefix = awi_scratch(call, p->scan.out->type, 1);
    awi_stream_start(&p->stream);
}

static void sum_piece(const piece_sums *p, awi_piece piece, const awi_range *items)
{
    plan_sum(p, items, awi_window(p->stream.call, p->sums, piece.first / p->stream.piece, 1, 1),
             NULL);
}

/* Writes the sum of `init` and the items before `end`, a piece boundary, to `out`, and returns
 * `out`. If `end` is 0, it just returns `init`. */
static const awi_range *sum_before(const piece_sums *p, uint64_t end, const awi_range *out)
{
    if (!end)
        return p->scan.init;
    plan_sum(p, awi_window(p->stream.call, p->sums, 0, 1, end / p->stream.piece), out,
             p->scan.init);
    return out;
}

bool awi_stream_reduce(awi_call *call, awi_scan sum, bool reproducible)
{
    piece_sums p = {.scan = sum, .reproducible = reproducible};
    if (!awi_stream_open(&p.stream, call, (awi_stream_needs){{sum.in}}))
        return false;
    start_sums(&p);
    const uint64_t length = sum.in->capacity;
    for (awi_piece piece = {0}; awi_next_piece(&p.stream, length, &piece);
         awi_stream_end_round(&p.stream)) {
        const awi_range *const items = awi_piece_of(&p.stream, sum.in, piece, AWI_READS);
        if (piece.count < p.stream.piece) {
            plan_sum(&p, items, sum.out, sum_before(&p, piece.first, p.prefix));
            continue;
        }
        sum_piece(&p, piece, items);
        if (piece.first + piece.count == length)
            sum_before(&p, length, sum.out);
    }
    awi_stream_close(&p.stream);
    return true;
}

bool awi_stream_scan(awi_call *call, awi_scan scan, bool reproducible)
{
    piece_sums p = {.scan = scan, .reproducible = reproducible};
    if (!awi_stream_open(&p.stream, call, (awi_stream_needs){{scan.in, scan.out}}))
        return false;
    p.scan.init = awi_scan_seed(call, scan);
    start_sums(&p);
    for (awi_piece piece = {0}; awi_next_piece(&p.stream, scan.in->capacity, &piece);
         awi_stream_end_round(&p.stream)) {
        awi_scan part = scan;
        part.in = awi_piece_of(&p.stream, scan.in, piece, AWI_READS);
        part.out = awi_piece_of(&p.stream, scan.out, piece, AWI_WRITES);
        part.init = sum_before(&p, piece.first, p.prefix);
        sum_piece(&p, piece, part.in);
        /* The fixed tree adds a whole piece's aggregate to those of earlier pieces before it adds
         * `init`. So that piece's last output comes from the aggregates, not from its own scan. */
        const bool is_block = reproducible && piece.count == p.stream.piece;
        const bool ends_block = is_block && !scan.exclusive;
        const uint64_t end = piece.first + piece.count;
        part.total = end == scan.in->capacity && !is_block ? scan.total : NULL;
        if (end == scan.in->capacity && is_block && scan.total)
            sum_before(&p, end, scan.total);
        part.in = awi_slice(call, part.in, 0, piece.count - ends_block);
        (reproducible ? awi_plan_reproducible_scan : awi_plan_scan)(call, part);
        if (ends_block)
            sum_before(&p, end, awi_window(call, part.out, piece.count - 1, 1, 1));
    }
    awi_stream_close(&p.stream);
    return true;
}

bool awi_stream_select(awi_call *call, awi_select select)
{
    awi_stream s;
    const uint32_t bytes = awi_size_of(select.in->type);
    if (!awi_stream_open(&s, call,
                         (awi_stream_needs){{select.in, select.out, select.stencil}, bytes, bytes}))
        return false;
    /* Mapped before slicing, so that the predicate sees each item's index in the whole input. */
    const awi_range *const flags =
        awi_map(call, AW_BOOL, select.predicate, select.stencil ? &select.stencil : &select.in, 1);
    awi_select part = {.out = awi_scratch(call, select.in->type, s.piece),
                       .count = awi_scratch(call, AW_U64, 1),
                       .predicate = awi_builtin(call, AW_OPERATOR_NONZERO),
                       .invert = select.invert};
    awi_stream_start(&s);
    uint64_t total = 0;
    const uint64_t room = select.out->capacity;
    for (awi_piece piece = {0}; awi_next_piece(&s, select.in->capacity, &piece);) {
        part.in = awi_piece_of(&s, select.in, piece, AWI_READS);
        part.stencil = awi_piece_of(&s, flags, piece, AWI_READS);
        awi_plan_select(call, part);
        awi_stream_end_round(&s);
        uint64_t kept = 0;
        awi_read_back(call, part.count, &kept);
        const awi_piece place = {awi_min(total, room),
                                 awi_min(total + kept, room) - awi_min(total, room)};
        awi_plan_copy(call, awi_window(call, part.out, 0, 1, place.count),
                      awi_piece_of(&s, select.out, place, AWI_WRITES));
        total += kept;
    }
    awi_plan_copy(call, awi_number(call, total), select.count);
    awi_stream_close(&s);
    if (total > room) {
        awi_fetch_outputs(call);
        awi_run_and_wait(call);
        awi_refuse(call, AW_ERROR_TRUNCATED, "%s: is too short for the result", select.out->label);
    }
    return true;
}

bool awi_stream_histogram(awi_call *call, awi_histogram histogram)
{
    awi_stream s;
    if (!awi_stream_open(&s, call, (awi_stream_needs){{histogram.in, histogram.weights}}))
        return false;
    histogram.running = awi_plan_running_sums(call, &histogram);
    awi_stream_start(&s);
    for (awi_piece piece = {0}; awi_next_piece(&s, histogram.in->capacity, &piece);
         awi_stream_end_round(&s)) {
        awi_histogram part = histogram;
        part.in = awi_piece_of(&s, histogram.in, piece, AWI_READS);
        part.weights = awi_piece_of(&s, histogram.weights, piece, AWI_READS);
        part.adds |= piece.first > 0;
        awi_plan_histogram(call, part);
    }
    awi_plan_last_sums(call, histogram);
    awi_stream_close(&s);
    return true;
}
