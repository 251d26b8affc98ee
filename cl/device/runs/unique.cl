/* Keeps the head, or first item, of each run of equal keys.
 *
 * Slots: in, out, count and equal; values and values_out if UNIQUE_HAS_VALUES; starts if
 * UNIQUE_HAS_STARTS, followed by the input's length if UNIQUE_ENDS_STARTS; lengths if
 * UNIQUE_HAS_LENGTHS.
 *
 * The carry_t of some items is how many heads they have (s0), and for lengths, the index of the
 * last of them (s1). A run's length is written by the warp that holds the next head.
 */
#include "heads.cl"

#define UNIQUE_HAS_PLACES (UNIQUE_HAS_STARTS || UNIQUE_HAS_LENGTHS)

AW_INLINE carry_t carry_op(const aw_env *env, carry_t a, carry_t b)
{
    a.s0 += b.s0;
#if UNIQUE_HAS_LENGTHS
    a.s1 = b.s0 > 0 ? b.s1 : a.s1;
#endif
    return a;
}

AW_STAGED_TYPE(aw_staged_key, in_t);
#if UNIQUE_HAS_VALUES
AW_STAGED_TYPE(aw_staged_value, values_t);
#endif

/* What one warp keeps of each head. */
typedef struct unique_heads {
    aw_staged_key keys[AW_STRIP_ITEMS];
#if UNIQUE_HAS_VALUES
    aw_staged_value values[AW_STRIP_ITEMS];
#endif
#if UNIQUE_HAS_PLACES
    ushort places[AW_STRIP_ITEMS];
#endif
} unique_heads;

typedef struct chain_stash {
    unique_heads of_warp[AW_WARPS];
} chain_stash;

#include <anywarp/device/engine/chain.cl>

AW_INLINE carry_sum chain_seed(const aw_env *env)
{
    return carry_some((carry_t){0});
}

#if UNIQUE_HAS_LENGTHS
#define AW_NAME unique_latest
#define AW_TYPE uint
#define AW_OP(a, b) max(a, b)
#include <anywarp/warp.cl>

/* The place of the strip's last head, if it has any. */
AW_INLINE uint unique_last_head(local aw_lanes *lanes, const strip_marks *heads)
{
    uint place = 0;
    AW_EACH(word, MARKS_WORDS) {
        const uint bit = 32 * word + 31 - clz(heads->words[word]);
        if (heads->words[word])
            place = aw_place(bit / AW_PACKET, bit % AW_PACKET);
    }
    return aw_shuffle(lanes, unique_latest_warp_reduce(lanes, place, AW_LANES), 0);
}

/* Writes the length of the last run of `before`, which ends at the index `end`. */
AW_INLINE void unique_end_run(const aw_env *env, carry_t before, ulong end)
{
    if (before.s0 > 0 && before.s0 <= lengths_length(env))
        lengths_store(env, before.s0 - 1, end - before.s1);
}
#endif

AW_INLINE void unique_write(const aw_env *env, aw_strip strip, local const unique_heads *packed,
                            carry_t before, uint count)
{
    const ulong first = before.s0;
    AW_WRITE_STAGED(out, env, first, count, packed->keys);
#if UNIQUE_HAS_VALUES
    AW_WRITE_STAGED(values_out, env, first, count, packed->values);
#endif
#if UNIQUE_HAS_STARTS
    AW_WRITE_EACH(starts, env, first, count, strip.first + packed->places[i]);
#endif
#if UNIQUE_HAS_LENGTHS
    AW_WRITE_EACH(lengths, env, first, sub_sat(count, 1U),
                  packed->places[i + 1] - packed->places[i]);
    if (count > 0 && aw_lane() == 0)
        unique_end_run(env, before, strip.first + packed->places[0]);
#endif
}

AW_INLINE void unique_close(const aw_env *env, carry_t total, ulong length)
{
    count_store(env, 0, total.s0);
    MARKS_CHECK_ROOM(out, env, total.s0);
#if UNIQUE_HAS_VALUES
    MARKS_CHECK_ROOM(values_out, env, total.s0);
#endif
#if UNIQUE_HAS_STARTS
    MARKS_CHECK_ROOM(starts, env, (ulong)total.s0 + UNIQUE_ENDS_STARTS);
    if (UNIQUE_ENDS_STARTS && total.s0 < starts_length(env))
        starts_store(env, total.s0, length);
#endif
#if UNIQUE_HAS_LENGTHS
    MARKS_CHECK_ROOM(lengths, env, total.s0);
    unique_end_run(env, total, length);
#endif
}

AW_INLINE void chain_tile(const aw_env *env, chain_link *link, aw_strip strip)
{
    local aw_lanes *const lanes = &link->storage->lanes;
#if UNIQUE_HAS_VALUES
    values_t values[AW_ROWS][AW_PACKET];
    AW_LOAD_STRIP(values, env, strip, values);
#endif
    neighbour_strip keys;
    neighbour_load(env, strip, &keys);
    strip_marks heads;
    runs_find_heads(env, lanes, strip, &keys, &heads);
    carry_t own = {marks_count(lanes, &heads)};
#if UNIQUE_HAS_LENGTHS
    own.s1 = strip.first + unique_last_head(lanes, &heads);
#endif
    chain_post(env, link, strip, own);

    local unique_heads *const packed = &link->storage->stash.of_warp[aw_warp()];
    if (link->emits) {
        uint ranks[AW_ROWS];
        marks_rank(lanes, &heads, ranks);
        MARKS_PACK(&heads, ranks, packed->keys, keys.items[row][k]);
#if UNIQUE_HAS_VALUES
        MARKS_PACK(&heads, ranks, packed->values, values[row][k]);
#endif
#if UNIQUE_HAS_PLACES
        MARKS_PACK(&heads, ranks, packed->places, aw_place(row, k));
#endif
    }
    const carry_t before = chain_prefix(env, link).value;
    if (!link->emits)
        return;

    unique_write(env, strip, packed, before, own.s0);
    if (chain_closes(link))
        unique_close(env, carry_op(env, before, own), link->length);
}
