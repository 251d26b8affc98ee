/* Room for a work-group's tile, or for the tiles of all its warps. A template; see instance.cl. */
#ifdef AW_BEFORE
#include "merge_checks.cl"
#endif

/* Blocked accesses to an even number of items would crowd into a few banks, so such tiles skip a
 * cell after every 32. */
#define AW_IS_PADDED ((AW_ITEMS) % 2 == 0)
#define AW_PADDED_PLACE(place) ((place) + (AW_IS_PADDED ? (place) / 32 : 0))

typedef struct {
#ifdef AW_BEFORE
    /* A merge reads one cell past its runs. */
    AW_TYPE cells[AW_PADDED_PLACE(AW_GROUP_SIZE * (AW_ITEMS)) + 1];
    aw_merge_checks checks;
#else
    AW_TYPE cells[AW_PADDED_PLACE(AW_GROUP_SIZE * (AW_ITEMS))];
#endif
} AW_NAMED(tile_storage);

AW_INLINE local AW_TYPE *AW_NAMED(cell_at)(local AW_NAMED(tile_storage) * storage, uint place)
{
    return &storage->cells[AW_PADDED_PLACE(place)];
}

#ifdef AW_BEFORE
/* For merge_steps.cl. Without padding it counts in bytes, which saves a multiplication an item. */
enum { AW_NAMED(cell_stride) = AW_IS_PADDED ? 1 : sizeof(AW_TYPE) };

AW_INLINE AW_TYPE AW_NAMED(read_cell)(local const AW_NAMED(tile_storage) * storage, uint offset)
{
    if (AW_IS_PADDED)
        return storage->cells[AW_PADDED_PLACE(offset)];
    return *(local AW_TYPE const *)((local const char *)storage->cells + offset);
}
#endif

#undef AW_IS_PADDED
#undef AW_PADDED_PLACE
