/* A batched copy between any views, an item at a time. Slots: those of copy.cl. */

/* What to add to an item's number to get its indices in `in` and `out`. */
typedef struct spread_piece {
    spread_index from, to;
} __attribute__((aligned(2 * sizeof(spread_index)))) spread_piece;

typedef in_t spread_loaded;

#include "copy.cl"

AW_INLINE ulong offsets_load(const aw_env *env, ulong segment)
{
    return spread_items_before(env, segment);
}

AW_INLINE spread_piece spread_piece_of(const aw_env *env, balance_index segment,
                                       balance_index begin)
{
    const copy_piece piece = copy_piece_of(env, segment);
    return (spread_piece){piece.from - begin, piece.to - begin};
}

AW_INLINE void spread_read(const aw_env *env, spread_piece piece, balance_index item, in_t *loaded)
{
    if (piece.from + item < (spread_index)in_length(env))
        *loaded = in_load(env, piece.from + item);
}

AW_INLINE void spread_write(const aw_env *env, spread_piece piece, balance_index item, in_t loaded)
{
    if (piece.to + item < (spread_index)out_length(env))
        out_store(env, piece.to + item, loaded);
}
