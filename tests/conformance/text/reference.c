#include "reference.h"

#include <stdlib.h>
#include <string.h>

enum { SYMBOLS = 256 };

int compare_strings(const void *a, const void *b)
{
    const text_string *const left = a, *const right = b;
    const int order = memcmp(left->bytes, right->bytes,
                             left->length < right->length ? left->length : right->length);
    if (order)
        return order;
    if (left->length != right->length)
        return left->length < right->length ? -1 : 1;
    return (left->number > right->number) - (left->number < right->number);
}

static uint32_t *sorted_numbers(trial *t, text_string *strings, uint64_t count)
{
    qsort(strings, count, sizeof *strings, compare_strings);
    uint32_t *const order = host_items(t, AW_U32, count);
    for (uint64_t i = 0; i < count; i++)
        order[i] = strings[i].number;
    return order;
}

uint32_t *serial_string_order(trial *t, const uint8_t *text, const uint32_t *offsets,
                              uint64_t count)
{
    text_string *const strings = host_memory(t, count, sizeof *strings);
    for (uint32_t i = 0; i < count; i++)
        strings[i] = (text_string){text + offsets[i], offsets[i + 1] - offsets[i], i};
    return sorted_numbers(t, strings, count);
}

uint32_t *serial_suffix_array(trial *t, const uint8_t *text, uint64_t length)
{
    text_string *const suffixes = host_memory(t, length, sizeof *suffixes);
    for (uint32_t i = 0; i < length; i++)
        suffixes[i] = (text_string){text + i, length - i, i};
    return sorted_numbers(t, suffixes, length);
}

/* `starts[s]` gets the number of bytes below s. */
static void count_below(const uint8_t *text, uint64_t length, uint64_t starts[SYMBOLS + 1])
{
    memset(starts, 0, (SYMBOLS + 1) * sizeof *starts);
    for (uint64_t i = 0; i < length; i++)
        starts[text[i] + 1]++;
    for (size_t symbol = 0; symbol < SYMBOLS; symbol++)
        starts[symbol + 1] += starts[symbol];
}

/* Suffixes that start with one byte are in the order of the suffixes after that byte. */
bool is_suffix_array(const uint8_t *text, const uint32_t *suffixes, uint64_t length)
{
    uint64_t next[SYMBOLS + 1];
    count_below(text, length, next);
    for (uint64_t row = 0; row <= length; row++) {
        const uint64_t suffix = row ? suffixes[row - 1] : length;
        if (row && suffix >= length)
            return false;
        if (!suffix)
            continue;
        const uint64_t place = next[text[suffix - 1]]++;
        if (place >= length || suffixes[place] != suffix - 1)
            return false;
    }
    return true;
}

uint8_t *serial_burrows_wheeler(trial *t, const uint8_t *text, uint64_t length, uint64_t *primary)
{
    const uint32_t *const suffixes = serial_suffix_array(t, text, length);
    uint8_t *const out = host_items(t, AW_U8, length), *at = out;
    *primary = 0;
    if (length)
        *at++ = text[length - 1];
    for (uint64_t i = 0; i < length; i++)
        if (suffixes[i])
            *at++ = text[suffixes[i] - 1];
        else
            *primary = i + 1;
    return out;
}

/* Goes from the empty suffix, in row 0, to ever longer ones. */
uint8_t *serial_undo_burrows_wheeler(trial *t, const uint8_t *in, uint64_t length, uint64_t primary)
{
    uint64_t next[SYMBOLS + 1];
    count_below(in, length, next);
    uint64_t *const longer = host_items(t, AW_U64, length);
    for (uint64_t i = 0; i < length; i++)
        longer[i] = ++next[in[i]];
    uint8_t *const text = host_items(t, AW_U8, length);
    uint64_t row = 0;
    for (uint64_t rest = length; rest; rest--) {
        if (row == primary || primary > length)
            return NULL;
        const uint64_t i = row - (row > primary);
        text[rest - 1] = in[i];
        row = longer[i];
    }
    return row == primary ? text : NULL;
}

void serial_move_to_front(const uint8_t *in, uint8_t *out, uint64_t length, bool undoes)
{
    uint8_t list[SYMBOLS];
    for (size_t i = 0; i < SYMBOLS; i++)
        list[i] = (uint8_t)i;
    for (uint64_t i = 0; i < length; i++) {
        const uint8_t symbol = undoes ? list[in[i]] : in[i];
        const size_t place = (size_t)((uint8_t *)memchr(list, symbol, SYMBOLS) - list);
        memmove(list + 1, list, place);
        list[0] = symbol;
        out[i] = undoes ? symbol : (uint8_t)place;
    }
}
