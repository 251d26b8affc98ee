/* Reading entries, a tile at a time. A tile is striped over the work-group, so a row may start
 * anywhere, and a set of one work-item's entries is a mask with a bit for each of its AW_ROWS. */
#pragma once

#include "entry.cl"

/* A stretch of a row's keys, or a list of some of its entries. */
typedef struct top_source {
    top_row row;
    top_index begin, count;
    bool is_list;
    global const top_entry *list;
} top_source;

AW_INLINE top_source top_keys(top_row row, top_index begin, top_index count)
{
    return (top_source){row, begin, count, false, 0};
}

AW_INLINE top_source top_list(top_row row, global const top_entry *list, top_index count)
{
    return (top_source){row, 0, count, true, list};
}

AW_INLINE top_entry top_load(top_source source, top_index place)
{
    if (source.is_list)
        return source.list[place];
    const top_index index = source.begin + place;
    return top_entry_of(keys_load(source.row.env, source.row.first + index), index);
}

/* Loads the tile that starts at `begin`, and returns the set of entries that exist. No key is used
 * before all are loaded, so that the loads overlap. */
AW_INLINE uint top_load_tile(top_source source, top_index begin, top_entry *entries)
{
    const struct {
        char first;
        keys_t key;
        top_entry entry;
    } zeros = {0};
    const uint count = min(source.count - begin, (top_index)AW_TILE_ITEMS);
    if (source.is_list) {
        AW_EACH(row, AW_ROWS) {
            entries[row] = zeros.entry;
            if (aw_holds_striped(row, count))
                entries[row] = source.list[aw_striped_index(begin, row)];
        }
    } else {
        const top_index own = source.begin + begin + aw_local_id();
        const ulong at = aw_opaque64(source.row.first + own);
        keys_t keys[AW_ROWS];
        if (count == AW_TILE_ITEMS) {
            AW_EACH(row, AW_ROWS)
                keys[row] = keys_load(source.row.env, at + row * AW_GROUP_SIZE);
        } else {
            AW_EACH(row, AW_ROWS) {
                keys[row] = zeros.key;
                if (aw_holds_striped(row, count))
                    keys[row] = keys_load(source.row.env, at + row * AW_GROUP_SIZE);
            }
        }
        AW_EACH(row, AW_ROWS)
            entries[row] = top_entry_of(keys[row], own + row * AW_GROUP_SIZE);
    }
    return (uint)((1UL << AW_DIVIDE_UP(sub_sat(count, aw_local_id()), AW_GROUP_SIZE)) - 1);
}

/* Takes an entry out of a set that is not empty. It is read again, from the cache: that is cheaper
 * than going through all of a tile's registers for the few in the set. */
AW_INLINE top_entry top_take(top_source source, top_index begin, uint *set)
{
    const uint row = 31 - clz(*set);
    *set ^= 1U << row;
    return top_load(source, begin + aw_striped_place(row));
}

/* The entries of `set` that do not come after `bound`. A user's order sees no others. */
AW_INLINE uint top_up_to(top_row keys, const top_entry *entries, uint set, top_entry bound)
{
    uint passing = 0;
    AW_EACH(row, AW_ROWS)
        if ((TOP_BY_BITS || set >> row & 1) && !top_precedes(keys, bound, entries[row]))
            passing |= 1U << row;
    return set & passing;
}
