/* Short segments are sorted in local memory. The rest are merged, which takes few launches, or in a
 * long input go through the passes of a radix sort, which move them fewer times. */
#include "primitives/segments/ragged_sort.h"

#include "primitives/engine/tile.h"
#include "primitives/segments/sort_parts.h"
#include "primitives/sort/moves.h"
#include "primitives/sort/radix_program.h"
#include "runtime/faults.h"
#include "runtime/tile_state.h"
#include "support/numbers.h"

enum {
    /* Shares differ in cost, so there are this many for each work-group that runs at once. */
    WAVES = 8,
    /* A tile is to hold segments of this many times the mean: among many, and among few. */
    SPREAD = 4,
    SPREAD_OF_FEW = 2,
    MOST_GROWTH = 4, /* Of a tile that is doubled twice. */
    /* Up to this many segments for each compute unit get a work-group each. */
    MAX_SEGMENTS_A_UNIT = 4,
    /* The local memory that a tile's demand leaves out. */
    SPARE_LOCAL_BYTES = 8192,
    /* Up to this many keys, one work-group that sorts them all is as fast as several. */
    ONE_TILE_ITEMS = 2048,
    /* For keys of more digits than this, merges are as fast: among many segments, and among few,
     * where the time is that of the longest. */
    MAX_RANKED_DIGITS = 2,
    MAX_RANKED_DIGITS_OF_FEW = 4,
    /* With fewer, the warps' counts of digits would crowd out the keys. */
    MIN_RANKING_LANES = 32,
    /* Where a run comes from, if segments lie apart. */
    SOURCE_BYTES = 9,
    /* In a longer input, launches cost less than the merges of one huge segment could. */
    MAX_MERGED_WAVES = 16,
    LAUNCHES_A_PASS = 3
};

/* The layout of cl/device/segments/sort_lists.cl. */
enum { STRETCHES, MOST_STRETCHES, HAS_BAD_OFFSETS, HEADER_WORDS };

typedef struct ragged_sort {
    const awi_radix_sort *sort;
    awi_segments segments;
    awi_tile tile;
    uint64_t capacity, mean_length;
    uint64_t most_merged; /* If not 0, a longer segment that is alone in a batch goes by digits. */
    bool has_phases;      /* Whether the device can run cl/device/engine/phases.cl. */
    bool is_by_segments;  /* They are so few that each can have a work-group. */
} ragged_sort;

/* Returns whether the device has room for work-groups of twice the size. */
static bool double_groups(const aw_device_info *device, awi_tile *tile, bool halves_runs)
{
    if (2 * tile->group_size > device->max_group_size || tile->rows > 1 ||
        2 * tile->local_bytes + SPARE_LOCAL_BYTES > device->local_bytes ||
        tile->packet <= AWI_MIN_RUN)
        return false;
    tile->group_size *= 2;
    tile->packet /= halves_runs ? 2 : 1;
    tile->local_bytes *= halves_runs ? 1 : 2;
    tile->items = tile->group_size * tile->packet;
    tile->max_groups = (uint32_t)awi_max(device->compute_units, tile->max_groups / 2);
    return true;
}

/* A segment that fits a tile is spared the merges through memory, so work-groups double if that
 * makes many more fit. With so few segments that the device stays half idle they double anyway, if
 * only to have half as long runs. */
static void widen(const aw_device_info *device, ragged_sort *r, uint64_t longest, bool is_ranked)
{
    awi_tile *const tile = &r->tile;
    const uint64_t mean = r->mean_length;
    const bool are_few = r->is_by_segments && 2 * r->segments.each->capacity <= tile->max_groups;
    /* Among many long segments, merges fill the device, and cost less than such large tiles. */
    const bool may_chase = r->is_by_segments && mean <= (uint64_t)MOST_GROWTH * tile->items;
    const bool gains =
        mean > tile->items ? may_chase : !is_ranked && SPREAD_OF_FEW * mean > tile->items;
    if ((are_few || gains) && double_groups(device, tile, longest <= tile->items) && may_chase &&
        mean > tile->items)
        double_groups(device, tile, false);
}

/* The length from which a lone segment is better sorted by digits; 0 if hardly any will be. */
static uint64_t digits_threshold(const aw_device_info *device, const ragged_sort *r)
{
    const uint32_t digits = awi_radix_passes(r->sort);
    const uint64_t threshold =
        r->is_by_segments ? (uint64_t)AWI_MERGED_LENGTH_A_PASS * digits : awi_most_merged(r->sort);
    const bool suits = device->lane_width >= MIN_RANKING_LANES && 2 * r->mean_length > threshold &&
                       digits <= (r->is_by_segments ? MAX_RANKED_DIGITS_OF_FEW : MAX_RANKED_DIGITS);
    return suits ? threshold : 0;
}

static ragged_sort describe(awi_call *call, const awi_radix_sort *sort, awi_segments segments)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const uint64_t count = segments.each->capacity;
    ragged_sort r = {sort, segments, .capacity = sort->in.keys->capacity};
    r.mean_length = awi_mean_length(segments, sort->in.keys);
    r.has_phases = awi_posts_order_memory(call, 0);
    r.is_by_segments = count && count <= (uint64_t)MAX_SEGMENTS_A_UNIT * device->compute_units;
    /* Without phases, a tile that some segment might not fit costs launches; with them, buffers. */
    const uint64_t likely =
        awi_min((r.is_by_segments ? SPREAD_OF_FEW : SPREAD) * r.mean_length, r.capacity);
    const uint64_t longest = r.has_phases && r.capacity > ONE_TILE_ITEMS ? likely : r.capacity;
    const uint64_t threshold = digits_threshold(device, &r);
    r.tile = awi_batch_tile(call, sort, longest, false,
                            (segments.are_apart ? SOURCE_BYTES * device->lane_width : 0) +
                                (threshold ? AWI_RADIX_DIGITS * (uint32_t)sizeof(uint32_t) : 0));
    widen(device, &r, longest, threshold && awi_radix_passes(sort) <= MAX_RANKED_DIGITS);
    /* Work-groups that each have a compute unit need not spare registers for others. */
    if (r.is_by_segments && count + awi_tile_count(r.tile, r.capacity) <= device->compute_units)
        r.tile.max_groups = device->compute_units;
    r.most_merged = r.tile.rows == 1 && threshold < r.tile.items ? threshold : 0;
    return r;
}

/* A program for a file that includes sort_short.cl. */
static awi_balance new_program(awi_call *call, const ragged_sort *r, const char *file,
                               uint32_t stretch_items, bool has_phases)
{
    awi_program *const program = awi_batch_program(call, file, r->tile, r->sort);
    awi_radix_move_slots(program, r->sort->in, r->sort->out);
    awi_define(program, "SORT_STRETCH_ITEMS", stretch_items);
    awi_define(program, "SORT_HAS_PHASES", has_phases);
    awi_define(program, "SORT_BY_SEGMENTS", r->is_by_segments);
    awi_define(program, "SORT_MOST_MERGED", (int64_t)r->most_merged);
    if (r->segments.are_apart)
        awi_site_slot(call, program, "overlap",
                      awi_fault(call, AW_ERROR_DATA, r->segments.each->label, "segments overlap"));
    /* A tile of segments needs more workers than it has, as their last runs are short. Where there
     * are work-groups to spare, half a tile saves each a second batch. */
    awi_tile share = r->tile;
    if (r->capacity < (uint64_t)share.max_groups * share.items / 2)
        share.items /= 2;
    share.max_groups *= WAVES;
    awi_balance balance = awi_balance_of(call, program, share, r->segments, r->sort->in.keys);
    /* In phases, work-groups with spare shares stay to merge the long segments. */
    if (r->is_by_segments)
        balance.groups =
            r->segments.each->capacity + (has_phases ? awi_chunk_count(r->tile, r->capacity) : 0);
    return balance;
}

static uint64_t most_stretches(const ragged_sort *r, uint32_t stretch_items)
{
    return r->capacity / (r->tile.items + 1) + r->capacity / stretch_items;
}

/* Sorts the short segments, and returns the header of the `list` of the others. */
static const awi_range *plan_short(awi_call *call, awi_balance balance, const awi_range *list)
{
    const awi_range *const header = awi_scratch(call, AW_U32, HEADER_WORDS);
    awi_plan_zero(call, header);
    AWI_LAUNCH(balance.program, "sort_short", balance.groups, awi_arg_scratch(header),
               awi_arg_scratch(list));
    return header;
}

/* No segment is long, so there is no list. */
static void plan_one_tile(awi_call *call, const ragged_sort *r)
{
    const awi_balance balance =
        new_program(call, r, "device/segments/sort_short.cl", r->tile.items, false);
    AWI_LAUNCH(balance.program, "sort_short", balance.groups, awi_arg_buffer(NULL),
               awi_arg_buffer(NULL));
}

/* Room for the list of tiles, and then for two copies of the entries; in entries of the list. */
static uint64_t merging_room(awi_call *call, const ragged_sort *r)
{
    const uint64_t spare_bytes = 2 * r->capacity * awi_radix_entry_bytes(call, r->sort->in);
    return most_stretches(r, r->tile.items) +
           awi_divide_up(spare_bytes, awi_size_of(AWI_STRETCH_TYPE));
}

/* The rounds that merge the sorted tiles of a segment of `length`. */
static uint32_t merge_rounds(const ragged_sort *r, uint64_t length)
{
    return awi_bit_width(awi_tile_count(r->tile, length) - 1);
}

static void plan_merges(awi_call *call, const ragged_sort *r)
{
    const awi_balance balance =
        new_program(call, r, "device/segments/sort_merges.cl", r->tile.items, r->has_phases);
    const awi_range *const list = awi_scratch(call, AWI_STRETCH_TYPE, merging_room(call, r));
    if (r->has_phases) {
        awi_range_slot(balance.program, "share_count", awi_number(call, balance.groups));
        AWI_LAUNCH(balance.program, "sort_in_phases",
                   r->is_by_segments ? balance.groups : awi_min(balance.groups, r->tile.max_groups),
                   awi_arg_scratch(list), awi_take_tile_slots(call, 0, 0).words);
        return;
    }
    const awi_range *const header = plan_short(call, balance, list);
    for (uint32_t round = 0; round <= merge_rounds(r, r->capacity); round++)
        AWI_LAUNCH(balance.program, "sort_round", most_stretches(r, r->tile.items),
                   awi_arg_scratch(list), awi_arg_scratch(header), awi_arg_u32(round));
}

static void plan_passes(awi_call *call, const ragged_sort *r)
{
    awi_stretches stretches = awi_choose_stretches(call, r->sort);
    stretches.may_overlap = r->segments.are_apart;
    stretches.entries = awi_scratch(call, AWI_STRETCH_TYPE, most_stretches(r, stretches.items));
    const awi_range *const header = plan_short(
        call, new_program(call, r, "device/segments/sort_short.cl", stretches.items, false),
        stretches.entries);
    stretches.count = awi_map(call, AW_U64, awi_expr(call, "b ? 0 : a"),
                              AWI_RANGES(awi_slice(call, header, STRETCHES, 1),
                                         awi_slice(call, header, HAS_BAD_OFFSETS, 1)));
    awi_plan_stretch_passes(call, r->sort, &stretches);
}

/* A round of merges moves the long segments once, as a pass by a digit does. But a pass takes its
 * launches whether needed or not, and those last about as long as a round of one wave of tiles. */
static bool prefers_merges(awi_call *call, const ragged_sort *r)
{
    const uint64_t tiles = awi_tile_count(r->tile, r->capacity), a_wave = r->tile.max_groups;
    const uint64_t passes = awi_stretch_passes(r->sort);
    const uint64_t bytes = merging_room(call, r) * awi_size_of(AWI_STRETCH_TYPE);
    const bool has_room =
        bytes <= awi_min(awi_scratch_room(call), awi_facts_of(call)->info.max_buffer_bytes);
    const bool saves_launches =
        r->has_phases || merge_rounds(r, r->capacity) < LAUNCHES_A_PASS * passes;
    const uint64_t extra_moves = awi_what_is_left(merge_rounds(r, r->mean_length), passes);
    return saves_launches && tiles <= MAX_MERGED_WAVES * a_wave &&
           tiles * extra_moves <= passes * a_wave && has_room;
}

bool awi_merges_long_segments(awi_call *call, const awi_radix_sort *sort, awi_segments segments)
{
    const ragged_sort r = describe(call, sort, segments);
    return prefers_merges(call, &r);
}

void awi_plan_ragged_sort(awi_call *call, awi_radix_sort sort, awi_segments segments)
{
    if (awi_has_large_values(sort.in)) {
        const awi_by_index by_index = awi_carry_indices(call, &sort.in, &sort.out, true);
        awi_plan_ragged_sort(call, sort, segments);
        awi_plan_gather_values(call, by_index);
        return;
    }
    const ragged_sort r = describe(call, &sort, segments);
    if (r.capacity <= r.tile.items)
        plan_one_tile(call, &r);
    else if (prefers_merges(call, &r))
        plan_merges(call, &r);
    else
        plan_passes(call, &r);
}
