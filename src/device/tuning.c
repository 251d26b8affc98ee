#include "device/tuning.h"

#include "support/numbers.h"

#include <string.h>

enum {
    /* Beyond this, a work-item's share of a tile would not stay in registers. */
    MAX_PRIVATE_BYTES = 512,
    MAX_SERIAL_BYTES = 2048, /* The same for a CPU's L1 cache. */
    MAX_UNROLLED_BYTES = 64,
    FEW_SCALARS = 32,
    SPARE_REGISTERS = 40,      /* That any shape leaves a work-item for its items. */
    PACKET_PADDING_BYTES = 16, /* See cl/device/engine/write.cl. */
    /* Local memory that the look-back and the compiler may add to a demand. */
    RESERVED_LOCAL_BYTES = 1536,
    /* The serial path has no lanes to coalesce, and lets the compiler vectorise a packet. */
    MAX_LANE_PACKET = 16
};

static const aw_tile_shape default_shape = {256, 1, 64, 8};
static const aw_tile_shape default_native_shape = {256, 4, 16, 8};
static const aw_tile_shape default_serial_shape = {1, 1, 64, 4};

/* How closely a row names the device; 0 if it does not apply. */
static uint32_t closeness(const awi_facts *facts, const char *device)
{
    if (facts->info.path == AW_PATH_SERIAL)
        return strcmp(device, "serial") == 0;
    if (!*device)
        return 1;
    if (strcmp(device, facts->shapes_of->vendor) == 0)
        return 2;
    return strcmp(device, facts->shapes_of->design) == 0 ? 3 : 0;
}

const awi_tuning_row *awi_best_row(const awi_facts *facts, const awi_tuning_table *tables,
                                   size_t table_count, awi_family family, uint32_t item_bytes)
{
    const awi_tuning_row *best = NULL;
    uint32_t best_closeness = 1;
    uint64_t best_distance = UINT64_MAX;
    for (const awi_tuning_table *table = tables; table < tables + table_count; table++)
        for (const awi_tuning_row *row = table->rows; row < table->rows + table->count; row++) {
            const uint32_t close = row->family == family ? closeness(facts, row->device) : 0;
            const uint64_t distance =
                awi_max(row->item_bytes, item_bytes) - awi_min(row->item_bytes, item_bytes);
            if (close > best_closeness || (close == best_closeness && distance < best_distance)) {
                best = row;
                best_closeness = close;
                best_distance = distance;
            }
        }
    return best;
}

aw_tile_shape awi_builtin_shape(const awi_facts *facts, awi_family family, uint32_t item_bytes)
{
    const awi_tuning_table tables[] = {awi_portable_rows, awi_nvidia_rows, awi_amd_rows};
    const awi_tuning_row *const row =
        awi_best_row(facts, tables, AWI_COUNT_OF(tables), family, item_bytes);
    return row                                       ? row->shape
           : facts->info.path == AW_PATH_SERIAL      ? default_serial_shape
           : facts->info.backend == AW_BACKEND_PLAIN ? default_shape
                                                     : default_native_shape;
}

aw_status awi_check_shape(aw_tile_shape shape)
{
    if (shape.group_size < 1 || shape.group_size > 1024)
        return awi_fail(AW_ERROR_ARGUMENT, "the group size %u is not 1 to 1024", shape.group_size);
    if (shape.rows < 1 || shape.rows > AWI_MOST_ROWS)
        return awi_fail(AW_ERROR_ARGUMENT, "the row count %u is not 1 to %d", shape.rows,
                        AWI_MOST_ROWS);
    if (!awi_is_power_of_two(shape.packet_bytes) || shape.packet_bytes > 256)
        return awi_fail(AW_ERROR_ARGUMENT, "the packet size %u is not a power of two up to 256",
                        shape.packet_bytes);
    if (shape.groups_per_unit < 1 || shape.groups_per_unit > 1024)
        return awi_fail(AW_ERROR_ARGUMENT, "%u groups a unit is not 1 to 1024",
                        shape.groups_per_unit);
    return AW_OK;
}

static uint64_t local_bytes_of(const awi_facts *facts, const awi_tile *tile, awi_demand demand)
{
    const uint64_t warps = tile->group_size / facts->info.lane_width;
    const uint64_t row_items = (uint64_t)tile->group_size * tile->packet;
    const uint64_t lane_bytes =
        facts->info.lane_width > facts->terms.widest_shuffle ? sizeof(uint32_t) : 0;
    const uint64_t packet_bytes =
        demand.local_per_packet_item && !tile->is_bulky
            ? (uint64_t)tile->packet * demand.local_per_packet_item + PACKET_PADDING_BYTES
            : 0;
    return row_items * tile->rows * demand.local_per_item +
           tile->group_size * (lane_bytes + packet_bytes) + warps * demand.local_per_warp +
           demand.local_fixed;
}

static bool is_bulky(awi_demand demand)
{
    const bool has_few_scalars = demand.item_scalars && demand.item_scalars <= FEW_SCALARS;
    return demand.item_bytes > MAX_UNROLLED_BYTES * (has_few_scalars ? 2U : 1U);
}

/* Each member of a struct takes a register, however narrow it is. */
static void fit_narrow_members(awi_tile *tile, uint64_t private_bytes, awi_demand demand)
{
    const uint64_t scalars = demand.item_scalars;
    if (scalars < 2 || scalars * sizeof(uint32_t) <= demand.item_bytes)
        return;
    const uint64_t items =
        awi_max(1, awi_max(private_bytes / sizeof(uint32_t), SPARE_REGISTERS) / scalars);
    tile->packet = (uint32_t)awi_min(tile->packet, awi_floor_power_of_two(items));
    tile->rows = (uint32_t)awi_min(tile->rows, items / tile->packet);
}

awi_tile awi_fit_shape(const awi_facts *facts, aw_tile_shape shape, awi_demand demand)
{
    const aw_device_info *const info = &facts->info;
    const uint32_t width = info->lane_width;
    const bool serial = info->path == AW_PATH_SERIAL;
    const uint64_t warps = serial ? 1 : awi_min(shape.group_size, facts->max_chosen_group) / width;
    const uint64_t max_packet = demand.max_packet ? demand.max_packet
                                : serial          ? UINT32_MAX
                                                  : MAX_LANE_PACKET;
    awi_tile tile = {
        .group_size = (uint32_t)awi_max(warps, 1) * width,
        .packet = (uint32_t)awi_floor_power_of_two(
            awi_min(shape.packet_bytes / demand.item_bytes, max_packet)),
        .max_groups = shape.groups_per_unit * info->compute_units,
        .is_bulky = is_bulky(demand),
    };
    /* Items wider than the packet get fewer rows, so that a work-item holds no more bytes. */
    const uint64_t private_bytes =
        awi_min(serial ? MAX_SERIAL_BYTES : MAX_PRIVATE_BYTES,
                (uint64_t)shape.rows * awi_max(shape.packet_bytes, sizeof(uint32_t)));
    const uint64_t row_bytes = (uint64_t)tile.packet * demand.item_bytes;
    tile.rows = (uint32_t)awi_max(1, awi_min(shape.rows, private_bytes / row_bytes));
    if (!serial)
        fit_narrow_members(&tile, private_bytes, demand);

    /* Narrow lanes make many warps, whose own memory must leave some for the rows. */
    while (tile.group_size % (2 * width) == 0 &&
           (uint64_t)tile.group_size / width * demand.local_per_warp > info->local_bytes / 3 * 2)
        tile.group_size /= 2;
    for (;;) {
        tile.local_bytes = (uint32_t)local_bytes_of(facts, &tile, demand);
        if (tile.local_bytes + RESERVED_LOCAL_BYTES <= info->local_bytes)
            break;
        if (tile.rows > 1)
            tile.rows--;
        else if (tile.packet > 1)
            tile.packet /= 2;
        else if (tile.group_size > width)
            tile.group_size -= width;
        else
            break;
    }
    tile.items = tile.group_size * tile.rows * tile.packet;
    return tile;
}
