/* Planning a histogram. */
#include "primitives/histogram/histogram.h"

#include "expr/known.h"
#include "expr/narrow.h"
#include "primitives/engine/chain.h"
#include "primitives/engine/tile.h"
#include "primitives/histogram/bins.h"
#include "primitives/histogram/levels.h"
#include "runtime/faults.h"
#include "support/numbers.h"

enum {
    BYTE_VALUES = 256,
    /* A work-item marks the items that it must look at again in one word. */
    MAX_PACKET = 16,
    MAX_HELD_ITEMS = 64,
    /* A larger work-group has too few registers for several channels' rules. */
    MAX_CHANNELS_GROUP = 512,
    /* One work-group clears this many totals a work-item in less time than a launch takes. */
    MAX_CLEARED_A_WORK_ITEM = 64,
    /* Local memory: the most for a table with copies, the most for any, and what is left free. */
    COPIES_BYTES = 64 << 10,
    MAX_TABLE_BYTES = 256 << 10,
    SPARE_LOCAL_BYTES = 2 << 10
};

/* The numbers are those of cl/device/histogram/cells.cl. */
typedef enum cell_kind {
    CELLS_COUNT,
    CELLS_WHOLE,
    CELLS_FLOAT,
    CELLS_PEAK,
    CELLS_FIXED,
    CELLS_FIXED_PAIR
} cell_kind;

/* One pass over the input, which sums a cell for each sample into `totals`. */
typedef struct tally {
    cell_kind kind;
    aw_type weight;          /* 0 for counts. */
    const awi_range *totals; /* Contiguous memory. */
    const awi_range *peaks;  /* For fixed point. */
} tally;

static bool is_not_u8(aw_type scalar)
{
    return scalar != AW_U8;
}

/* A work-group's table has a power of two of cells, so that few bin counts need a new program.
 * Returns whether it holds all `cells`. */
static bool describe_table(awi_call *call, awi_program *program, uint64_t cells,
                           uint32_t cell_bytes)
{
    const aw_device_info *const device = &awi_facts_of(call)->info;
    const uint64_t room = awi_min(device->local_bytes - SPARE_LOCAL_BYTES, MAX_TABLE_BYTES);
    const uint64_t wanted = awi_max(BYTE_VALUES, UINT64_C(1) << awi_bit_width(cells - 1));
    const uint64_t held = awi_min(wanted, room / cell_bytes);
    const uint64_t copies = awi_floor_power_of_two(awi_min(room, COPIES_BYTES) / cell_bytes / held);
    awi_define(program, "TABLE_CELLS", (int64_t)held);
    awi_define(program, "TABLE_COPIES", (int64_t)awi_min(copies, device->lane_width));
    awi_define(program, "TABLE_SPILLS", cells > held);
    return cells <= held;
}

/* Weights, channels or wide samples leave registers for fewer rows. `weight` is 0 for none. */
static awi_tile choose_tile(awi_call *call, const awi_range *in, aw_type weight)
{
    const aw_type item = in->type;
    const uint32_t item_bytes =
        (uint32_t)awi_max(awi_size_of(item), weight ? awi_size_of(weight) : 0);
    awi_tile tile =
        awi_choose_tile(call, AWI_FAMILY_HISTOGRAM,
                        (awi_demand){.item_bytes = item_bytes, .max_packet = MAX_PACKET});
    const bool is_narrow = awi_scalar_of(item) && item_bytes <= sizeof(uint32_t);
    const uint64_t quarters = !is_narrow ? 2 : weight ? 3 : 4;
    tile.rows =
        (uint32_t)awi_min(awi_divide_up(tile.rows * quarters, 4), MAX_HELD_ITEMS / tile.packet);
    if (!awi_scalar_of(item))
        tile.group_size = (uint32_t)awi_min(tile.group_size, MAX_CHANNELS_GROUP);
    tile.items = tile.group_size * tile.rows * tile.packet;
    return awi_leaves_units_idle(call, tile, in->capacity) ? awi_shorten_tile(call, tile) : tile;
}

static const awi_range *ones(awi_call *call, const awi_range *model)
{
    const awi_range *const one = awi_identity(call, awi_builtin(call, AW_OPERATOR_TIMES), AW_U32);
    return awi_constant(call, one, model->capacity);
}

static aw_type cell_type(tally t)
{
    return t.kind == CELLS_COUNT   ? AW_U32
           : t.kind == CELLS_FLOAT ? t.weight
           : t.kind == CELLS_FIXED ? AW_U64
                                   : t.totals->type;
}

/* No cell wraps in a work-group that takes this many items and one more tile. The fraction bits are
 * those of fixed_f32_fraction_bits() in cl/device/histogram/fixed_point.cl. */
static uint64_t max_group_items(cell_kind kind, uint64_t length)
{
    const uint64_t fraction_bits = awi_min(awi_bit_width(length) + 12, 45);
    return UINT64_C(1) << (kind == CELLS_FIXED ? 62 - fraction_bits : 31);
}

static void plan_tally(awi_call *call, const awi_histogram *h, tally t)
{
    if (!awi_ok(call))
        return;
    /* Bytes are counted by value, and each value finds its bin only once. */
    const bool by_value = t.kind == CELLS_COUNT && !awi_has_scalar(h->in->type, is_not_u8);
    const aw_type cell = cell_type(t);
    const awi_tile tile = choose_tile(call, h->in, t.weight);
    awi_program *const program = awi_program_new(call, "device/histogram/histogram.cl", tile);
    const awi_range *const read = t.weight ? awi_zip(call, AWI_RANGES(h->in, h->weights)) : h->in;
    awi_start_packets_at(program, awi_first_aligned(read, tile.packet));
    const uint32_t bad_levels = awi_level_slots(call, program, h, by_value);
    awi_range_slot(program, "weights",
                   t.weight ? awi_convert(call, h->weights, t.weight) : ones(call, h->in));
    if (t.peaks)
        awi_range_slot(program, "peaks", t.peaks);
    awi_define(program, "CELLS_KIND", t.kind);
    awi_define_type(program, "cell_t", cell);
    awi_define_type(program, "total_t", t.totals->type);
    awi_define(program, "CELL_BYTES", awi_size_of(cell));
    awi_define(program, "TOTAL_BYTES", awi_size_of(t.totals->type));
    awi_define(program, "HISTOGRAM_CHANNELS", h->channels);
    awi_define(program, "HISTOGRAM_BY_VALUE", by_value);
    const bool is_direct = t.totals->memory == h->bins->memory, adds_to_bins = h->adds && is_direct;
    if (t.kind == CELLS_FLOAT && !is_direct)
        awi_define(program, "AW_CELLS_ARE_ON_DEVICE", true);
    if (adds_to_bins && t.kind == CELLS_COUNT) {
        const bool is_signed = awi_scalar_of(h->bins->type)->kind == AWI_SIGNED;
        awi_define(program, "TOTAL_TOP_WORD", is_signed ? INT32_MAX : UINT32_MAX);
        awi_site_slot(call, program, "full_bin",
                      awi_fault(call, AW_ERROR_DATA, h->bins->label, AWI_BIN_OVERFLOWS));
    }
    const bool is_all_local = describe_table(
        call, program, by_value ? (uint64_t)BYTE_VALUES * h->channels : h->bins->capacity,
        awi_size_of(cell));

    const uint64_t length = h->in->capacity, wave = awi_chunk_count(tile, length);
    const uint64_t groups =
        wave * awi_max(1, awi_divide_up(length, wave * max_group_items(t.kind, length)));
    const awi_memory *const memory = t.totals->memory;
    const uint64_t offset = (uint64_t)memory->shift + t.totals->start;
    const bool kernel_clears =
        !adds_to_bins && is_all_local && cell != AW_F32 &&
        t.totals->capacity <= (uint64_t)MAX_CLEARED_A_WORK_ITEM * tile.group_size &&
        awi_posts_order_memory(call, sizeof(uint32_t));
    awi_tile_slots state = {awi_arg_buffer(NULL), awi_arg_u32(0)};
    awi_define(program, "HISTOGRAM_CLEARS_TOTALS", kernel_clears);
    if (kernel_clears)
        state = awi_carry_tile_state(call, program, AW_U32, groups);
    else if (!adds_to_bins)
        awi_plan_clear(call, memory->buffer, offset,
                       t.totals->capacity * awi_size_of(t.totals->type));
    AWI_LAUNCH(program, "histogram", groups, awi_arg_buffer(memory->buffer), awi_arg_u64(offset),
               awi_arg_u32((uint32_t)(h->bins->capacity / h->channels)), awi_arg_u32(bad_levels),
               state.words, state.epoch);
}

/* Sums into the bins themselves, if they are memory of the right kind. Whole weights never do: only
 * their final sum tells whether they fit. */
static void plan_one_pass(awi_call *call, const awi_histogram *h, tally t, aw_type total)
{
    const bool is_direct = t.kind != CELLS_WHOLE && !h->running && awi_is_contiguous(h->bins) &&
                           h->bins->readable && awi_size_of(h->bins->type) == awi_size_of(total) &&
                           awi_is_float(h->bins->type) == awi_is_float(total);
    awi_range totals = is_direct ? *h->bins : *awi_scratch(call, total, h->bins->capacity);
    totals.type = total;
    t.totals = awi_keep_range(call, totals);
    plan_tally(call, h, t);
    if (!is_direct)
        awi_plan_bins(call, h, t.totals);
}

/* Sums integer weights, in cells too wide to wrap. */
static void plan_whole_weights(awi_call *call, awi_histogram h)
{
    if (awi_is_float(h.weights->type))
        h.weights = awi_narrow(call, h.weights, h.bins->type == AW_U64 ? AW_U64 : AW_I64);
    const uint32_t bits = 8 * awi_size_of(h.weights->type) + awi_bit_width(h.in->capacity);
    plan_one_pass(call, &h, (tally){CELLS_WHOLE, h.weights->type}, bits < 64 ? AW_I64 : AWI_I128);
}

/* Integer sums do not depend on order. A first pass finds each bin's scale. */
static void plan_fixed_point(awi_call *call, const awi_histogram *h, aw_type real)
{
    const uint64_t count = h->bins->capacity;
    const awi_range *const peaks = awi_scratch(call, AW_U32, count);
    const awi_range *const sums = awi_scratch(call, AW_VECTOR(AW_U64, 2), count);
    plan_tally(call, h, (tally){CELLS_PEAK, real, peaks});
    plan_tally(call, h,
               (tally){real == AW_F64 ? CELLS_FIXED_PAIR : CELLS_FIXED, real, sums, peaks});

    const awi_function *to_real = awi_keep_function(
        call, (awi_function){.text = real == AW_F64 ? "fixed_to_double(a, b, length)"
                                                    : "fixed_to_float(a, b, length)",
                             .helpers = "#include <anywarp/device/histogram/fixed_point.cl>"});
    to_real = awi_bind(call, to_real,
                       (awi_binding){"length", AWI_PART_BOUND_VALUE, awi_length(call, h->in)});
    awi_plan_bins(call, h, awi_map(call, real, to_real, AWI_RANGES(sums, peaks)));
}

void awi_plan_histogram(awi_call *call, awi_histogram histogram)
{
    if (!awi_ok(call) || !histogram.bins->capacity)
        return;
    if (!histogram.channels)
        histogram.channels = awi_scalar_count(histogram.in->type);
    const aw_type type = histogram.bins->type;
    const bool is_wide = awi_size_of(type) == sizeof(uint64_t);
    const aw_type real = is_wide ? AW_F64 : AW_F32;
    const uint64_t mark = awi_scratch_mark(call);
    const aw_device_info *const device = &awi_facts_of(call)->info;
    if (!histogram.weights)
        plan_one_pass(call, &histogram, (tally){CELLS_COUNT},
                      is_wide ? AW_U64 : awi_count_type(histogram.in->capacity));
    else if (!awi_is_float(type))
        plan_whole_weights(call, histogram);
    /* A total may take every weight, one at a time, and an f32 would stop growing. */
    else if (histogram.is_atomic && device->has_f64 && device->has_atomics64)
        plan_one_pass(call, &histogram, (tally){CELLS_FLOAT, real}, AW_F64);
    else
        plan_fixed_point(call, &histogram, real);
    awi_scratch_release(call, mark);
}
