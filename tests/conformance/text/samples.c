#include "samples.h"

#include "prose.h"

/* Each Fibonacci word is the one before, followed by the one before that. */
static void fill_with_fibonacci_word(uint8_t *text, uint64_t length)
{
    for (uint64_t i = 0; i < length && i < 2; i++)
        text[i] = (uint8_t)('a' + i);
    for (uint64_t shorter = 1, longer = 2; longer < length;) {
        for (uint64_t i = 0; i < shorter && longer + i < length; i++)
            text[longer + i] = text[i];
        longer += shorter;
        shorter = longer - shorter;
    }
}

uint8_t *sample_text(trial *t, text_kind kind, uint64_t length)
{
    uint8_t *const text = host_items(t, AW_U8, length);
    if (kind == PROSE)
        fill_with_prose(&t->random, text, length);
    if (kind == NOISE)
        fill_random(&t->random, AW_U8, text, length, ANY_BITS);
    if (kind == FIBONACCI)
        fill_with_fibonacci_word(text, length);
    for (uint64_t i = 0; kind == TWO_BYTES && i < length; i++)
        text[i] = random_bits(&t->random) % 2 ? UINT8_MAX : 0;
    for (uint64_t i = 0; kind == SKEWED && i < length; i++)
        for (uint64_t dice = random_bits(&t->random); dice % 2; dice /= 2)
            text[i]++;
    return text;
}

static bool is_simulator(const trial *t)
{
    enum { FEW_ITEMS = 5000 };
    return t->max_length < FEW_ITEMS;
}

text_kind kinds_to_try(const trial *t)
{
    return is_simulator(t) ? PROSE + 1 : TEXT_KINDS;
}

bool next_sample(trial *t, sample *s)
{
    if (s->turn == (is_simulator(t) ? 1 : s->length_count * TEXT_KINDS))
        return false;
    s->length = s->lengths[s->turn / TEXT_KINDS];
    s->text = sample_text(t, (text_kind)(s->turn++ % TEXT_KINDS), s->length);
    return true;
}
