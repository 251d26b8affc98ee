/* A batched copy between any views, an item at a time. Slots: starts, out_starts, their fault sites
 * bad_start and bad_out_start, and those of spread.cl. */

/* What to add to an item's number to get its indices in `in` and `out`. */
typedef struct spread_piece {
    spread_index from, to;
} __attribute__((aligned(2 * sizeof(spread_index)))) spread_piece;

typedef in_t spread_loaded;

#include "spread.cl"

/* A negative start converts to a huge one. Starts are clamped to the view's length, so that a bad
 * one stays out of range and no sum wraps back into it. */
AW_INLINE spread_piece spread_piece_of(const aw_env *env, balance_index segment,
                                       balance_index begin)
{
    return (spread_piece){min(starts_load(env, segment), in_length(env)) - begin,
                          min(out_starts_load(env, segment), out_length(env)) - begin};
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

AW_KERNEL void spread(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local spread_group_storage storage;
    spread_chunk(env, &storage);
}
