/* Each piece is sorted into its place in the output. Then, from the last but one back to the first,
 * a piece moves to scratch memory and is merged with all that follows it.
 *
 * That merge writes over its second input. It is safe a chunk at a time through a small buffer,
 * since no item of that input moves to a later place than it has. */
#include "primitives/sort/pieces.h"

#include "expr/copy.h"
#include "expr/footprint.h"
#include "primitives/engine/merge_path.h"
#include "primitives/engine/pairs.h"
#include "primitives/engine/tile.h"
#include "primitives/merge/merge.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix.h"
#include "runtime/rehearsal.h"
#include "support/numbers.h"

enum {
    /* The merges move the data about once for each piece. */
    MAX_PIECES = 32,
    CHUNKS_PER_PIECE = 3,
    /* No way of sorting takes more than this many copies of the data, and this much besides. */
    AMPLE_COPIES = 8,
    AMPLE_EXTRA_BYTES = 64 << 20
};

typedef struct piece_sort {
    awi_radix_sort whole; /* Its outputs are plain memory, as long as the input can be. */
    const awi_function *less;
    awi_tile tile; /* Of the merges. */
    uint64_t chunk_tiles;
    const awi_range *extent; /* As long as the input. */
} piece_sort;

static uint64_t chunk_items(const piece_sort *sort)
{
    return sort->chunk_tiles * sort->tile.items;
}

static uint64_t piece_items(const piece_sort *sort)
{
    return CHUNKS_PER_PIECE * chunk_items(sort);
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
    const awi_pairs part = slice_pairs(call, sort->whole.out, start, count);
    return as_long_as(call, part, awi_slice(call, sort->extent, start, part.keys->capacity));
}

/* Merges the piece at `start` with the sorted pairs after it. */
static void plan_insertion(awi_call *call, const piece_sort *sort, uint64_t start)
{
    const uint64_t mark = awi_scratch_mark(call), chunk = chunk_items(sort),
                   piece = piece_items(sort);
    const awi_pairs place = part_of_output(call, sort, start, piece);
    awi_merge merge = {.a = awi_scratch_pairs(call, place),
                       .b = part_of_output(call, sort, start + piece, UINT64_MAX),
                       .out = slice_pairs(call, sort->whole.out, start, piece),
                       .less = sort->less};
    const awi_pairs buffer = awi_scratch_pairs(call, slice_pairs(call, merge.out, 0, chunk));
    awi_plan_copy_pairs(call, place, merge.a);
    const awi_range *const cuts =
        awi_plan_merge_cuts(call, merge, sort->tile, sort->extent->capacity);

    /* The piece's own place is vacant, so needs no buffer. */
    awi_plan_merge_tiles(call, merge, sort->tile, cuts, 0, piece / sort->tile.items);
    merge.out = buffer;
    for (uint64_t done = piece; start + done < sort->extent->capacity && awi_ok(call);
         done += chunk) {
        const awi_pairs target = part_of_output(call, sort, start + done, chunk);
        awi_plan_merge_tiles(call, merge, sort->tile, cuts, done / sort->tile.items,
                             awi_tile_count(sort->tile, target.keys->capacity));
        awi_plan_copy_pairs(call, as_long_as(call, buffer, target.keys), target);
    }
    awi_scratch_release(call, mark);
}

/* A length on the device may come from a deep nest of views, so it is worked out once. */
static const awi_range *plan_extent(awi_call *call, const awi_range *in)
{
    const awi_range *const all = awi_discard(call, AW_U8, in->capacity);
    return in->dynamic ? awi_take(call, all, awi_plan_stash(call, awi_length(call, in))) : all;
}

static void plan_pieces(awi_call *call, const void *job)
{
    piece_sort sort = *(const piece_sort *)job;
    sort.extent = plan_extent(call, sort.whole.in.keys);
    const uint64_t piece = piece_items(&sort), pieces = awi_divide_up(sort.extent->capacity, piece);
    for (uint64_t i = 0; i < pieces && awi_ok(call); i++) {
        awi_radix_sort part = sort.whole;
        part.is_whole_call = false;
        part.in = slice_pairs(call, part.in, i * piece, piece);
        part.out = part_of_output(call, &sort, i * piece, piece);
        awi_plan_radix_sort(call, part);
    }
    for (uint64_t i = pieces - 1; i > 0 && awi_ok(call); i--)
        plan_insertion(call, &sort, (i - 1) * piece);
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
    if (!awi_is_storage(out))
        return false;
    const awi_footprint *const reads =
        awi_range_footprints(call, awi_entries(call, in), false, false);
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
    if (!sort.less || awi_size_of(awi_entries(call, whole->in)->type) > AWI_MAX_STAGED_BYTES ||
        !keeps_pieces_apart(call, whole->in, whole->out.keys) ||
        (whole->out.values && !keeps_pieces_apart(call, whole->in, whole->out.values)))
        return false;
    const uint64_t capacity = whole->in.keys->capacity;
    sort.whole.out = (awi_pairs){memory_of(call, whole->out.keys, capacity),
                                 memory_of(call, whole->out.values, capacity)};
    sort.tile = awi_tile_of_merge(call, whole->in);
    const uint64_t fewest =
        awi_divide_up(bytes + bytes / CHUNKS_PER_PIECE, awi_max(awi_scratch_room(call), 1));
    for (uint64_t pieces = awi_max(fewest, 2); pieces <= MAX_PIECES; pieces++) {
        sort.chunk_tiles = awi_divide_up(capacity, pieces * CHUNKS_PER_PIECE * sort.tile.items);
        if (awi_fits(call, plan_pieces, &sort)) {
            plan_pieces(call, &sort);
            return true;
        }
    }
    return false;
}

void awi_plan_bounded_sort(awi_call *call, awi_radix_sort sort)
{
    sort.is_whole_call = true;
    const uint64_t bytes =
        sort.in.keys->capacity * (awi_size_of(sort.in.keys->type) + awi_value_bytes(sort.in));
    const bool fits = !bytes ||
                      awi_scratch_room(call) >= AMPLE_COPIES * bytes + AMPLE_EXTRA_BYTES ||
                      awi_fits(call, plan_whole, &sort);
    /* If nothing fits, the refusal says what the whole would need. */
    if (fits || !plan_if_pieces_fit(call, &sort, bytes))
        awi_plan_radix_sort(call, sort);
}
