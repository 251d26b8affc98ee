/* What top-k compares. An entry stands for a key and its index within its row. Ties go by index, so
 * no two entries are equal, and a sample of them says as much about any keys, even if all are
 * alike.
 *
 * Slots: keys and length; less, unless TOP_BY_BITS; and those of spans.cl, if rows are segments.
 * Types: top_entry and top_index. By
 * TOP_ENTRY_FORM, an entry is one word with radix bits above the index; a pair of the key, or its
 * radix bits, and the index; or for large keys, just the index. TOP_REVERSES reverses `less`.
 * If TOP_DOUBTS_ORDER, `less` is a user's, and may be no order at all.
 */
#pragma once

#include <anywarp/device/engine/tile.cl>
#ifdef SPANS_ARE_APART
#include <anywarp/device/engine/spans.cl>
#endif
#if TOP_BY_BITS
#include <anywarp/device/sort/radix/key.cl>
#endif

#define TOP_WORD 0
#define TOP_PAIR 1
#define TOP_INDEX 2

/* A loop whose turns the work-group shares out. */
#define TOP_EACH_SHARED(i, count) \
    AW_ROLLED                     \
    for (uint i = aw_local_id(); i < (count); i += AW_GROUP_SIZE)

typedef struct top_row {
    const aw_env *env;
    ulong first; /* The index of its first key. */
    top_index length;
    bool ignores_keys; /* If set, and the order is a user's, entries go by index alone. */
} top_row;

/* A `row_length` of 0 makes all the keys one row. A row that they do not fill is empty. */
AW_INLINE top_row top_row_at(const aw_env *env, ulong number, ulong row_length)
{
#ifdef SPANS_ARE_APART
    const span_bounds span = span_at(env, number);
    return (top_row){env, span.begin, span.length};
#else
    const ulong length = length_load(env, 0), first = aw_opaque64(number * row_length);
    return (top_row){env, first,
                     !row_length                    ? length
                     : first + row_length <= length ? row_length
                                                    : 0};
#endif
}

/* How many entries a row's pieces list, k each. Only the last with keys can have fewer, so they
 * leave no gaps. */
AW_INLINE uint top_finalists(top_row row, top_index piece_length, uint k)
{
    return row.length / piece_length * k + min(row.length % piece_length, (top_index)k);
}

#if TOP_BY_BITS
AW_INLINE top_entry top_entry_with(radix_bits bits, top_index index)
{
#if TOP_ENTRY_FORM == TOP_WORD
    return upsample(bits, index);
#else
    return (top_entry){bits, index};
#endif
}
#endif

AW_INLINE top_entry top_entry_of(keys_t key, top_index index)
{
#if TOP_BY_BITS
    return top_entry_with(radix_bits_of(key), index);
#elif TOP_ENTRY_FORM == TOP_PAIR
    return (top_entry){key, index};
#else
    return index;
#endif
}

AW_INLINE top_index top_index_of(top_entry entry)
{
#if TOP_ENTRY_FORM == TOP_PAIR
    return entry.s1;
#else
    return (top_index)entry;
#endif
}

AW_INLINE top_entry top_with_index(top_entry entry, top_index index)
{
#if TOP_ENTRY_FORM == TOP_WORD
    return upsample((uint)(entry >> 32), index);
#elif TOP_ENTRY_FORM == TOP_PAIR
    return (top_entry){entry.s0, index};
#else
    return index;
#endif
}

#if TOP_BY_BITS
AW_INLINE radix_bits top_bits_of(top_entry entry)
{
#if TOP_ENTRY_FORM == TOP_WORD
    return entry >> 32;
#else
    return entry.s0;
#endif
}
#endif

/* Radix bits give the key back, unless it is a zero or a NaN, each of which has several forms. */
AW_INLINE keys_t top_key_of(top_row row, top_entry entry)
{
#if TOP_BY_BITS
    const radix_bits bits = top_bits_of(entry);
    const radix_bits rising = bits ^ (RADIX_DESCENDS ? RADIX_HIGHEST_BITS : 0);
    const radix_bits of_integer = RADIX_IS_SIGNED ? RADIX_SIGN : 0;
    const radix_bits of_float = rising & RADIX_SIGN ? RADIX_SIGN : RADIX_HIGHEST_BITS;
    const union {
        radix_bits bits;
        keys_t key;
    } both = {rising ^ (RADIX_FRACTION_BITS ? of_float : of_integer)};
    if (!RADIX_FRACTION_BITS || (rising != RADIX_SIGN && bits != RADIX_HIGHEST_BITS))
        return both.key;
#endif
    return keys_load(row.env, row.first + top_index_of(entry));
}

AW_INLINE bool top_precedes(top_row row, top_entry a, top_entry b)
{
#if TOP_ENTRY_FORM == TOP_WORD
    return a < b;
#elif TOP_BY_BITS
    return (a.s0 < b.s0) | (a.s0 == b.s0) & (a.s1 < b.s1);
#else
    /* The earlier entry goes first unless the later one's key does, so one comparison is enough. */
    const bool is_earlier = top_index_of(a) < top_index_of(b);
    top_entry left = a, right = b;
    if (is_earlier != TOP_REVERSES) {
        left = b;
        right = a;
    }
#if TOP_ENTRY_FORM == TOP_PAIR
    const bool later_wins = less_apply(row.env, left.s0, right.s0);
#else
    const bool later_wins = less_apply(row.env, keys_load(row.env, row.first + left),
                                       keys_load(row.env, row.first + right));
#endif
    if (TOP_DOUBTS_ORDER && row.ignores_keys)
        return is_earlier;
    return (top_index_of(a) != top_index_of(b)) & (later_wins != is_earlier);
#endif
}
