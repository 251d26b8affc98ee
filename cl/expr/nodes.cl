/* Views as code. The host prints a view as a tree of nodes, each a few of the macros below, and
 * gives the root a name that the kernel file knows: a slot. A range slot `in` has
 *
 *   in_t                              the item type
 *   in_length(env)
 *   in_load(env, i), in_store(env, i, item)
 *   in_load_packet(env, i, items)     AW_PACKET items, from an `i` that is a multiple of that, or
 *                                     such a multiple after awi_start_packets_at()'s index
 *   in_store_packet(env, i, items)
 *   in_address(env, i)                only if it is memory itself
 *   in_moves_packets                  whether packets are loaded and stored in vector words
 *   in_word_bytes                     for contiguous memory, the widest word that items are made
 *                                     of and aligned to; otherwise 0
 *   in_bytes(env, i)                  for contiguous memory, in_address() as a `global char *`
 *
 * and a function slot `op` has op_apply(env, a, ...). Indices must be below the length.
 * A kernel's parameters start with AW_BINDINGS, and its body always with AW_OPEN_ENVIRONMENT(env).
 */
#pragma once

#include "bindings.cl"
#include "operators.cl"

#include <anywarp/port/loads.cl>

#define AW_LENGTH(n) AW_INLINE ulong n##_length(const aw_env *env)
#define AW_LOAD(n) AW_INLINE n##_t n##_load(const aw_env *env, ulong i)
#define AW_STORE(n) AW_INLINE void n##_store(const aw_env *env, ulong i, n##_t item)
#define AW_LOAD_PACKET(n) AW_INLINE void n##_load_packet(const aw_env *env, ulong i, n##_t *items)
#define AW_STORE_PACKET(n) \
    AW_INLINE void n##_store_packet(const aw_env *env, ulong i, const n##_t *items)

/* clang-format off */

#define AW_FIXED_LENGTH(n) AW_LENGTH(n) { return env->n##_capacity; }
#define AW_CHILD_LENGTH(n, child) AW_LENGTH(n) { return child##_length(env); }

#define AW_LOAD_PACKET_BY_ITEM(n) \
    AW_LOAD_PACKET(n) { AW_EACH(k, AW_PACKET) items[k] = n##_load(env, i + k); }
#define AW_STORE_PACKET_BY_ITEM(n) \
    AW_STORE_PACKET(n) { AW_EACH(k, AW_PACKET) n##_store(env, i + k, items[k]); }

/* Memory. */

#define AW_MEMORY(n, stride) \
    AW_INLINE global n##_t *n##_address(const aw_env *env, ulong i) \
    { \
        return (global n##_t *)(env->n##_buffer + env->n##_offset + (long)i * (stride)); \
    } \
    AW_LOAD(n) { return *n##_address(env, i); } \
    AW_STORE(n) { *n##_address(env, i) = item; }
#define AW_CONTIGUOUS_MEMORY(n) AW_MEMORY(n, (long)sizeof(n##_t))
#define AW_STRIDED_MEMORY(n) AW_MEMORY(n, env->n##_stride)

/* The words may alias items of any type, or the compiler could reorder the two kinds of access.
 * Bytes are shifted out of 32-bit parts: NVIDIA's compiler would take three steps for each. */
#define AW_PACKETS_BY_WORD(n, word) \
    typedef word __attribute__((may_alias)) n##_word; \
    enum { n##_words = AW_PACKET * sizeof(n##_t) / sizeof(word) }; \
    typedef union { \
        n##_t items[AW_PACKET]; \
        word words[n##_words]; \
        uint parts[AW_DIVIDE_UP(AW_PACKET, 4)]; \
    } n##_packet; \
    AW_LOAD_PACKET(n) \
    { \
        n##_packet packet; \
        AW_EACH(w, n##_words) \
            packet.words[w] = AW_READ_WORD(word, (global n##_word *)n##_address(env, i) + w); \
        AW_EACH(k, AW_PACKET) \
            if (!AW_IS_CPU && sizeof(n##_t) == 1 && AW_PACKET >= 4) \
                ((uchar *)items)[k] = packet.parts[k / 4] >> k % 4 * 8; \
            else \
                items[k] = packet.items[k]; \
    } \
    AW_STORE_PACKET(n) \
    { \
        n##_packet packet; \
        AW_EACH(k, AW_PACKET) packet.items[k] = items[k]; \
        AW_EACH(w, n##_words) ((global n##_word *)n##_address(env, i))[w] = packet.words[w]; \
    }

/* Views with no memory behind them: generated inputs, and the discarding output. */

#define AW_READER(n, item) AW_LOAD(n) { return item; } AW_LOAD_PACKET_BY_ITEM(n)
#define AW_VALUE_READER(n) AW_READER(n, env->n##_value)
#define AW_COUNTING_READER(n) AW_READER(n, n##_from((long)(env->n##_start + i)))
#define AW_LENGTH_READER(n, child) AW_READER(n, child##_length(env))
#define AW_CONSTANT_READER(n, child) AW_READER(n, child##_load(env, env->n##_start))
#define AW_DISCARD_WRITER(n) AW_STORE(n) {} AW_STORE_PACKET(n) {}

/* Views that remap the indices of a child view. */

#define AW_MOVED_READER(n, child, index) AW_READER(n, child##_load(env, index))
#define AW_MOVED_WRITER(n, child, index) \
    AW_STORE(n) { child##_store(env, index, item); } AW_STORE_PACKET_BY_ITEM(n)

#define AW_WINDOW_INDEX(n) (env->n##_start + i * env->n##_step)
#define AW_WINDOW_READER(n, child) AW_MOVED_READER(n, child, AW_WINDOW_INDEX(n))
#define AW_WINDOW_WRITER(n, child) AW_MOVED_WRITER(n, child, AW_WINDOW_INDEX(n))

/* If the child's length is on the device, the window's step is positive, and it is cut off at the
 * child's end. */
#define AW_WINDOW_LENGTH(n, child) \
    AW_LENGTH(n) \
    { \
        const ulong end = child##_length(env), start = env->n##_start; \
        if (end <= start) \
            return 0; \
        return min(env->n##_capacity, (end - start - 1) / env->n##_step + 1); \
    }

#define AW_REVERSE_LENGTH AW_CHILD_LENGTH
#define AW_REVERSE_READER(n, child) AW_MOVED_READER(n, child, child##_length(env) - 1 - i)
#define AW_REVERSE_WRITER(n, child) AW_MOVED_WRITER(n, child, child##_length(env) - 1 - i)

/* Views whose length or start is read from device memory. Callers' values are checked. */

/* AMD's compiler drops the sign test from `count < 0 ? 0 : min((ulong)count, limit)`. */
#define AW_CLAMPED(count, limit) min(convert_ulong_sat(count), (limit))

#define AW_CHECKED_COUNT(n, child, count) \
    const count##_t asked = count##_load(env, 0); \
    const ulong limit = child##_length(env); \
    if (asked < 0 || (ulong)asked > limit) \
        aw_fault_against(env, env->n##_site, asked, limit); \
    const ulong checked = AW_CLAMPED(asked, limit)

#define AW_TAKE_LENGTH(n, child, count) \
    AW_LENGTH(n) { AW_CHECKED_COUNT(n, child, count); return checked; }
#define AW_TAKE_READER(n, child, count) \
    AW_LOAD(n) { return child##_load(env, i); } \
    AW_LOAD_PACKET(n) { child##_load_packet(env, i, items); }
#define AW_TAKE_WRITER(n, child, count) \
    AW_STORE(n) { child##_store(env, i, item); } \
    AW_STORE_PACKET(n) { child##_store_packet(env, i, items); }

#define AW_TRUSTED_TAKE_LENGTH(n, child, count) AW_LENGTH(n) { return count##_load(env, 0); }
#define AW_TRUSTED_TAKE_READER AW_TAKE_READER
#define AW_TRUSTED_TAKE_WRITER AW_TAKE_WRITER

#define AW_DROP_INDEX(child, count) (AW_CLAMPED(count##_load(env, 0), child##_length(env)) + i)
#define AW_DROP_LENGTH(n, child, count) \
    AW_LENGTH(n) { AW_CHECKED_COUNT(n, child, count); return limit - checked; }
#define AW_DROP_READER(n, child, count) AW_MOVED_READER(n, child, AW_DROP_INDEX(child, count))
#define AW_DROP_WRITER(n, child, count) AW_MOVED_WRITER(n, child, AW_DROP_INDEX(child, count))

/* `child`, cut to the length of `room`. The host gives a fault site to each kind of mismatch that
 * is an error. */
#define AW_FIT_LENGTH(n, child, room) \
    AW_LENGTH(n) \
    { \
        const ulong length = child##_length(env), limit = room##_length(env); \
        if (length != limit) \
            aw_fault_against(env, length > limit ? env->n##_site : env->n##_mismatch_site, \
                             length, limit); \
        return min(length, limit); \
    }
#define AW_FIT_READER AW_TAKE_READER
#define AW_FIT_WRITER AW_TAKE_WRITER

/* A map or zip is as long as its shortest child. `children` is an AW_MEET_LENGTH() for each. */
#define AW_JOINED_LENGTH(n, children) \
    AW_LENGTH(n) \
    { \
        ulong shortest = ULONG_MAX, longest = 0; \
        children \
        if (shortest != longest) \
            aw_fault_against(env, env->n##_mismatch_site, longest, shortest); \
        return shortest; \
    }
#define AW_MEET_LENGTH(child) \
    { \
        const ulong length = child##_length(env); \
        shortest = min(shortest, length); \
        longest = max(longest, length); \
    }

/* Gathers. A negative index converts to a huge one. */

/* A vector cannot be initialised from {0}, but a struct's later members are zeroed. */
#define AW_RETURN_ZEROS(n) const struct { char first; n##_t item; } zeros = {0}; return zeros.item

#define AW_GATHER_LENGTH(n, source, indices) AW_LENGTH(n) { return indices##_length(env); }

#define AW_GATHER_READER(n, source, indices) \
    AW_INLINE n##_t n##_fetch(const aw_env *env, ulong index) \
    { \
        if (index < source##_length(env)) \
            return source##_load(env, index); \
        aw_fault_against(env, env->n##_site, (indices##_t)index, source##_length(env)); \
        AW_RETURN_ZEROS(n); \
    } \
    AW_LOAD(n) { return n##_fetch(env, indices##_load(env, i)); } \
    AW_LOAD_PACKET(n) \
    { \
        indices##_t places[AW_PACKET]; \
        indices##_load_packet(env, i, places); \
        AW_EACH(k, AW_PACKET) items[k] = n##_fetch(env, places[k]); \
    }
#define AW_GATHER_WRITER(n, source, indices) \
    AW_STORE(n) \
    { \
        const ulong index = indices##_load(env, i); \
        if (index < source##_length(env)) \
            source##_store(env, index, item); \
        else \
            aw_fault_against(env, env->n##_site, (indices##_t)index, source##_length(env)); \
    } \
    AW_STORE_PACKET_BY_ITEM(n)

/* `child`, but for its items that have an offence other than zero. A bool says nothing more, so then
 * the item's index is shown. */

#define AW_CHECKED_LENGTH AW_GATHER_LENGTH
#define AW_IF_SOUND(n, offences, statement) \
    const offences##_t offence = offences##_load(env, i); \
    if (offence == 0) \
        statement; \
    else if (n##_shows_index) \
        aw_fault_in(env, env->n##_site, i); \
    else \
        aw_fault_at(env, env->n##_site, offence)
#define AW_CHECKED_READER(n, child, offences) \
    AW_LOAD(n) { AW_IF_SOUND(n, offences, return child##_load(env, i)); AW_RETURN_ZEROS(n); } \
    AW_LOAD_PACKET_BY_ITEM(n)
#define AW_CHECKED_WRITER(n, child, offences) \
    AW_STORE(n) { AW_IF_SOUND(n, offences, child##_store(env, i, item)); } \
    AW_STORE_PACKET_BY_ITEM(n)

/* Outputs that go through a function. */

#define AW_SINK_WRITER(n, function) \
    AW_STORE(n) { function##_apply(env, item, i); } AW_STORE_PACKET_BY_ITEM(n)

#define AW_MAP_OUTPUT_WRITER(n, child, function) \
    AW_STORE(n) { child##_store(env, i, function##_apply(env, item, i)); } \
    AW_STORE_PACKET(n) \
    { \
        child##_t mapped[AW_PACKET]; \
        AW_EACH(k, AW_PACKET) mapped[k] = function##_apply(env, items[k], i + k); \
        child##_store_packet(env, i, mapped); \
    }

/* Conversions, and one member of a zip's packet. */

#define AW_CONVERT_READER(n, child) \
    AW_LOAD(n) { return n##_from(child##_load(env, i)); } \
    AW_LOAD_PACKET(n) \
    { \
        child##_t stored[AW_PACKET]; \
        child##_load_packet(env, i, stored); \
        AW_EACH(k, AW_PACKET) items[k] = n##_from(stored[k]); \
    }
#define AW_CONVERT_WRITER(n, child) \
    AW_STORE(n) { child##_store(env, i, n##_back(item)); } \
    AW_STORE_PACKET(n) \
    { \
        child##_t stored[AW_PACKET]; \
        AW_EACH(k, AW_PACKET) stored[k] = n##_back(items[k]); \
        child##_store_packet(env, i, stored); \
    }

#define AW_REINTERPRET_CONVERTERS(n, child) \
    typedef union { child##_t stored; n##_t seen; } n##_bits; \
    AW_INLINE n##_t n##_from(child##_t item) { return (n##_bits){.stored = item}.seen; } \
    AW_INLINE child##_t n##_back(n##_t item) { return (n##_bits){.seen = item}.stored; }

#define AW_STORE_MEMBERS(child, member) \
    { \
        child##_t members[AW_PACKET]; \
        AW_EACH(k, AW_PACKET) members[k] = items[k].member; \
        child##_store_packet(env, i, members); \
    }

/* clang-format on */
