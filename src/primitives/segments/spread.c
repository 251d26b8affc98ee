/* Run-length decoding and batched copies. */
#include "primitives/segments/spread.h"

#include "expr/known.h"
#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/load_balance.h"
#include "primitives/engine/tile.h"
#include "primitives/scan.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <anywarp/segments.h>

enum {
    /* As in cl/device/segments/copy_words.cl. */
    WORD_BYTES = 16,
    /* A piece that starts anywhere touches up to this many words more than it could fill. */
    EDGE_WORDS = 2,
    /* The mean from which words are fewer than items, and better coalesced. */
    MIN_PIECE_BYTES = 24,
    /* The lengths that a work-item adds up in less time than a launch takes: if its work-group is
     * alone, and if the device is full of them. */
    MAX_LENGTHS_EACH = 16,
    MAX_LENGTHS_EACH_IF_FULL = 4,
    /* Work-groups for each that runs at once, so that the last to finish leave little idle. */
    WAVES = 4,
    MIN_TILES_A_WAVE = 4 /* With fewer, a work-group's search takes most of its time. */
};

typedef struct spread {
    const awi_range *in, *lengths, *out;
    const awi_range *room;  /* Its length limits the number of items written. */
    uint64_t most;          /* The largest sum of lengths that is not an error. */
    const char *excess;     /* What a larger one means. */
    const awi_range *sums;  /* Of the lengths, once they are planned. */
    const awi_function *op; /* Gives `out` from `in` and a rank; or NULL to convert. */
} spread;

static const char bad_length[] = "a length is negative, or their sum is too large to count";

/* What a kernel on spread.cl shares out: items, or words. */
typedef struct spread_work {
    const char *file;
    awi_family family;
    const awi_range *units; /* Only their number is used. */
    uint32_t unit_bytes, indices_a_piece;
    uint64_t largest_index;
} spread_work;

static spread_work in_items(spread *s, const char *file)
{
    return (spread_work){.file = file,
                         .family = AWI_FAMILY_SPREAD,
                         .units = s->room,
                         .unit_bytes = awi_size_of((s->op ? s->in : s->out)->type),
                         .indices_a_piece = 2,
                         .largest_index =
                             awi_max(s->in->capacity, s->lengths->capacity + s->out->capacity)};
}

static spread_work in_words(awi_call *call, spread *s, uint32_t edge_words)
{
    const uint64_t bytes = awi_size_of(s->out->type);
    const uint64_t words =
        s->out->capacity * bytes / WORD_BYTES + edge_words * s->lengths->capacity;
    return (spread_work){.file = "device/segments/copy_words.cl",
                         .family = AWI_FAMILY_COPY_WORDS,
                         .units = awi_discard(call, AW_U8, words),
                         .unit_bytes = WORD_BYTES,
                         .indices_a_piece = 4,
                         .largest_index = awi_max(s->in->capacity * bytes, words * WORD_BYTES)};
}

/* The slots of spread_sums.cl, and the scan that comes first if it needs one. */
static void plan_sums(awi_call *call, spread *s, awi_balance balance, awi_tile tile)
{
    const uint64_t count = s->lengths->capacity, each = awi_divide_up(count, tile.group_size);
    const uint64_t room = (uint64_t)MAX_LENGTHS_EACH_IF_FULL * tile.max_groups * tile.group_size;
    const bool adds_lengths = count <= MAX_LENGTHS_EACH_IF_FULL ||
                              (each <= MAX_LENGTHS_EACH && count * balance.groups <= room);
    const awi_range *const sums =
        awi_scratch(call, AW_U64, count * (adds_lengths ? balance.groups : 1));
    s->sums = awi_slice(call, sums, 0, count);
    awi_define(balance.program, "SPREAD_ADDS_LENGTHS", adds_lengths);
    awi_range_slot(balance.program, "sums", sums);
    awi_range_slot(balance.program, "room", awi_length(call, s->room));
    if (adds_lengths)
        awi_range_slot(balance.program, "lengths", awi_convert(call, s->lengths, AW_U64));
    else
        awi_plan_scan(
            call, (awi_scan){.in = s->lengths, .out = sums, .op = awi_expr(call, "add_sat(a, b)")});
}

static awi_balance new_spread_program(awi_call *call, spread *s, spread_work work)
{
    const aw_type index = awi_index_type(work.largest_index);
    const awi_tile tile =
        awi_balance_tile(call, work.family,
                         (awi_demand){.item_bytes = work.unit_bytes,
                                      .local_per_item = work.indices_a_piece * awi_size_of(index),
                                      .local_per_warp = awi_marks_bytes(call) + sizeof(uint64_t),
                                      .max_packet = 1});
    awi_tile share = tile;
    const uint64_t tiles_each = awi_tile_count(tile, work.units->capacity) / tile.max_groups;
    share.max_groups *= (uint32_t)awi_max(1, awi_min(WAVES, tiles_each / MIN_TILES_A_WAVE));
    const awi_balance balance = awi_balance_counts(call, awi_program_new(call, work.file, tile),
                                                   share, s->lengths, work.units);
    plan_sums(call, s, balance, tile);
    awi_define_type(balance.program, "spread_index", index);
    awi_keep_resident(call, balance.program, tile);
    awi_range_slot(balance.program, "in", s->op ? s->in : awi_convert(call, s->in, s->out->type));
    awi_range_slot(balance.program, "out", s->out);
    awi_range_slot(balance.program, "most", awi_number(call, awi_min(s->most, INT64_MAX)));
    awi_site_slot(call, balance.program, "bad_length",
                  awi_fault(call, AW_ERROR_DATA, s->lengths->label, s->excess));
    awi_truncation_slot(balance.program, "truncated", s->room, UINT64_MAX);
    return balance;
}

static void plan_decoding(awi_call *call, spread *s, const awi_range *count, const awi_range *ranks)
{
    const awi_balance balance =
        new_spread_program(call, s, in_items(s, "device/segments/decode.cl"));
    awi_define(balance.program, "SPREAD_HAS_RANKS", ranks != NULL);
    awi_range_slot(balance.program, "count", awi_convert(call, count, AW_U64));
    if (ranks)
        awi_range_slot(balance.program, "ranks", awi_convert(call, ranks, AW_U64));
    awi_define(balance.program, "SPREAD_HAS_OP", s->op != NULL);
    if (s->op) {
        const aw_type rank = awi_count_type(s->out->capacity);
        awi_function_slot(balance.program, "op", s->op,
                          (awi_signature){s->out->type, 2, {s->in->type, rank}});
    }
    awi_launch(balance.program, "spread", balance.groups, NULL, 0);
}

aw_status aw_run_length_decode(aw_context *context, aw_view in, aw_view lengths, aw_view out,
                               aw_view count, const aw_run_length_decode_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_run_length_decode_options *const own = AWI_OPTIONS(&call, options);
    spread s = {.excess = bad_length};
    s.in = awi_input(&call, "in", &in);
    s.lengths = awi_pair_with(&call, awi_integers_input(&call, "lengths", &lengths), s.in);
    s.room = s.out = awi_output(&call, "out", &out);
    const awi_range *const total = awi_item_output(&call, "count", &count);
    awi_require_integers(&call, total, s.out->capacity);
    const awi_range *const ranks = awi_optional_output(&call, "ranks", &own->ranks);
    if (ranks) {
        awi_require_integers(&call, ranks, awi_max(s.out->capacity, 1) - 1);
        s.room = awi_fit(&call, s.out, ranks);
    }
    if (awi_given(&own->op.parts))
        s.op = awi_mapping_input(&call, "op", &own->op);
    if (awi_accept(&call)) {
        s.most = awi_largest(total->type);
        plan_decoding(&call, &s, total, ranks);
    }
    return awi_finish(&call);
}

/* What the addresses of all items are multiples of, as 1, 4 or 16; or 0 if pieces cannot be copied
 * by words, or are too short to gain by it. */
static uint32_t word_alignment(spread *s)
{
    const uint64_t bytes = awi_size_of(s->out->type);
    if (!awi_is_contiguous(s->in) || !awi_is_contiguous(s->out) ||
        !awi_same_type(s->in->type, s->out->type) ||
        s->out->capacity * bytes <= s->lengths->capacity * MIN_PIECE_BYTES)
        return 0;
    const uint64_t all = bytes | awi_address_of(s->in) | awi_address_of(s->out);
    return all % WORD_BYTES == 0 ? WORD_BYTES : all % sizeof(uint32_t) == 0 ? sizeof(uint32_t) : 1;
}

static void plan_copies(awi_call *call, spread *s, const awi_range *starts,
                        const awi_range *out_starts)
{
    const uint32_t alignment = word_alignment(s),
                   edge_words = alignment < WORD_BYTES ? EDGE_WORDS : 0;
    const awi_balance balance = new_spread_program(
        call, s,
        alignment ? in_words(call, s, edge_words) : in_items(s, "device/segments/copy_items.cl"));
    awi_define(balance.program, "COPY_ALIGNMENT", alignment);
    awi_define(balance.program, "COPY_EDGE_WORDS", edge_words);
    awi_define(balance.program, "COPY_HAS_OUT_STARTS", out_starts != NULL);
    awi_range_slot(balance.program, "starts", awi_convert(call, starts, AW_U64));
    if (out_starts)
        awi_range_slot(balance.program, "out_starts", awi_convert(call, out_starts, AW_U64));
    awi_site_slot(call, balance.program, "bad_start",
                  awi_fault(call, AW_ERROR_DATA, "starts", "a piece is not within `in`"));
    awi_site_slot(call, balance.program, "bad_out_start",
                  awi_fault(call, AW_ERROR_DATA, "out_starts", "a piece is not within `out`"));
    awi_launch(balance.program, "spread", balance.groups, NULL, 0);
}

const awi_range *awi_plan_indices_of_pieces(awi_call *call, const awi_range *starts,
                                            const awi_range *lengths, const awi_range *out)
{
    spread s = {awi_counting(call, out->type, 0, out->capacity),
                lengths,
                out,
                out,
                out->capacity,
                "segments overlap"};
    plan_copies(call, &s, starts, NULL);
    return s.sums;
}

aw_status aw_batched_copy(aw_context *context, aw_view in, aw_view starts, aw_view lengths,
                          aw_view out, const aw_batched_copy_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_batched_copy_options *const own = AWI_OPTIONS(&call, options);
    spread s = {.most = UINT64_MAX, .excess = bad_length};
    s.in = awi_input(&call, "in", &in);
    const awi_range *const from = awi_integers_input(&call, "starts", &starts);
    s.lengths = awi_pair_with(&call, awi_integers_input(&call, "lengths", &lengths), from);
    s.room = s.out = awi_output(&call, "out", &out);
    const awi_range *const to = awi_optional_input(&call, "out_starts", &own->out_starts);
    if (to) {
        awi_require_integers(&call, to, 0);
        s.lengths = awi_pair_with(&call, s.lengths, to);
    }
    if (awi_accept(&call))
        plan_copies(&call, &s, from, to);
    return awi_finish(&call);
}
