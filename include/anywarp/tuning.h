/** @file
 * Tile shapes: how much work a work-group takes.
 */
#ifndef ANYWARP_TUNING_H
#define ANYWARP_TUNING_H

#include <anywarp/base.h>

AW_BEGIN_DECLS

/** A tile is `group_size` work-items, each holding `rows` packets of `packet_bytes`.
 * Any shape gives right results: one too large for the device or the item type is shrunk. */
typedef struct aw_tile_shape {
    uint32_t group_size;      /**< 1 to 1024. */
    uint32_t rows;            /**< 1 to 64. */
    uint32_t packet_bytes;    /**< A power of two up to 256: what a work-item reads at once. */
    uint32_t groups_per_unit; /**< 1 to 1024, for kernels whose work-groups loop over tiles. */
} aw_tile_shape;

/** Makes the context use `shape` for the kernel family `family` on items of `item_bytes`. */
AW_API aw_status aw_set_tile_shape(aw_context *context, const char *family, uint32_t item_bytes,
                                   aw_tile_shape shape);

AW_END_DECLS

#endif
