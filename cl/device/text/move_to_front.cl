/* Move-to-front coding (Bentley, Sleator, Tarjan and Wei, 1986), or if MTF_UNDOES, its inverse.
 *
 * A work-item takes a stretch of MTF_STRETCH_BYTES. The stretch's *effect* on the symbol list can
 * be found without knowing the list, and effects compose associatively. So a scan of the effects
 * gives the list at the start of each stretch, and a second pass over the stretch gives its output.
 */
#include <anywarp/device/engine/each.cl>

#include "packet.cl"

#define MTF_WORDS (TEXT_SYMBOLS / 4)
#define MTF_EVERY_BYTE 0x01010101U

/* The list after some input, starting from 0, 1, ..., 255. In encoding, its first `moved` symbols
 * are the distinct symbols of that input. */
typedef struct mtf_effect {
    uint list[MTF_WORDS];
    uint moved;
} mtf_effect;

_Static_assert(sizeof(mtf_effect) == MTF_EFFECT_BYTES, "the size on the host");

/* Each work-item keeps its list in local memory, four symbols a word. The lists are interleaved
 * word by word, so that each stays in one bank and lanes do not conflict. */
typedef struct mtf_row {
    uint words[AW_GROUP_SIZE];
} mtf_row;

AW_INLINE local uint *mtf_word(local mtf_row *rows, uint word)
{
    return &rows[word].words[aw_local_id()];
}

/* Moves `symbol` to the front, a word at a time, and returns the place it had. */
AW_INLINE uint mtf_promote(local mtf_row *rows, uint symbol)
{
    uint carry = symbol, words = 0, hits = 0;
    while (!hits) {
        local uint *const word = mtf_word(rows, words++);
        const uint old = *word, differences = old ^ symbol * MTF_EVERY_BYTE;
        /* The lowest bit set is the top bit of the symbol's byte, if the word has it. */
        hits = (differences - MTF_EVERY_BYTE) & ~differences & MTF_EVERY_BYTE << 7;
        *word = bitselect(old, old << 8 | carry, hits ^ (hits - 1));
        carry = old >> 24;
    }
    return 4 * (words - 1) + popcount(hits ^ (hits - 1)) / 8 - 1;
}

AW_INLINE uchar mtf_convert(local mtf_row *rows, uchar byte)
{
    if (!MTF_UNDOES)
        return mtf_promote(rows, byte);
    const uchar symbol = *mtf_word(rows, byte / 4) >> byte % 4 * 8;
    mtf_promote(rows, symbol);
    return symbol;
}

AW_INLINE uint mtf_identity_word(uint word)
{
    return 0x03020100 + 4 * word * MTF_EVERY_BYTE;
}

/* Finds the effect of each of the first `count` stretches, which are all full. */
AW_KERNEL void mtf_find_effects(AW_BINDINGS, uint count, global const uchar *in,
                                global mtf_effect *effects)
{
    AW_OPEN_ENVIRONMENT(env);
    local mtf_row rows[MTF_WORDS];
    AW_EACH_OWN(stretch, count) {
        for (uint word = 0; word < MTF_WORDS; word++)
            *mtf_word(rows, word) = mtf_identity_word(word);
        uint moved = 0;
        for (uint at = 0; at < MTF_STRETCH_BYTES; at += TEXT_PACKET_BYTES) {
            const text_packet packet = text_load_packet(in, stretch * MTF_STRETCH_BYTES + at);
            AW_EACH(k, TEXT_PACKET_BYTES)
                moved += mtf_convert(rows, text_byte(packet, k)) >= moved;
        }
        for (uint word = 0; word < MTF_WORDS; word++)
            effects[stretch].list[word] = *mtf_word(rows, word);
        effects[stretch].moved = moved;
    }
}

#if MTF_UNDOES

/* Sets `later` to the effect of `earlier` and then `later`. In decoding, both are permutations. */
AW_INLINE void mtf_compose(local mtf_row *rows, global const mtf_effect *earlier,
                           global mtf_effect *later)
{
    global const uchar *const before = (global const uchar *)earlier->list;
    for (uint word = 0; word < MTF_WORDS; word++) {
        const uchar4 places = as_uchar4(later->list[word]);
        later->list[word] = as_uint(
            (uchar4)(before[places.s0], before[places.s1], before[places.s2], before[places.s3]));
    }
}

#else

/* Sets `later` to the effect of `earlier` and then `later`. The symbols that `later` moved stay in
 * front, and the others follow in `earlier`'s order. `rows` is used as a bit set of the former. */
AW_INLINE void mtf_compose(local mtf_row *rows, global const mtf_effect *earlier,
                           global mtf_effect *later)
{
    global uchar *const list = (global uchar *)later->list;
    uint end = later->moved;
    for (uint word = 0; word < TEXT_SYMBOLS / 32; word++)
        *mtf_word(rows, word) = 0;
    for (uint place = 0; place < end; place++)
        *mtf_word(rows, list[place] / 32) |= 1U << list[place] % 32;

    const uint moved_earlier = earlier->moved;
    uint moved = end;
    for (uint word = 0; word < MTF_WORDS; word++) {
        const uint symbols = earlier->list[word];
        AW_EACH(k, 4) {
            const uchar symbol = symbols >> 8 * k;
            if (!(*mtf_word(rows, symbol / 32) >> symbol % 32 & 1)) {
                list[end++] = symbol;
                moved += 4 * word + k < moved_earlier;
            }
        }
    }
    later->moved = moved;
}

#endif

/* One level of Brent and Kung's scan. Each of `count` effects, from `first` on and 2 * `distance`
 * apart, is composed with the one `distance` before it. */
AW_KERNEL void mtf_join_effects(AW_BINDINGS, uint count, uint first, uint distance,
                                global mtf_effect *effects)
{
    AW_OPEN_ENVIRONMENT(env);
    local mtf_row rows[TEXT_SYMBOLS / 32];
    AW_EACH_OWN(i, count) {
        global mtf_effect *const later = effects + first + 2 * distance * i;
        mtf_compose(rows, later - distance, later);
    }
}

/* `effects` is the inclusive scan of the stretches' effects. */
AW_KERNEL void mtf_emit(AW_BINDINGS, uint length, global const uchar *in,
                        global const mtf_effect *effects, global uchar *out)
{
    AW_OPEN_ENVIRONMENT(env);
    local mtf_row rows[MTF_WORDS];
    AW_EACH_OWN(number, AW_DIVIDE_UP(length, MTF_STRETCH_BYTES)) {
        for (uint word = 0; word < MTF_WORDS; word++)
            *mtf_word(rows, word) =
                number ? effects[number - 1].list[word] : mtf_identity_word(word);
        const text_stretch stretch = text_stretch_of(number, MTF_STRETCH_BYTES, length);
        for (uint at = stretch.begin; at < stretch.end; at += TEXT_PACKET_BYTES) {
            const text_packet packet = text_load_packet(in, at);
            text_packet converted = 0;
            AW_EACH(k, TEXT_PACKET_BYTES)
                if (at + k < stretch.end)
                    converted |= text_packet_with(mtf_convert(rows, text_byte(packet, k)), k);
            text_store_packet(out, at, converted);
        }
    }
}
