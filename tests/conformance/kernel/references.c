#include "references.h"

#include <string.h>

/* In the references for one item a work-item, `i` goes through each work-item's first. */

static bool votes(affine map)
{
    return map.shift % 3 == 0;
}

static affine lanes_with_label(const team *tile, uint32_t label)
{
    uint64_t mask = 0;
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        mask |= (uint64_t)(tile->in[i].shift % 3 == label) << i / tile->items;
    return (affine){(uint32_t)mask, (uint32_t)(mask >> 32)};
}

static void give_all(const team *tile, affine *out, affine result)
{
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        out[i] = result;
}

static void ballot(const team *tile, affine *out)
{
    give_all(tile, out, lanes_with_label(tile, 0));
}

static void match(const team *tile, affine *out)
{
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        out[i] = lanes_with_label(tile, tile->in[i].shift % 3);
}

static void shuffle(const team *tile, affine *out)
{
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        out[i] = tile->in[(size_t)(tile->in[i].shift % tile->size) * tile->items];
}

static void count_any_all(const team *tile, affine *out)
{
    uint32_t voters = 0;
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        voters += votes(tile->in[i]);
    const bool all_hold = tile->count > (tile->size - 1) * tile->items;
    give_all(tile, out, (affine){voters, (voters > 0) + 2U * all_hold});
}

static void sum_before(const team *tile, affine *out)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < tile->count; i += tile->items) {
        out[i].scale = sum;
        sum += tile->in[i].shift;
    }
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        out[i].shift = sum;
}

static void count_before(const team *tile, affine *out)
{
    for (uint32_t i = 0, voters = 0; i < tile->count; i += tile->items) {
        out[i] = (affine){voters, 0};
        voters += votes(tile->in[i]);
    }
}

static const affine identity = {1, 0};

/* Composes every `step`th item of [begin, end). */
static affine fold(const team *tile, uint32_t begin, uint32_t end, uint32_t step)
{
    affine sum = identity;
    for (uint32_t i = begin; i < end; i += step)
        sum = compose(sum, tile->in[i]);
    return sum;
}

static void scan(const team *tile, affine *out, uint32_t step, bool is_exclusive)
{
    affine sum = is_exclusive ? tile->outside : identity;
    for (uint32_t i = 0; i < tile->count; i += step) {
        const affine next = compose(sum, tile->in[i]);
        out[i] = is_exclusive ? sum : next;
        sum = next;
    }
}

static void inclusive_scan(const team *tile, affine *out)
{
    scan(tile, out, tile->items, false);
}

static void exclusive_scan(const team *tile, affine *out)
{
    scan(tile, out, tile->items, true);
}

static void inclusive_scan_tile(const team *tile, affine *out)
{
    scan(tile, out, 1, false);
}

static void exclusive_scan_tile(const team *tile, affine *out)
{
    scan(tile, out, 1, true);
}

static void reduce(const team *tile, affine *out)
{
    if (tile->count)
        out[0] = fold(tile, 0, tile->count, tile->items);
}

static void reduce_tile(const team *tile, affine *out)
{
    give_all(tile, out, fold(tile, 0, tile->count, 1));
}

static void reduce_tile_after_init(const team *tile, affine *out)
{
    give_all(tile, out, compose(tile->outside, fold(tile, 0, tile->count, 1)));
}

static void segments(const team *tile, affine *out, bool reduces)
{
    for (uint32_t i = 0, head = 0; i < tile->count; i += tile->items) {
        if (tile->in[i].shift % 7 == 0)
            head = i;
        out[reduces ? head : i] = fold(tile, head, i + 1, tile->items);
    }
}

static void segmented_scan(const team *tile, affine *out)
{
    segments(tile, out, false);
}

static void segmented_reduce(const team *tile, affine *out)
{
    segments(tile, out, true);
}

static void reduce_batched(const team *tile, affine *out)
{
    const uint32_t end = tile->count - tile->count % tile->items;
    for (uint32_t k = 0; end && k < tile->items; k++)
        out[k] = fold(tile, k, end, tile->items);
}

static void greatest_byte_before(const team *tile, affine *out)
{
    for (uint32_t i = 0, most = 9; i < tile->count; i += tile->items) {
        out[i] = (affine){most, 0};
        if ((uint8_t)tile->in[i].shift > most)
            most = (uint8_t)tile->in[i].shift;
    }
}

static void unchanged(const team *tile, affine *out)
{
    memcpy(out, tile->in, tile->count * sizeof *out);
}

static void reversed(const team *tile, affine *out)
{
    for (uint32_t i = 0; i < tile->count; i++)
        out[i] = tile->in[tile->count - 1 - i];
}

/* `side` is -1 or 1. */
static affine neighbour(const team *tile, uint32_t i, int side)
{
    const uint32_t other = i + (uint32_t)side;
    return other < tile->count ? tile->in[other] : tile->outside;
}

static bool has_neighbour(const team *tile, uint32_t i, int side)
{
    return i + (uint32_t)side < tile->count || tile->count % 2;
}

static void previous(const team *tile, affine *out)
{
    for (uint32_t i = 0; i < tile->count; i++)
        out[i] = neighbour(tile, i, -1);
}

static void next(const team *tile, affine *out)
{
    for (uint32_t i = 0; i < tile->count; i++)
        out[i] = neighbour(tile, i, 1);
}

static void subtract(const team *tile, affine *out, int side)
{
    for (uint32_t i = 0; i < tile->count; i++) {
        const affine other = has_neighbour(tile, i, side) ? neighbour(tile, i, side) : (affine){0};
        out[i] = (affine){tile->in[i].scale - other.scale, tile->in[i].shift - other.shift};
    }
}

static void subtract_left(const team *tile, affine *out)
{
    subtract(tile, out, -1);
}

static void subtract_right(const team *tile, affine *out)
{
    subtract(tile, out, 1);
}

static bool ends_run(const team *tile, uint32_t i, int side)
{
    return !has_neighbour(tile, i, side) ||
           (neighbour(tile, i, side).shift ^ tile->in[i].shift) & 1;
}

static void heads_and_tails(const team *tile, affine *out)
{
    for (uint32_t i = 0; i < tile->count; i++)
        out[i] = (affine){ends_run(tile, i, -1), ends_run(tile, i, 1)};
}

/* The stable order of the tile by bits of its shifts' remainders. */
static const uint32_t *order_by(const team *tile, aw_type type, uint64_t modulus, uint32_t mask)
{
    uint32_t *const keys = host_items(tile->t, AW_U32, tile->count);
    for (uint32_t i = 0; i < tile->count; i++)
        keys[i] = (uint32_t)(tile->in[i].shift % modulus) & mask;
    return stable_order(tile->t, type, keys, tile->count, false);
}

static void reorder(const team *tile, affine *out, const uint32_t *order)
{
    for (uint32_t i = 0; i < tile->count; i++)
        out[i] = tile->in[order[i]];
}

static void merge_sort(const team *tile, affine *out)
{
    reorder(tile, out, order_by(tile, AW_U32, CLASSES, UINT32_MAX));
}

static void top(const team *tile, affine *out)
{
    merge_sort(tile, out);
    for (uint32_t i = tile->count / 3 + 1; i < tile->count; i++)
        out[i] = tile->in[i];
}

static void radix_sort(const team *tile, affine *out)
{
    reorder(tile, out, order_by(tile, AW_U32, KEYS, (1U << END_BIT) - (1U << BEGIN_BIT)));
}

static void radix_sort_floats(const team *tile, affine *out)
{
    const uint32_t *const order = order_by(tile, AW_F32, UINT64_MAX, UINT32_MAX);
    for (uint32_t i = 0; i < tile->count; i++)
        out[i] = (affine){tile->in[order[i]].shift, 0};
}

static void radix_rank(const team *tile, affine *out)
{
    const uint32_t mask = (1U << DIGIT_BITS) - 1;
    const uint32_t *const order = order_by(tile, AW_U32, KEYS, mask);
    for (uint32_t i = 0, start = 0; i < tile->count; i++) {
        if ((tile->in[order[i]].shift % KEYS ^ tile->in[order[start]].shift % KEYS) & mask)
            start = i;
        out[order[i]] = (affine){i, start};
    }
}

static void histogram(const team *tile, affine *out)
{
    uint32_t bins[KEYS] = {0};
    for (uint32_t i = 0; i < tile->count; i++)
        bins[tile->in[i].shift % KEYS] += i < tile->count / 2 ? 2 : 1;
    for (uint32_t i = 0; i < tile->count; i += tile->items)
        out[i] = (affine){bins[tile->in[i].shift % BINS], 0};
}

static void decode_runs(const team *tile, affine *out)
{
    const uint32_t room = tile->size * tile->items;
    uint32_t total = 0;
    for (uint32_t run = 0; run < tile->count; run++)
        for (uint32_t offset = 0; offset + 2 < tile->in[run].shift % 6; offset++, total++)
            if (total < room)
                out[total] = (affine){tile->in[run].scale, offset};
    for (uint32_t i = 0; i < total && i < room; i++)
        out[i].shift += total * 4;
}

#define EXCHANGES(team, scope)                                           \
    {team "_load", scope, unchanged}, {team "_store", scope, unchanged}, \
        {team "_blocked_to_striped", scope, unchanged},                  \
        {team "_striped_to_blocked", scope, unchanged},                  \
        {team "_scatter_to_blocked", scope, reversed},                   \
    {                                                                    \
        team "_scatter_to_striped", scope, reversed                      \
    }

enum { MAX_RESULTS = 16 };

static const struct {
    const char *kernel;
    collective results[MAX_RESULTS];
} kernels[] = {
    {"votes",
     {{"aw_ballot", WARP, ballot},
      {"aw_match", WARP, match},
      {"shuffle", WARP, shuffle},
      {"aw_warp_count, _any and _all", WARP, count_any_all},
      {"aw_block_count, _any and _all", BLOCK, count_any_all},
      {"aw_block_sum_before", BLOCK, sum_before},
      {"aw_block_count_before", BLOCK, count_before}}},
    {"warp_scans",
     {{"warp_inclusive_scan", WARP, inclusive_scan},
      {"warp_exclusive_scan", WARP, exclusive_scan},
      {"warp_reduce", WARP, reduce},
      {"warp_segmented_scan", WARP, segmented_scan},
      {"warp_segmented_reduce", WARP, segmented_reduce},
      {"warp_reduce_batched", WARP, reduce_batched}}},
    {"block_scans",
     {{"block_reduce_tile", BLOCK, reduce_tile},
      {"block_inclusive_scan", BLOCK, inclusive_scan},
      {"block_exclusive_scan", BLOCK, greatest_byte_before},
      {"the sum of block_inclusive_scan_tile", BLOCK, reduce_tile},
      {"block_inclusive_scan_tile", BLOCK, inclusive_scan_tile},
      {"the sum of block_exclusive_scan_tile", BLOCK, reduce_tile_after_init},
      {"block_exclusive_scan_tile", BLOCK, exclusive_scan_tile}}},
    {"exchanges",
     {EXCHANGES("warp", WARP), EXCHANGES("block", BLOCK), {"block_shuffle", BLOCK, shuffle}}},
    {"neighbours",
     {{"block_previous", BLOCK, previous},
      {"block_next", BLOCK, next},
      {"block_subtract_left", BLOCK, subtract_left},
      {"block_subtract_right", BLOCK, subtract_right},
      {"block_flag_heads and _tails", BLOCK, heads_and_tails}}},
    {"merge_sorts",
     {{"warp_merge_sort", WARP, merge_sort}, {"block_merge_sort", BLOCK, merge_sort}}},
    {"tops", {{"warp_top", WARP, top}, {"block_top", BLOCK, top}}},
    {"radix_sorts",
     {{"block_radix_sort", BLOCK, radix_sort},
      {"block_radix_sort of floats", BLOCK, radix_sort_floats},
      {"block_radix_rank", BLOCK, radix_rank}}},
    {"tallies", {{"block_histogram", BLOCK, histogram}, {"decode_runs", BLOCK, decode_runs}}},
};

const collective *collectives_of(const char *kernel)
{
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (strcmp(kernels[i].kernel, kernel) == 0)
            return kernels[i].results;
    return NULL;
}
