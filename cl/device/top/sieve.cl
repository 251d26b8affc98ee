/* Top-k of long rows for a small k, by radix bits. Slots: those of entry.cl and results.cl,
 * and stored and leading: the keys again, in rows that start so far apart.
 *
 * A work-group reads a piece of a row, and each work-item notes only its leader: the first of its
 * packets in order. The piece's first k entries are with the k work-items whose leaders come first,
 * so just their keys are read again. The host makes pieces short enough for those to fit the pool.
 *
 * If TOP_LISTS_RESULTS, the entries go to `finalists`, for the second launch of pieces.cl.
 * Otherwise they are posted, and the last of a row's work-groups to arrive ranks them all.
 */
#include "pool.cl"
#include "results.cl"

#include <anywarp/port/loads.cl>

#if !TOP_LISTS_RESULTS
typedef top_entry carry_t;
#define carry_op(env, a, b) (a)
#include <anywarp/device/engine/carry.cl>
#endif

typedef struct sieve_storage {
    top_block_pool pool;
    ushort chosen[AW_GROUP_SIZE / 2]; /* The work-items whose keys are read again. */
    uint cursor, is_last;
} sieve_storage;

/* Packet i of a piece belongs to work-item i % AW_GROUP_SIZE. */
typedef struct sieve_piece {
    top_row row;
    top_index begin;
    uint count;
    ulong first_stored;
} sieve_piece;

AW_INLINE keys_t sieve_key(sieve_piece piece, uint place)
{
    return stored_load(piece.row.env, piece.first_stored + place);
}

AW_INLINE void sieve_load_packet(sieve_piece piece, uint packet, keys_t keys[AW_PACKET])
{
    stored_load_packet(piece.row.env, piece.first_stored + packet * AW_PACKET, keys);
}

/* The least radix bits of this work-item's keys, with the index at which their packet starts. */
AW_INLINE top_entry sieve_find_leader(sieve_piece piece)
{
    const uint whole = piece.count / AW_PACKET;
    radix_bits least = RADIX_HIGHEST_BITS;
    uint leader = aw_local_id();
    AW_ROLLED
    for (uint first = aw_local_id(); first < whole; first += AW_ROWS * AW_GROUP_SIZE) {
        keys_t keys[AW_ROWS][AW_PACKET];
        /* Past the end, reading the first packet again is cheaper than a branch. */
        AW_EACH(row, AW_ROWS) {
            const uint packet =
                first + (row * AW_GROUP_SIZE < whole - first ? row * AW_GROUP_SIZE : 0);
            sieve_load_packet(piece, packet, keys[row]);
        }
        aw_issue_loads();
        AW_EACH(row, AW_ROWS) {
            const radix_bits bits = radix_least_bits(keys[row], AW_PACKET);
            leader = bits < least ? first + row * AW_GROUP_SIZE : leader;
            least = min(least, bits);
        }
    }
    AW_ROLLED
    for (uint place = whole * AW_PACKET;
         place < piece.count && aw_local_id() == whole % AW_GROUP_SIZE; place++) {
        const radix_bits bits = radix_bits_of(sieve_key(piece, place));
        leader = bits < least ? whole : leader;
        least = min(least, bits);
    }
    return top_entry_with(least, piece.begin + leader * AW_PACKET);
}

/* Pools those of a packet's entries that, as leaders, would not come after `bound`. */
AW_INLINE void sieve_pool_packet(local sieve_storage *storage, sieve_piece piece, uint packet,
                                 top_entry bound)
{
    const uint first = packet * AW_PACKET;
    keys_t keys[AW_PACKET];
    if (first + AW_PACKET <= piece.count)
        sieve_load_packet(piece, packet, keys);
    else
        AW_EACH(k, AW_PACKET)
            keys[k] = sieve_key(piece, min(first + k, piece.count - 1));
    uint passing = 0;
    AW_EACH(k, AW_PACKET) {
        const top_entry as_leader = top_entry_with(radix_bits_of(keys[k]), piece.begin + first);
        passing |= (uint)!top_precedes(piece.row, bound, as_leader) << k;
    }
    passing &= (1U << min(sub_sat(piece.count, first), (uint)AW_PACKET)) - 1;
    if (!passing)
        return;
    local top_entry *cell = storage->pool.cells + atomic_add(&storage->cursor, popcount(passing));
    AW_EACH(k, AW_PACKET)
        if (passing >> k & 1)
            *cell++ = top_entry_with(radix_bits_of(keys[k]), piece.begin + first + k);
}

/* Lists the work-items whose leaders come first, and returns the bound of what they may pool. */
AW_INLINE top_entry sieve_choose(local sieve_storage *storage, sieve_piece piece, uint k)
{
    local top_block_pool *const pool = &storage->pool;
    const uint packets = AW_DIVIDE_UP(piece.count, AW_PACKET), chosen = min(k, packets);
    pool->cells[aw_local_id()] = sieve_find_leader(piece);
    top_block_rank_pool(piece.row, pool, min(packets, (uint)AW_GROUP_SIZE), sub_sat(chosen, 1U),
                        chosen);
    top_entry bound = top_entry_with(RADIX_HIGHEST_BITS, (top_index)-1);
    if (chosen == k)
        bound = top_block_ranked(pool, k - 1);
    if (aw_local_id() < chosen)
        storage->chosen[aw_local_id()] = pool->by_rank[aw_local_id()];
    if (aw_local_id() == 0)
        storage->cursor = 0;
    aw_group_sync(); /* The chosen are listed, and all have read the pool. */
    return bound;
}

/* Ranks the piece's first k entries in the pool, and returns how many it has. */
AW_INLINE uint sieve_gather(local sieve_storage *storage, sieve_piece piece, uint k,
                            top_entry bound)
{
    const uint packets = AW_DIVIDE_UP(piece.count, AW_PACKET), chosen = min(k, packets);
    TOP_EACH_SHARED(i, chosen * AW_DIVIDE_UP(packets, AW_GROUP_SIZE))
        sieve_pool_packet(storage, piece, storage->chosen[i % chosen] + i / chosen * AW_GROUP_SIZE,
                          bound);
    aw_group_sync(); /* The pool is filled. */
    k = min(k, piece.count);
    top_block_rank_pool(piece.row, &storage->pool, storage->cursor, 0, k);
    return k;
}

AW_INLINE sieve_piece sieve_own_piece(const aw_env *env, ulong row_length, uint pieces,
                                      uint piece_length)
{
    const uint group = get_group_id(0);
    const top_row row = top_row_at(env, group / pieces, row_length);
    const ulong begin = (ulong)(group % pieces) * piece_length;
    return (sieve_piece){row, begin, aw_items_from(begin, row.length, piece_length),
                         group / pieces * leading_load(env, 0) + begin};
}

#if TOP_LISTS_RESULTS
AW_KERNEL void top_sieve(AW_BINDINGS, ulong row_length, uint k, uint pieces, uint piece_length,
                         global top_entry *finalists)
{
    AW_OPEN_ENVIRONMENT(env);
    local sieve_storage storage;
    const sieve_piece piece = sieve_own_piece(env, row_length, pieces, piece_length);
    const uint found = sieve_gather(&storage, piece, k, sieve_choose(&storage, piece, k));
    if (aw_local_id() < found)
        finalists[get_group_id(0) * k + aw_local_id()] =
            top_block_ranked(&storage.pool, aw_local_id());
}
#else
/* The rank of `own` among the `count` finalists, or at least k if it is that much. Each piece's k
 * are in order, so are bisected; a few at once, to overlap the latency of the loads. */
AW_INLINE uint sieve_rank_of(top_row row, local const top_entry *finalists, uint count, uint k,
                             top_entry own)
{
    enum { BATCH = AW_IS_CPU ? 1 : 4 };
    uint rank = 0;
    AW_ROLLED
    for (uint first = 0; first < count && rank < k; first += BATCH * k) {
        uint before[BATCH] = {0};
        AW_ROLLED
        for (uint step = 1U << (31 - clz(k)); step; step /= 2)
            AW_EACH(b, BATCH) {
                const uint place = first + b * k + before[b] + step - 1;
                const bool precedes = top_precedes(row, finalists[min(place, count - 1)], own);
                before[b] += precedes & (place < count) & (before[b] + step <= k) ? step : 0;
            }
        AW_EACH(b, BATCH)
            rank += before[b];
    }
    return rank;
}

/* Emits the first k of the `count` finalists that have just been put in the pool. */
AW_INLINE void sieve_finish(local top_block_pool *pool, top_row row, top_results results,
                            uint count, uint k)
{
#if SIEVE_HAS_FEW_PIECES
    aw_group_sync(); /* All finalists are there. */
    TOP_EACH_SHARED(i, count) {
        const uint rank = sieve_rank_of(row, pool->cells, count, k, pool->cells[i]);
        if (rank < k)
            top_emit(row, results, rank, pool->cells[i]);
    }
#else
    top_block_rank_pool(row, pool, count, 0, min(k, count));
    if (aw_local_id() < min(k, count))
        top_emit(row, results, aw_local_id(), top_block_ranked(pool, aw_local_id()));
#endif
}

/* A row's slots of the tile state are a counter, and then k for each piece. */
AW_KERNEL void top_sieve(AW_BINDINGS, ulong row_length, uint k, uint pieces, uint piece_length,
                         CARRY_TILE_STATE_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local sieve_storage storage;
    const uint id = aw_local_id(), number = (uint)get_group_id(0) / pieces;
    const uint counter = number * (1 + pieces * k), own = (uint)get_group_id(0) % pieces * k;
    const sieve_piece piece = sieve_own_piece(env, row_length, pieces, piece_length);
    const top_entry bound = sieve_choose(&storage, piece, k);
    /* Here the last warp is usually idle. The last to count knows that all others have started. */
    uint earlier = 0;
    if (id == AW_GROUP_SIZE - 1) {
        carry_open_counter(CARRY_TILE_STATE, counter);
        earlier = carry_count(CARRY_TILE_STATE, counter);
    }
    const uint found = sieve_gather(&storage, piece, k, bound);
    if (id < found)
        carry_publish(CARRY_TILE_STATE, counter + 1 + own + id,
                      top_block_ranked(&storage.pool, id));
    if (id == AW_GROUP_SIZE - 1)
        storage.is_last = earlier == pieces - 1; /* Only now, so that no barrier waited for it. */
    aw_group_sync();                             /* All have read the pool. */

    const uint count = storage.is_last ? top_finalists(piece.row, piece_length, k) : 0;
    TOP_EACH_SHARED(i, count)
        storage.pool.cells[i] = carry_await(CARRY_TILE_STATE, counter + 1 + i);
    sieve_finish(&storage.pool, piece.row, top_results_at(env, (ulong)number * k), count, k);
}
#endif
