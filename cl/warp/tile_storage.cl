/* Room for a work-group's tile, or for the tiles of all its warps. A template; see instance.cl. */

/* Blocked accesses to an even number of items would crowd into a few banks, so such tiles skip a
 * cell after every 32. */
#define AW_PADDED_PLACE(place) ((place) + ((AW_ITEMS) % 2 ? 0 : (place) / 32))

typedef struct {
#ifdef AW_BEFORE
    /* For merge_sort.cl, whose merges read one cell past their runs. */
    AW_TYPE cells[AW_PADDED_PLACE(AW_GROUP_SIZE * (AW_ITEMS)) + 1];
    ushort share_starts[AW_GROUP_SIZE];
    uint is_torn[AW_WARPS];
#else
    AW_TYPE cells[AW_PADDED_PLACE(AW_GROUP_SIZE * (AW_ITEMS))];
#endif
} AW_NAMED(tile_storage);

AW_INLINE local AW_TYPE *AW_NAMED(cell_at)(local AW_NAMED(tile_storage) * storage, uint place)
{
    return &storage->cells[AW_PADDED_PLACE(place)];
}

#undef AW_PADDED_PLACE
