#include "primitives/group/tables.h"

#include "device/occupancy.h"
#include "primitives/engine/tile.h"
#include "primitives/select.h"
#include "primitives/sort/moves.h"
#include "support/numbers.h"

enum {
    /* A table takes copies until it has this size, or up to four times that if every lane then has
     * its own, and need not look for peers. */
    USUAL_TABLE_BYTES = 4 << 10,
    PRIVATE_TABLE_BYTES = 16 << 10,
    MOST_BITS = 14,
    /* A survey has so many more cells for each lane, to share out among frequent groups. Numbered
     * groups get none in short tasks, or in larger tables, of which it would crowd some out. */
    EXTRA_CELLS_A_LANE = 8,
    FEWEST_TILES_TO_SURVEY = 4,
    MOST_BITS_TO_SURVEY = 11,
    MOST_LOCAL_BYTES = 256 << 10,
    SPARE_LOCAL_BYTES = 2 << 10,
    /* A lane has a bit for each item that it holds, and room for so many bytes of them. */
    MOST_HELD_ITEMS = 32,
    MOST_HELD_BYTES = 320,
    MOST_PACKET = 16,
    /* The work-items that keep the device busy with totals, and the fewest for each group. */
    TOTALS_WORK_ITEMS = 32 << 10,
    SMALLEST_TEAM = 8
};

awi_group_input awi_group_input_of(awi_call *call, awi_pairs pairs, const awi_range *where,
                                   const awi_function *op)
{
    if (where) {
        pairs.keys = awi_pair_with(call, pairs.keys, where);
        where = awi_map(call, AW_BOOL, awi_builtin(call, AW_OPERATOR_NONZERO), &where, 1);
    }
    return (awi_group_input){awi_pair_up(call, pairs.keys, pairs.values), where, op};
}

awi_radix_sort awi_plan_kept_pairs(awi_call *call, const awi_group_input *in)
{
    awi_radix_sort sort = {
        {in->pairs.keys, awi_as_long_as(call, in->pairs.values, in->pairs.keys)}};
    sort.out = awi_scratch_to_sort(call, sort.in, &sort.out_as_words);
    if (!in->where)
        return sort;
    const awi_range *const count = awi_scratch(call, AW_U64, 1);
    const awi_pairs all = {awi_uncut(sort.out.keys), awi_uncut(sort.out.values)};
    awi_plan_select(call, (awi_select){awi_entries(call, sort.in), awi_entries(call, all), count,
                                       in->where, awi_builtin(call, AW_OPERATOR_NONZERO)});
    sort.in = sort.out =
        (awi_pairs){awi_take(call, all.keys, count), awi_take(call, all.values, count)};
    return sort;
}

/* A cell is made of the widest words that pad it to no more than whole u32. */
static uint32_t cell_bytes(aw_type sum)
{
    return (uint32_t)awi_round_up(awi_size_of(sum), sizeof(uint32_t));
}

static aw_type word_type(aw_type sum)
{
    const uint32_t bytes = cell_bytes(sum);
    return bytes % 8 ? AW_U32 : AW_VECTOR(AW_U32, bytes % 16 ? 2 : 4);
}

static uint64_t local_room(const awi_call *call)
{
    return awi_min(awi_facts_of(call)->info.local_bytes, MOST_LOCAL_BYTES) - SPARE_LOCAL_BYTES;
}

/* With its flags and any spare cells, and the words through which plain lanes shuffle. */
static uint64_t warp_bytes(const awi_call *call, aw_type sum, uint32_t bits, uint32_t copies,
                           uint32_t extra_cells)
{
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    const uint64_t cells = (copies << bits) + extra_cells + (copies < lanes ? lanes : 0);
    return awi_round_up(cells * cell_bytes(sum) + awi_round_up(cells, 32) / 8,
                        awi_size_of(word_type(sum))) +
           lanes * sizeof(uint32_t);
}

uint32_t awi_most_group_bits(const awi_call *call, aw_type sum, uint32_t warps,
                             uint32_t shared_bytes)
{
    uint32_t bits = MOST_BITS;
    while (bits > 1 &&
           warps * warp_bytes(call, sum, bits, 1, 0) + (shared_bytes << bits) > local_room(call))
        bits--;
    return bits;
}

uint32_t awi_fewest_group_warps(const awi_call *call, aw_type sum)
{
    /* Wide values are slow to sort, and a warp has many bytes of them in flight. */
    return awi_facts_of(call)->info.path == AW_PATH_SERIAL ? 1 : cell_bytes(sum) > 16 ? 2 : 4;
}

awi_group_tables awi_group_tables_for(const awi_call *call, aw_type sum, uint64_t groups,
                                      uint32_t most_bits)
{
    /* Few groups share one size of table, so that they need few programs. */
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    const uint64_t usual_cells = awi_floor_power_of_two(USUAL_TABLE_BYTES / cell_bytes(sum));
    const uint64_t wanted = awi_max(awi_max(groups, 2), usual_cells / lanes);
    const uint32_t bits = (uint32_t)awi_min(awi_bit_width(wanted - 1), most_bits);
    const uint64_t private_bytes = ((uint64_t)lanes * cell_bytes(sum)) << bits;
    const bool is_private = private_bytes <= awi_min(PRIVATE_TABLE_BYTES, local_room(call) / 8);
    const uint64_t copies = is_private ? lanes : awi_min(awi_max(usual_cells >> bits, 1), lanes);
    return (awi_group_tables){bits, bits, (uint32_t)copies};
}

/* Fits `tile` to the number of warps that keeps the most of them resident. */
static awi_tile with_most_warps(const awi_call *call, awi_tile tile, uint64_t each, uint64_t shared,
                                uint32_t most_warps)
{
    const awi_facts *const facts = awi_facts_of(call);
    const uint32_t lanes = facts->info.lane_width, units = facts->info.compute_units;
    const uint64_t wanted = (uint64_t)tile.group_size / lanes * (tile.max_groups / units);
    const uint64_t fitting = awi_max(awi_what_is_left(local_room(call), shared) / each, 1);
    uint64_t most = 0;
    for (uint64_t warps = awi_min(awi_min(tile.group_size / lanes, most_warps), fitting); warps;
         warps--) {
        const uint32_t size = (uint32_t)warps * lanes, bytes = (uint32_t)(warps * each + shared);
        const uint64_t groups = awi_min(awi_groups_per_unit(facts, size, bytes), wanted / warps);
        if (groups * warps > most) {
            most = groups * warps;
            tile.group_size = size;
            tile.local_bytes = bytes;
            tile.max_groups = (uint32_t)groups * units;
        }
    }
    return tile;
}

/* Numbered groups are their own places. */
static bool has_keys(const awi_group_tables *tables)
{
    return tables->place_bits > tables->bits;
}

/* Extra cells are left out where they would leave room for too few warps. */
static void add_survey(const awi_call *call, aw_type sum, awi_group_tables *tables)
{
    const uint32_t extra =
        (uint32_t)awi_min((uint64_t)EXTRA_CELLS_A_LANE * awi_facts_of(call)->info.lane_width,
                          (tables->copies << tables->bits) / 4);
    const uint64_t each = warp_bytes(call, sum, tables->bits, tables->copies, extra);
    tables->surveys = true;
    tables->shared_bytes += (uint32_t)sizeof(uint16_t) << tables->bits;
    if (awi_fewest_group_warps(call, sum) * each + tables->shared_bytes <= local_room(call))
        tables->extra_cells = extra;
}

uint64_t awi_choose_group_tile(awi_call *call, const awi_group_input *in, awi_group_tables *tables,
                               uint32_t most_warps)
{
    const aw_type key = in->pairs.keys->type, widest = awi_wider_type(key, in->sum);
    const uint32_t largest_so_far = call->tile_items;
    const uint64_t length = in->pairs.keys->capacity;
    const awi_tile usual =
        awi_choose_tile(call, has_keys(tables) ? AWI_FAMILY_GROUP_KEYS : AWI_FAMILY_GROUP,
                        (awi_demand){.item_bytes = awi_size_of(widest),
                                     .max_packet = MOST_PACKET,
                                     .item_scalars = awi_scalar_count(widest)});
    const bool is_long = length / FEWEST_TILES_TO_SURVEY / usual.max_groups >= usual.items;
    if (tables->copies < awi_facts_of(call)->info.lane_width && !tables->starts &&
        (has_keys(tables) || (is_long && tables->bits <= MOST_BITS_TO_SURVEY)))
        add_survey(call, in->sum, tables);
    const uint64_t each =
        warp_bytes(call, in->sum, tables->bits, tables->copies, tables->extra_cells);
    awi_tile tile = with_most_warps(call, usual, each, tables->shared_bytes, most_warps);
    /* Where tables leave room for few warps, each takes more rows, to keep as many loads in flight.
     */
    const uint64_t work_items = (uint64_t)tile.group_size * tile.max_groups;
    const uint64_t in_flight = (uint64_t)usual.rows * usual.group_size * usual.max_groups;
    const uint64_t rows = awi_facts_of(call)->info.device_class == AW_DEVICE_CPU
                              ? usual.rows
                              : (in_flight + work_items / 2) / work_items;
    const uint64_t item_bytes = awi_max(awi_size_of(key), sizeof(uint32_t)) + cell_bytes(in->sum);
    const uint64_t held = awi_min(MOST_HELD_ITEMS, MOST_HELD_BYTES / item_bytes);
    tile.rows = (uint32_t)awi_max(1, awi_min(rows, held / tile.packet));
    tile.items = tile.group_size * tile.rows * tile.packet;
    call->tile_items = (uint32_t)awi_max(largest_so_far, tile.items);
    tables->tile = tile;

    /* More chunks keep a float's sums short, but each has a whole table to write out. They come in
     * whole waves, as a few more work-groups than are resident would double the time. */
    const uint64_t chunks = awi_chunk_count(tile, length);
    const uint64_t accurate = awi_min(
        awi_rounding_chunk_count(tile, length, tile.rows * tile.packet), length >> tables->bits);
    return awi_is_exact(in->op, in->sum) || accurate <= chunks ? chunks
                                                               : awi_round_up(accurate, chunks);
}

static awi_program *partials_program(awi_call *call, const char *file, awi_tile tile,
                                     const awi_function *op, const awi_group_tables *tables)
{
    awi_program *const program = awi_program_new(call, file, tile);
    awi_define(program, "GROUP_RUN_TASKS", AWI_GROUP_RUN_TASKS);
    awi_define(program, "GROUP_BITS", tables->bits);
    awi_define(program, "GROUP_PLACE_BITS", tables->place_bits);
    awi_define(program, "GROUP_HAS_KEYS", has_keys(tables));
    awi_define(program, "GROUP_HAS_WINDOWS", tables->starts != NULL);
    if (tables->starts)
        awi_range_slot(program, "starts", tables->starts);
    awi_range_slot(program, "sums", tables->sums);
    awi_range_slot(program, "entries", tables->entries);
    awi_function_slot(program, "op", op, awi_operator_on(tables->sums->type));
    return program;
}

awi_program *awi_group_tables_program(awi_call *call, const char *file, const awi_group_input *in,
                                      awi_group_tables *tables, uint64_t tasks)
{
    tables->tasks = tasks;
    tables->sums = awi_scratch(call, in->sum, tasks << tables->bits);
    tables->entries = awi_scratch(call, AW_U16, tasks << tables->place_bits);
    awi_program *const program = partials_program(call, file, tables->tile, in->op, tables);
    awi_define(program, "GROUP_COPIES", tables->copies);
    awi_define(program, "GROUP_SURVEYS", tables->surveys);
    awi_define(program, "GROUP_EXTRA_CELLS", tables->extra_cells);
    awi_define_type(program, "group_word", word_type(in->sum));
    awi_range_slot(program, "keys", in->pairs.keys);
    awi_range_slot(program, "values", awi_convert(call, in->pairs.values, in->sum));
    awi_define(program, "GROUP_HAS_WHERE", in->where != NULL);
    if (in->where)
        awi_range_slot(program, "where", in->where);
    awi_keep_resident(call, program, tables->tile);
    return program;
}

uint32_t awi_group_team_size(const awi_call *call, const awi_group_tables *tables)
{
    const uint32_t lanes = awi_facts_of(call)->info.lane_width;
    if (tables->starts)
        return 1;
    if (has_keys(tables))
        return lanes;
    return (uint32_t)awi_min(lanes, awi_max(TOTALS_WORK_ITEMS >> tables->bits, SMALLEST_TEAM));
}

awi_program *awi_group_totals_program(awi_call *call, const char *file, const awi_function *op,
                                      const awi_group_tables *tables, awi_tile *tile)
{
    const aw_type sum = tables->sums->type;
    *tile = awi_choose_tile(call, AWI_FAMILY_EACH,
                            (awi_demand){.item_bytes = awi_size_of(sum),
                                         .max_packet = 1,
                                         .item_scalars = awi_scalar_count(sum)});
    awi_program *const program = partials_program(call, file, *tile, op, tables);
    awi_define(program, "GROUP_TEAM_SIZE", awi_group_team_size(call, tables));
    return program;
}
