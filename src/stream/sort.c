/* An external merge sort, in two passes. The first sorts each piece into a run in temporary host
 * memory, and samples the first key of each block of the run.
 *
 * The second reads blocks in the order of those samples (Knuth's forecasting), in batches of up to
 * a piece. It lays a batch out run by run, so that a stable sort keeps equal keys in order. It then
 * writes as many items as are sure to precede every unread block. The rest are read again with the
 * next batch.
 *
 * Under a strict weak order, the unwritten items are the last that were read from each run. A
 * user's `less` may not be one. They are then moved there on the host, so that no item is lost.
 */
#include "stream/stream.h"

#include "expr/copy.h"
#include "expr/staging.h"
#include "primitives/engine/pairs.h"
#include "primitives/histogram/histogram.h"
#include "primitives/reduce.h"
#include "primitives/sort/radix.h"
#include "primitives/sort/sort.h"
#include "runtime/steps.h"
#include "stream/pieces.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* If possible, blocks are so small that at most one in this many items is read again. */
enum { REREAD_SHARE = 4 };

/* The merge's progress through one run, as indices into the temporary memory. Items before
 * `written` are in the output, and those before `read` have been in a batch. The last block that
 * was read starts at `last_block`. */
typedef struct run {
    uint64_t written, last_block, read, end;
} run;

typedef struct sorter {
    awi_stream stream;
    awi_sort sort;
    const awi_radix_sort *bits;
    uint64_t length, run_count, block;
    char *keys, *values; /* The runs. */
    run *runs;
    awi_stretch *stretches;
    uint32_t *edges; /* Where each run starts in the batch. */
    uint32_t *taken; /* How many of each run's items the batch wrote. */
} sorter;

static void plan_sort(const sorter *s, awi_pairs in, awi_pairs out)
{
    awi_call *const call = s->stream.call;
    if (s->bits)
        awi_plan_radix_sort(call, (awi_radix_sort){in, out, s->bits->descending, s->bits->begin_bit,
                                                   s->bits->end_bit});
    else
        awi_plan_sort(call, (awi_sort){in, out, s->sort.less, s->sort.descending});
}

static awi_pairs pairs_of(sorter *s, awi_pairs pairs, awi_piece piece, awi_access access)
{
    return (awi_pairs){awi_piece_of(&s->stream, pairs.keys, piece, access),
                       awi_piece_of(&s->stream, pairs.values, piece, access)};
}

static void make_runs(sorter *s, const awi_range *samples)
{
    awi_call *const call = s->stream.call;
    awi_pairs runs = {awi_stream_host(&s->stream, s->sort.in.keys->type, s->keys, s->length)};
    if (s->values)
        runs.values = awi_stream_host(&s->stream, s->sort.in.values->type, s->values, s->length);
    awi_stream_start(&s->stream);
    for (awi_piece piece = {0}; awi_next_piece(&s->stream, s->length, &piece);
         awi_stream_end_round(&s->stream)) {
        const awi_pairs sorted = pairs_of(s, runs, piece, AWI_WRITES);
        plan_sort(s, pairs_of(s, s->sort.in, piece, AWI_READS), sorted);
        const uint64_t blocks = awi_divide_up(piece.count, s->block);
        awi_plan_copy(call, awi_window(call, sorted.keys, 0, (int64_t)s->block, blocks),
                      awi_window(call, samples, piece.first / s->block, 1, blocks));
        s->runs[piece.first / s->stream.piece] =
            (run){piece.first, piece.first, piece.first, piece.first + piece.count};
    }
}

/* The blocks' numbers, in the order of their first keys. */
static const uint32_t *order_blocks(sorter *s, const awi_range *samples)
{
    awi_call *const call = s->stream.call;
    uint32_t *const order = awi_host_memory(call, samples->capacity * sizeof *order);
    const awi_range *const numbers = awi_scratch(call, AW_U32, samples->capacity);
    plan_sort(s, (awi_pairs){samples, awi_counting(call, AW_U32, 0, samples->capacity)},
              (awi_pairs){samples, numbers});
    awi_read_back(call, numbers, order);
    awi_stream_end_round(&s->stream);
    return order;
}

/* Uploads the items from `written` up to `read` of each run, end to end. */
static const awi_range *upload_batch(const sorter *s, const awi_range *room, const char *items)
{
    const uint32_t size = awi_size_of(room->type);
    for (uint64_t i = 0; i < s->run_count; i++) {
        const run *const r = &s->runs[i];
        s->stretches[i] = (awi_stretch){items + r->written * size, (r->read - r->written) * size};
        s->edges[i + 1] = s->edges[i] + (uint32_t)(r->read - r->written);
    }
    if (awi_ok(s->stream.call))
        awi_pipe_upload(s->stream.call, room->memory->buffer, 0, s->stretches, s->run_count);
    return awi_window(s->stream.call, room, 0, 1, s->edges[s->run_count]);
}

typedef struct batch_room {
    awi_pairs pairs;
    const awi_range *origins, *origin_sum, *edges, *taken;
} batch_room;

/* Whether the items written were the first of each run in the batch. Given how many came from each
 * run, that is so exactly if their indices in the batch have the least possible sum. */
static bool took_first_items(const sorter *s, const batch_room *room)
{
    uint64_t sum = 0, least = 0;
    awi_read_back(s->stream.call, room->origin_sum, &sum);
    for (uint64_t i = 0; i < s->run_count; i++) {
        const uint64_t taken = s->taken[i];
        least += taken * s->edges[i] + taken * (taken - 1) / 2;
    }
    return sum == least;
}

/* Packs the items that were not written, in their order, against the end of what each run read. */
static void pack_unwritten(const sorter *s, const bool *is_written, char *items, aw_type type)
{
    const uint32_t size = awi_size_of(type);
    for (uint64_t i = 0; i < s->run_count; i++) {
        const run *const r = &s->runs[i];
        uint64_t to = r->read;
        for (uint64_t from = r->read; from-- > r->written;)
            if (!is_written[s->edges[i] + (from - r->written)])
                memmove(items + --to * size, items + from * size, size);
    }
}

/* Moves a batch's unwritten items to where the next batch reads, if the `count` written ones were
 * not the first of each run. */
static void keep_unwritten(const sorter *s, const batch_room *room, uint64_t count)
{
    awi_call *const call = s->stream.call;
    uint32_t *const origins = malloc(room->origins->capacity * sizeof *origins);
    bool *const is_written = calloc(room->origins->capacity, sizeof *is_written);
    if (origins && is_written)
        awi_read_back(call, room->origins, origins);
    else
        awi_check(call, awi_out_of_memory());
    if (origins && is_written && awi_ok(call)) {
        for (uint64_t i = 0; i < count; i++)
            is_written[origins[i]] = true;
        pack_unwritten(s, is_written, s->keys, s->sort.in.keys->type);
        if (s->values)
            pack_unwritten(s, is_written, s->values, s->sort.in.values->type);
    }
    free(origins);
    free(is_written);
}

/* Sorts one batch, writes its first items to `place` in the output, and advances the runs. */
static void merge_batch(sorter *s, const batch_room *room, awi_piece place)
{
    awi_call *const call = s->stream.call;
    const awi_range *const keys = upload_batch(s, room->pairs.keys, s->keys);
    const awi_range *const origins = awi_window(call, room->origins, 0, 1, place.count);
    plan_sort(s, (awi_pairs){keys, awi_counting(call, AW_U32, 0, keys->capacity)},
              (awi_pairs){keys, room->origins});
    awi_pairs first = {awi_window(call, keys, 0, 1, place.count)};
    if (room->pairs.values)
        first.values = awi_gather(call, upload_batch(s, room->pairs.values, s->values), origins);
    awi_plan_copy_pairs(call, first, pairs_of(s, s->sort.out, place, AWI_WRITES));

    if (awi_ok(call))
        awi_plan_write(call, room->edges->memory->buffer, 0,
                       room->edges->capacity * sizeof *s->edges, s->edges);
    awi_plan_histogram(
        call,
        (awi_histogram){.in = origins, .bins = room->taken, .edges = room->edges, .channels = 1});
    const bool order_may_be_invalid = !s->bits;
    if (order_may_be_invalid)
        awi_plan_reduce(call, origins, room->origin_sum, awi_builtin(call, AW_OPERATOR_PLUS), NULL);
    awi_stream_end_round(&s->stream);
    awi_read_back(call, room->taken, s->taken);
    if (order_may_be_invalid && !took_first_items(s, room))
        keep_unwritten(s, room, place.count);
    for (uint64_t i = 0; i < s->run_count; i++)
        s->runs[i].written += s->taken[i];
}

static void merge_runs(sorter *s, const uint32_t *order, uint64_t blocks)
{
    awi_call *const call = s->stream.call;
    const uint64_t piece = s->stream.piece;
    batch_room room = {{awi_scratch(call, s->sort.in.keys->type, piece)},
                       awi_scratch(call, AW_U32, piece),
                       awi_scratch(call, AW_U64, 1),
                       awi_scratch(call, AW_U32, s->run_count + 1),
                       awi_scratch(call, AW_U32, s->run_count)};
    if (s->values)
        room.pairs.values = awi_scratch(call, s->sort.in.values->type, piece);
    awi_stream_start(&s->stream);

    uint64_t next = 0, read = 0, sure = 0, written = 0;
    while (awi_ok(call) && written < s->length) {
        for (; next < blocks && read - written + s->block <= piece; next++) {
            run *const r = &s->runs[awi_min(order[next] * s->block / piece, s->run_count - 1)];
            sure += r->read - r->last_block;
            r->last_block = r->read;
            r->read = awi_min(r->read + s->block, r->end);
            read += r->read - r->last_block;
        }
        /* `sure` counts the items read, except those in each run's last block. There is always
         * progress, as those blocks fill at most half of a piece. */
        const awi_piece place = {written, (next < blocks ? sure : read) - written};
        merge_batch(s, &room, place);
        written += place.count;
    }
}

static void sort_in_two_passes(sorter *s, uint32_t key_bytes, uint32_t value_bytes)
{
    awi_call *const call = s->stream.call;
    const uint64_t piece = s->stream.piece;
    s->run_count = awi_divide_up(s->length, piece);
    /* The blocks' first keys must fit in a piece, and a block of every run in half of one. */
    s->block =
        awi_floor_power_of_two(awi_max(piece / REREAD_SHARE / s->run_count, 2 * s->run_count - 1));
    const uint64_t blocks = awi_divide_up(s->length, s->block);
    if (s->run_count * s->block > piece / 2)
        awi_refuse(call, AW_ERROR_LIMIT,
                   "in: %" PRIu64 " items are too many to sort in pieces of %" PRIu64
                   "; a higher scratch limit gives longer pieces",
                   s->length, piece);
    s->runs = awi_host_memory(call, s->run_count * sizeof *s->runs);
    s->stretches = awi_host_memory(call, s->run_count * sizeof *s->stretches);
    s->edges = awi_host_memory(call, (s->run_count + 1) * sizeof *s->edges);
    s->taken = awi_host_memory(call, s->run_count * sizeof *s->taken);
    if (!awi_ok(call))
        return;
    s->keys = malloc(s->length * key_bytes);
    s->values = value_bytes ? malloc(s->length * value_bytes) : NULL;
    if (!s->keys || (value_bytes && !s->values)) {
        awi_check(call, awi_out_of_memory());
        return;
    }
    const awi_range *const samples = awi_scratch(call, s->sort.in.keys->type, blocks);
    make_runs(s, samples);
    merge_runs(s, order_blocks(s, samples), blocks);
}

bool awi_stream_sort(awi_call *call, awi_sort sort, const awi_radix_sort *bits)
{
    /* Scratch for each item of a piece: two windows on the runs, a batch, and the sort's own
     * buffers, plus indices for the keys. */
    enum { PIECE_COPIES = 6, INDEX_COPIES = 4, WHOLE_COPIES = 2 };
    const uint32_t key_bytes = awi_size_of(sort.in.keys->type);
    const uint32_t value_bytes = awi_value_bytes(sort.in);
    const uint64_t bytes = key_bytes + value_bytes;
    sorter s = {.sort = sort, .bits = bits, .length = sort.in.keys->capacity};
    const awi_stream_needs needs = {{sort.in.keys, sort.in.values, sort.out.keys, sort.out.values},
                                    WHOLE_COPIES * bytes,
                                    PIECE_COPIES * bytes + INDEX_COPIES * sizeof(uint32_t),
                                    true};
    if (!awi_stream_open(&s.stream, call, needs))
        return false;
    if (awi_ok(call))
        sort_in_two_passes(&s, key_bytes, value_bytes);
    awi_stream_close(&s.stream);
    free(s.keys);
    free(s.values);
    return true;
}
