/* A batched copy between plain memory of one type, whatever its size. What spread.cl takes for
 * items are the aligned 16-byte words of the output, and a piece has COPY_EDGE_WORDS more of them
 * than it could fill. Slots: those of copy.cl.
 *
 * Positions are in bytes, from the aligned address at or before a view. Those of all items are
 * multiples of COPY_ALIGNMENT.
 */
#define COPY_WORD_BYTES 16

typedef struct spread_piece {
    spread_index begin, end; /* In the output. */
    spread_index to_source;  /* What to add to such a position for that in the input. */
    spread_index to_word;    /* What to add to a word's number for its index in the output. */
} __attribute__((aligned(4 * sizeof(spread_index)))) spread_piece;

/* The input's aligned 32-bit parts that cover a word of the output. */
typedef struct spread_loaded {
    uint parts[COPY_ALIGNMENT < 4 ? 5 : 4];
} spread_loaded;

#include "copy.cl"

AW_INLINE ulong offsets_load(const aw_env *env, ulong segment)
{
    return spread_items_before(env, segment) * sizeof(in_t) / COPY_WORD_BYTES +
           COPY_EDGE_WORDS * segment;
}

typedef uint __attribute__((may_alias)) copy_part;
typedef uint4 __attribute__((may_alias)) copy_word;

#define COPY_FIRST(slot) ((uint)(size_t)slot##_address(env, 0) % COPY_WORD_BYTES)
#define COPY_AT(slot, position) \
    ((global uchar *)slot##_address(env, 0) - COPY_FIRST(slot) + (position))

AW_INLINE spread_piece spread_piece_of(const aw_env *env, balance_index segment,
                                       balance_index begin)
{
    const copy_piece piece = copy_piece_of(env, segment);
    const spread_index first = COPY_FIRST(out) + piece.to * (uint)sizeof(in_t);
    return (spread_piece){first, first + piece.length * (uint)sizeof(in_t),
                          COPY_FIRST(in) + piece.from * (uint)sizeof(in_t) - first,
                          first / COPY_WORD_BYTES - begin};
}

AW_INLINE spread_index copy_position(spread_piece piece, balance_index word)
{
    return (piece.to_word + (spread_index)word) * COPY_WORD_BYTES;
}

/* At the ends of the input, the parts are put together from the bytes that it has. */
AW_INLINE uint copy_partial_part(const aw_env *env, spread_index position, spread_index bytes)
{
    uint part = 0;
    AW_ROLLED
    for (uint k = 0; k < 4; k++)
        if (position + k - COPY_FIRST(in) < bytes)
            part |= (uint)*COPY_AT(in, (spread_index)(position + k)) << 8 * k;
    return part;
}

AW_INLINE void spread_read(const aw_env *env, spread_piece piece, balance_index word,
                           spread_loaded *loaded)
{
    const spread_index position = copy_position(piece, word);
    const spread_index source = (position + piece.to_source) & ~(spread_index)3;
    const spread_index bytes = in_length(env) * sizeof(in_t), skipped = source - COPY_FIRST(in);
    if (position >= piece.end)
        return;
    if (COPY_ALIGNMENT == COPY_WORD_BYTES) {
        const uint4 whole = *(global copy_word *)COPY_AT(in, source);
        *loaded = (spread_loaded){{whole.x, whole.y, whole.z, whole.w}};
    } else if (skipped < bytes && bytes - skipped >= sizeof *loaded) {
        AW_EACH(k, sizeof *loaded / 4)
            loaded->parts[k] = ((global copy_part *)COPY_AT(in, source))[k];
    } else {
        AW_EACH(k, sizeof *loaded / 4)
            loaded->parts[k] = copy_partial_part(env, source + 4 * k, bytes);
    }
}

AW_INLINE void spread_write(const aw_env *env, spread_piece piece, balance_index word,
                            spread_loaded loaded)
{
    const spread_index position = copy_position(piece, word);
    if (position >= piece.end)
        return;
    uint *const parts = loaded.parts;
#if COPY_ALIGNMENT < 4
    AW_EACH(k, 4)
        parts[k] = upsample(parts[k + 1], parts[k]) >> 8 * ((uint)piece.to_source % 4);
#endif
    global uchar *const to = COPY_AT(out, position);
    const uint begin = max(piece.begin, position) - position;
    const uint end = min(piece.end - position, (spread_index)COPY_WORD_BYTES);
    if (COPY_ALIGNMENT == COPY_WORD_BYTES || end - begin == COPY_WORD_BYTES) {
        *(global copy_word *)to = (uint4)(parts[0], parts[1], parts[2], parts[3]);
        return;
    }
    AW_EACH(k, 4)
        if (begin <= 4 * k && 4 * k + 4 <= end)
            ((global copy_part *)to)[k] = parts[k];
        else if (COPY_ALIGNMENT < 4)
            AW_EACH(byte, 4)
                if (4 * k + byte - begin < end - begin)
                    to[4 * k + byte] = parts[k] >> 8 * byte;
}
