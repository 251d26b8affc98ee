/* Tile shapes as data, and fitting them to a device. */
#ifndef AWI_DEVICE_TUNING_H
#define AWI_DEVICE_TUNING_H

#include "device/facts.h"
#include "device/rows.h"

#include <anywarp/tuning.h>

/* What a kernel holds, which limits its tile. Only `item_bytes` is required. */
typedef struct awi_demand {
    uint32_t item_bytes;            /* In registers, for each item. */
    uint32_t local_per_item;        /* Bytes of local memory, for each item of the tile, */
    uint32_t local_per_packet_item; /* for each item of one row of it, */
    uint32_t local_per_warp;        /* for each warp, */
    uint32_t local_fixed;           /* and for the work-group. */
    uint32_t max_packet;            /* In items; 0 for no limit. */
    /* The scalars in an item, or 0. A kernel that gives it holds few items at once, so that one of
     * few scalars is bulky only from twice the usual size. */
    uint32_t item_scalars;
} awi_demand;

/* A shape that the device can run. The group is a whole number of warps. */
typedef struct awi_tile {
    uint32_t group_size, rows;
    uint32_t packet;      /* Items that a work-item reads at once: a power of two. */
    uint32_t items;       /* group_size * rows * packet */
    uint32_t max_groups;  /* Enough to fill the device, if work-groups loop over tiles. */
    uint32_t local_bytes; /* What the demand comes to. */
    bool is_bulky;        /* Items are too large to unroll loops over. */
} awi_tile;

/* The row that applies, as awi_tuning_row says, or NULL. */
const awi_tuning_row *awi_best_row(const awi_facts *facts, const awi_tuning_table *tables,
                                   size_t table_count, awi_family family, uint32_t item_bytes);

/* The shape of the built-in row that applies, or a default. */
aw_tile_shape awi_builtin_shape(const awi_facts *facts, awi_family family, uint32_t item_bytes);

enum { AWI_MOST_ROWS = 64 }; /* Of any shape. */

aw_status awi_check_shape(aw_tile_shape shape);

awi_tile awi_fit_shape(const awi_facts *facts, aw_tile_shape shape, awi_demand demand);

#endif
