/* Run-length decoding. Slots: count, ranks if SPREAD_HAS_RANKS, op if SPREAD_HAS_OP, and those
 * of spread.cl. */

/* A run's number, and its first item. */
typedef struct spread_piece {
    spread_index run, first;
} __attribute__((aligned(2 * sizeof(spread_index)))) spread_piece;

typedef in_t spread_loaded;

#include "spread.cl"

AW_INLINE ulong offsets_load(const aw_env *env, ulong segment)
{
    return spread_items_before(env, segment);
}

AW_INLINE spread_piece spread_piece_of(const aw_env *env, balance_index segment,
                                       balance_index begin)
{
    return (spread_piece){segment, begin};
}

AW_INLINE void spread_read(const aw_env *env, spread_piece piece, balance_index item, in_t *loaded)
{
    *loaded = in_load(env, piece.run);
}

AW_INLINE void spread_write(const aw_env *env, spread_piece piece, balance_index item, in_t loaded)
{
#if SPREAD_HAS_OP
    out_store(env, item, op_apply(env, loaded, item - piece.first));
#else
    out_store(env, item, loaded);
#endif
#if SPREAD_HAS_RANKS
    ranks_store(env, item, item - piece.first);
#endif
}

AW_KERNEL void spread(AW_BINDINGS)
{
    AW_OPEN_ENVIRONMENT(env);
    local spread_group_storage storage;
    spread_chunk(env, &storage);
    if (get_global_id(0) == 0)
        count_store(env, 0, min(spread_total(env), most_load(env, 0)));
}
