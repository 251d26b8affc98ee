#include "prose.h"

#include "numbers.h"

enum {
    VOCABULARY_BITS = 17,
    FOLLOWER_BITS = 5, /* A word has this many bits of favourite next words. */
    PASSAGE_BITS = 13,
    WORDS_A_PASSAGE = 1500,
    WORDS_A_LINE = 12
};

typedef struct writer {
    uint8_t *text;
    uint64_t at, length;
} writer;

static void put(writer *w, uint8_t byte)
{
    if (w->at < w->length)
        w->text[w->at++] = byte;
}

/* From 1 to 2^bits - 1, with a chance about in proportion to its inverse. */
static uint64_t zipf(uint64_t random, uint32_t bits)
{
    const uint64_t octave = UINT64_C(1) << (random >> 32) % bits;
    return octave + (random & (octave - 1));
}

/* Common words are short, and letters are about as frequent as in English. */
static void put_word(writer *w, uint64_t word)
{
    static const char letters[] = "eeeeeeeettttttaaaaaooooiiiinnnnssssrrrrhhhlllddcccuummfpgwybvk";
    uint64_t seed = word, spelling = random_bits(&seed), count = 1 + random_below(&seed, 3);
    for (; word > 1; word /= 6)
        count++;
    for (; count; count--, spelling /= sizeof letters - 1)
        put(w, (uint8_t)letters[spelling % (sizeof letters - 1)]);
}

void fill_with_prose(uint64_t *state, uint8_t *text, uint64_t length)
{
    writer w = {.length = length};
    w.text = text;
    for (uint64_t word = 1; w.at < length;) {
        const uint64_t dice = random_bits(state);
        uint64_t phrase = word << FOLLOWER_BITS | zipf(random_bits(state), FOLLOWER_BITS);
        word = zipf(random_bits(dice % 3 ? &phrase : state), VOCABULARY_BITS);
        put_word(&w, word);
        put(&w, (dice >> 16) % WORDS_A_LINE ? ' ' : '\n');
        if ((dice >> 32) % WORDS_A_PASSAGE == 0) {
            const uint64_t from = random_below(state, w.at);
            const uint64_t count = zipf(random_bits(state), PASSAGE_BITS);
            for (uint64_t i = 0; i < count && from + i < w.at; i++)
                put(&w, text[from + i]);
        }
    }
}
