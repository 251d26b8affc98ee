/** @file
 * Tile shapes: how much work a work-group takes.
 *
 * The library has shapes for the devices it knows. `anywarp-bench --tune` finds better ones for
 * yours and saves them in a tuning file, which every context on that device then uses.
 * Tuning files are in `ANYWARP_TUNING_DIR` (which may be "off"), or else the user's configuration
 * directory. A shape changes no result, except in how float sums round.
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
    uint32_t groups_per_unit; /**< 1 to 1024: the work-groups meant for each compute unit. */
} aw_tile_shape;

/** Makes the context use `shape` for the kernel family `family` on items of `item_bytes`. */
AW_API aw_status aw_set_tile_shape(aw_context *context, const char *family, uint32_t item_bytes,
                                   aw_tile_shape shape);

/** A shape that a context has used, been given or read. Set `size` before passing one in. */
typedef struct aw_tuning_entry {
    uint64_t size;
    char family[36];
    uint32_t item_bytes;
    aw_tile_shape shape;
    uint64_t uses;  /**< How often calls have asked for it. */
    aw_flag is_set; /**< By the tuning file or aw_set_tile_shape(), rather than built in. */
} aw_tuning_entry;

/** A context's tuning. Set `size` before passing one in. Its texts last as long as the context. */
typedef struct aw_tuning_info {
    uint64_t size;
    uint64_t entry_count;
    const char *path; /**< Of the tuning file, which need not exist; NULL if there can be none. */
    /** Why the file, or some of its rows, are being ignored; or NULL. It is logged too. */
    const char *problem;
} aw_tuning_info;

AW_API aw_status aw_describe_tuning(aw_context *context, aw_tuning_info *info);

/** Entries keep their indices; new ones come last. */
AW_API aw_status aw_get_tuning_entry(aw_context *context, uint64_t index, aw_tuning_entry *entry);

/** Writes every entry that is set to the tuning file, and keeps its rows of unknown families.
 * Refuses to replace a file that is ignored whole. */
AW_API aw_status aw_save_tuning(aw_context *context);

AW_END_DECLS

#endif
