/* The built-in tile shapes, in a table for each vendor. A family with no row for a device gets a
 * cautious default. */
#ifndef AWI_DEVICE_ROWS_H
#define AWI_DEVICE_ROWS_H

#include "device/families.h"
#include "support/error.h"

#include <anywarp/tuning.h>

/* `device` is a design ("sm_90", "gcn", "cdna", "rdna") or a vendor ("nvidia", "amd") of
 * architectures.c, "serial" for the serial path, or "" for any GPU. Of a family's rows, only those
 * that name the device most closely count, and of those the one nearest the item size applies. */
typedef struct awi_tuning_row {
    const char *device;
    awi_family family;
    uint32_t item_bytes;
    aw_tile_shape shape;
} awi_tuning_row;

/* clang-format off */
#define AWI_ROW(family, device, item_bytes, group_size, rows, packet_bytes, groups_per_unit) \
    {device, AWI_FAMILY_##family, item_bytes, {group_size, rows, packet_bytes, groups_per_unit}}
/* clang-format on */

typedef struct awi_tuning_table {
    const awi_tuning_row *rows;
    size_t count;
} awi_tuning_table;

extern const awi_tuning_table awi_portable_rows, awi_nvidia_rows, awi_amd_rows;

#endif
