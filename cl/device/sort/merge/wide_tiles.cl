/* tiles.cl for entries that are slow to move. They stay put in local memory while their places are
 * sorted, so a comparison reads only the members that it needs. Slots: in, out, length. */
#include <anywarp/device/engine/merge_path/order.cl>

/* A cell is an odd multiple of its alignment, so that a member of different cells lies in different
 * banks. */
enum { SORT_ALIGNMENT = __alignof__(merge_entry) < 4 ? 4 : __alignof__(merge_entry) };
typedef union sort_cell {
    merge_entry entry;
    uint words[(AW_DIVIDE_UP(sizeof(merge_entry), SORT_ALIGNMENT) | 1) * SORT_ALIGNMENT / 4];
} sort_cell;

typedef struct sort_entries {
    const aw_env *env;
    local const sort_cell *cells;
} sort_entries;

#define AW_NAME place
#define AW_TYPE uint
#define AW_ITEMS AW_ROWS
#define AW_CONTEXT sort_entries
#define AW_BEFORE(a, b) merge_precedes(context.env, context.cells[a].entry, context.cells[b].entry)
#include <anywarp/block.cl>

AW_KERNEL void sort_tiles(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_cell cells[AW_TILE_ITEMS];
    local place_tile_storage storage;
    const ulong first = get_group_id(0) * (ulong)AW_TILE_ITEMS;
    const uint count = aw_items_in_tile(get_group_id(0), length_load(env, 0));
    uint places[AW_ROWS];
    AW_EACH(row, AW_ROWS) {
        if (aw_holds_striped(row, count))
            cells[aw_striped_place(row)].entry = in_load(env, first + aw_striped_place(row));
        places[row] = place_block_blocked_place(row);
    }
    aw_group_sync_global(); /* The entries are there, and their input may be overwritten. */
    place_block_merge_sort((sort_entries){env, cells}, &storage, places, count);
    aw_group_sync(); /* The sort's storage is free. */
    place_block_blocked_to_striped(&storage, places, count);
    AW_EACH(row, AW_ROWS)
        if (aw_holds_striped(row, count))
            out_store(env, first + aw_striped_place(row), cells[places[row]].entry);
}
