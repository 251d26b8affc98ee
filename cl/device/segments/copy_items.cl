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
    return (spread_piece){copy_start(env, segment) - begin, copy_out_start(env, segment) - begin};
}

AW_INLINE void spread_read(const aw_env *env, spread_piece piece, balance_index item, in_t *loaded,
                           uint *bad)
{
    if (piece.from + item < (spread_index)in_length(env))
        *loaded = in_load(env, piece.from + item);
    else
        *bad = bad_start_load(env, 0);
}

AW_INLINE void spread_write(const aw_env *env, spread_piece piece, balance_index item, in_t loaded,
                            uint *bad)
{
    if (piece.to + item < (spread_index)out_length(env))
        out_store(env, piece.to + item, loaded);
    else
        *bad = bad_out_start_load(env, 0);
}
