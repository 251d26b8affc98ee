/* Each piece is sorted into its place in the output. Then, from the last but one back to the first,
 * a piece moves to scratch memory and is merged with all that follows it.
 *
 * That merge writes over its second input. It is safe a chunk at a time through a small buffer,
 * since no item of that input moves to a later place than it has. */
#include "primitives/limits/piece_sort.h"

#include "expr/footprint.h"
#include "primitives/merge/merge.h"
#include "primitives/radix/radix.h"
#include "runtime/rehearsal.h"
#include "support/numbers.h"

enum {
    /* The merges move the data about once for each piece. */
    MAX_PIECES = 32,
    CHUNKS_PER_PIECE = 3,
    /* Chunks start at a multiple of this many items, so that they are as aligned as the whole. */
    CHUNK_ALIGNMENT = 64,
    /* No way of sorting takes more than this many copies of the data, and this much besides. */
    AMPLE_COPIES = 8,
    AMPLE_EXTRA_BYTES = 64 << 20
};

static const awi_tuning_row split_rows[] = {{"", 4, {64, 1, 1, 1}}};
static const awi_family split_family = AWI_FAMILY("merge_splits", split_rows);

typedef struct piece_sort {
    awi_radix_sort whole;
    const awi_function *less;
    uint64_t chunk; /* In items. */
} piece_sort;

static uint64_t piece_items(const piece_sort *sort)
{
    return CHUNKS_PER_PIECE * sort->chunk;
}

static awi_pairs slice_pairs(awi_call *call, awi_pairs pairs, uint64_t start, uint64_t count)
{
    count = awi_min(count, pairs.keys->capacity - start);
    return (awi_pairs){awi_slice(call, pairs.keys, start, count),
                       pairs.values ? awi_slice(call, pairs.values, start, count) : NULL};
}

static awi_pairs as_long_as(awi_call *call, awi_pairs pairs, const awi_range *model)
{
    return (awi_pairs){awi_as_long_as(call, pairs.keys, model),
                       pairs.values ? awi_as_long_as(call, pairs.values, model) : NULL};
}

/* Up to `count` pairs of the output from `start`, ending where the input does. */
static awi_pairs part_of_output(awi_call *call, const piece_sort *sort, uint64_t start,
                                uint64_t count)
{
    const awi_pairs model = slice_pairs(call, sort->whole.in, start, count);
    return as_long_as(call, slice_pairs(call, sort->whole.out, start, count), model.keys);
}

static const awi_range *plan_splits(awi_call *call, const piece_sort *sort, const awi_range *a,
                                    const awi_range *b, uint64_t chunks)
{
    const awi_range *const splits = awi_scratch(call, AW_U64, 2 * (chunks + 1));
    const awi_tile tile =
        awi_choose_tile(call, &split_family, (awi_demand){.item_bytes = awi_size_of(a->type)});
    awi_program *const program = awi_program_new(call, "device/merge_splits.cl", tile);
    awi_range_slot(program, "a", a);
    awi_range_slot(program, "b", b);
    awi_range_slot(program, "splits", splits);
    awi_function_slot(program, "less", sort->less, awi_comparison_of(a->type));
    AWI_LAUNCH(program, "merge_splits", awi_divide_up(chunks + 1, tile.group_size),
               awi_arg_u64(sort->chunk));
    return splits;
}

/* One input's share of a run of chunks: from `splits[first]` to `splits[last]`, at most `most`. */
static awi_pairs share_of(awi_call *call, awi_pairs input, const awi_range *splits, uint64_t first,
                          uint64_t last, uint64_t most)
{
    const awi_range **const members[] = {&input.keys, &input.values};
    for (size_t i = 0; i < AWI_COUNT_OF(members) && *members[i]; i++)
        *members[i] = awi_drop(call, awi_take(call, *members[i], awi_slice(call, splits, last, 1)),
                               awi_slice(call, splits, first, 1));
    return slice_pairs(call, input, 0, most);
}

static void plan_chunks(awi_call *call, const piece_sort *sort, awi_merge merge,
                        const awi_range *splits, uint64_t first, uint64_t count)
{
    const uint64_t last = first + count, most = count * sort->chunk;
    merge.a = share_of(call, merge.a, splits, 2 * first, 2 * last, most);
    merge.b = share_of(call, merge.b, splits, 2 * first + 1, 2 * last + 1, most);
    const uint64_t mark = awi_scratch_mark(call);
    awi_plan_merge(call, merge);
    awi_scratch_release(call, mark);
}

/* Merges the piece at `start` with the sorted pairs after it. Only the splits and the copies heed a
 * length on the device, which keeps the merge's views simple. */
static void plan_insertion(awi_call *call, const piece_sort *sort, uint64_t start)
{
    const uint64_t mark = awi_scratch_mark(call), piece = piece_items(sort);
    const uint64_t chunks = awi_divide_up(sort->whole.in.keys->capacity - start, sort->chunk);
    const awi_pairs place = slice_pairs(call, sort->whole.out, start, piece);
    const awi_pairs used = part_of_output(call, sort, start, piece);
    awi_merge merge = {.a = awi_radix_scratch(call, place),
                       .b = slice_pairs(call, sort->whole.out, start + piece, UINT64_MAX),
                       .out = place,
                       .less = sort->less};
    const awi_pairs buffer = awi_radix_scratch(call, slice_pairs(call, place, 0, sort->chunk));
    awi_plan_copy_pairs(call, used, merge.a);
    const awi_range *const splits =
        plan_splits(call, sort, awi_as_long_as(call, merge.a.keys, used.keys),
                    part_of_output(call, sort, start + piece, UINT64_MAX).keys, chunks);

    /* The piece's own place is vacant, so needs no buffer. */
    plan_chunks(call, sort, merge, splits, 0, CHUNKS_PER_PIECE);
    merge.out = buffer;
    for (uint64_t chunk = CHUNKS_PER_PIECE; chunk < chunks && awi_ok(call); chunk++) {
        const awi_pairs target =
            part_of_output(call, sort, start + chunk * sort->chunk, sort->chunk);
        plan_chunks(call, sort, merge, splits, chunk, 1);
        awi_plan_copy_pairs(call, as_long_as(call, buffer, target.keys), target);
    }
    awi_scratch_release(call, mark);
}

static void plan_pieces(awi_call *call, const void *job)
{
    const piece_sort *const sort = job;
    const uint64_t piece = piece_items(sort),
                   pieces = awi_divide_up(sort->whole.in.keys->capacity, piece);
    for (uint64_t i = 0; i < pieces && awi_ok(call); i++) {
        awi_radix_sort part = sort->whole;
        part.in = slice_pairs(call, part.in, i * piece, piece);
        part.out = part_of_output(call, sort, i * piece, piece);
        awi_plan_radix_sort(call, part);
    }
    for (uint64_t i = pieces - 1; i > 0 && awi_ok(call); i--)
        plan_insertion(call, sort, (i - 1) * piece);
}

static void plan_whole(awi_call *call, const void *sort)
{
    awi_plan_radix_sort(call, *(const awi_radix_sort *)sort);
}

/* The sort's order as a function; NULL for some of a float's bits, which no function sees. */
static const awi_function *order_of(awi_call *call, const awi_radix_sort *sort)
{
    const aw_type type = sort->in.keys->type;
    const uint32_t key_bits = 8 * awi_size_of(type), width = sort->end_bit - sort->begin_bit;
    if (width == key_bits)
        return awi_builtin(call, sort->descending ? AW_OPERATOR_GREATER : AW_OPERATOR_LESS);
    if (!awi_is_integer(type))
        return NULL;
    const uint64_t sign = (uint64_t)(awi_scalar_of(type)->kind == AWI_SIGNED) << (key_bits - 1);
    const awi_range *const flip = awi_number(call, sort->descending ? ~sign : sign);
    const awi_range *const mask =
        awi_number(call, ((UINT64_C(1) << width) - 1) << sort->begin_bit % 64);
    const awi_function *less = awi_expr(call, "((a ^ flip) & mask) < ((b ^ flip) & mask)");
    less = awi_bind(call, less, (awi_binding){"flip", AWI_PART_BOUND_VALUE, flip});
    return awi_bind(call, less, (awi_binding){"mask", AWI_PART_BOUND_VALUE, mask});
}

/* Whether a piece of `out` can be read back, and writing it changes no other piece of `in`. */
static bool keeps_pieces_apart(awi_call *call, awi_pairs in, const awi_range *out)
{
    if (!awi_radix_is_storage(out))
        return false;
    const awi_range *const entries =
        in.values ? awi_zip(call, AWI_RANGES(in.keys, in.values)) : in.keys;
    const awi_footprint *const reads = awi_range_footprints(call, entries, false, false);
    for (const awi_footprint *write = awi_range_footprints(call, out, true, false); write;
         write = write->next)
        for (const awi_footprint *read = reads; read && write->written; read = read->next)
            if (awi_footprints_overlap(read, write) && !awi_footprints_coincide(read, write))
                return false;
    return true;
}

/* The memory beneath an output, which has room for `count` items whatever its own length. */
static const awi_range *memory_of(awi_call *call, const awi_range *out, uint64_t count)
{
    while (out && out->kind != AWI_MEMORY)
        out = out->children[0];
    return out ? awi_slice(call, out, 0, count) : NULL;
}

/* Plans the fewest pieces that fit, and returns whether any number does. */
static bool plan_if_pieces_fit(awi_call *call, const awi_radix_sort *whole, uint64_t bytes)
{
    piece_sort sort = {*whole, order_of(call, whole)};
    if (!sort.less || !keeps_pieces_apart(call, whole->in, whole->out.keys) ||
        (whole->out.values && !keeps_pieces_apart(call, whole->in, whole->out.values)))
        return false;
    const uint64_t capacity = whole->in.keys->capacity;
    sort.whole.out = (awi_pairs){memory_of(call, whole->out.keys, capacity),
                                 memory_of(call, whole->out.values, capacity)};
    const uint64_t fewest =
        awi_divide_up(bytes + bytes / CHUNKS_PER_PIECE, awi_max(awi_scratch_room(call), 1));
    for (uint64_t pieces = awi_max(fewest, 2); pieces <= MAX_PIECES; pieces++) {
        sort.chunk =
            awi_round_up(awi_divide_up(capacity, pieces * CHUNKS_PER_PIECE), CHUNK_ALIGNMENT);
        if (awi_fits(call, plan_pieces, &sort)) {
            plan_pieces(call, &sort);
            return true;
        }
    }
    return false;
}

void awi_plan_bounded_sort(awi_call *call, awi_radix_sort sort)
{
    const uint64_t bytes =
        sort.in.keys->capacity * (awi_size_of(sort.in.keys->type) +
                                  (sort.in.values ? awi_size_of(sort.in.values->type) : 0));
    const bool fits = !bytes ||
                      awi_scratch_room(call) >= AMPLE_COPIES * bytes + AMPLE_EXTRA_BYTES ||
                      awi_fits(call, plan_whole, &sort);
    /* If nothing fits, the refusal says what the whole would need. */
    if (fits || !plan_if_pieces_fit(call, &sort, bytes))
        awi_plan_radix_sort(call, sort);
}
