/* Coalesced stores of items of any size, by way of a warp's own local memory.
 *
 * Lanes that each stored a wide item or packet would write parts of cache sectors, at a fraction of
 * the speed. So the warp lays the items side by side in local memory, and if the slot is contiguous
 * memory, copies them as plain words, a lane taking every AW_LANES-th.
 */
#pragma once

#include "tile.cl"

#define AW_WIDEST_WORD 16

/* The widest word of which `bytes` is a multiple. */
#define AW_WORD_BYTES(bytes) (((bytes) | AW_WIDEST_WORD) & -((bytes) | AW_WIDEST_WORD))

/* Declares `name` as `type`, aligned so that local memory can move it in its widest words. */
#define AW_STAGED_TYPE(name, type)                                                           \
    typedef type name __attribute__((aligned(AW_WORD_BYTES(sizeof(type)) > __alignof__(type) \
                                                 ? AW_WORD_BYTES(sizeof(type))               \
                                                 : __alignof__(type))))

/* A CPU's compiler does better to vectorise a copy. */
#if AW_IS_CPU
#define AW_UNROLL_TWICE
#else
#define AW_UNROLL_TWICE _Pragma("unroll 2")
#endif

#define AW_COPY_WORD_IF(word)                                 \
    if (word_bytes == sizeof(word)) {                         \
        typedef word __attribute__((may_alias)) aliased;      \
        *(global aliased *)to = *(local const aliased *)from; \
    }

AW_INLINE void aw_copy_word(global char *to, local const char *from, uint word_bytes)
{
    AW_COPY_WORD_IF(uchar)
    AW_COPY_WORD_IF(ushort)
    AW_COPY_WORD_IF(uint)
    AW_COPY_WORD_IF(uint2)
    AW_COPY_WORD_IF(uint4)
}

/* clang-format off */

/* Runs `statement` for each `i` below `count`. Lanes start from the multiple of AW_LANES below
 * `first`, so that a warp's stores at `first` + `i` are aligned. */
#define AW_EACH_ALIGNED(i, first, count, statement) \
    { \
        const int end = (count); \
        int i = (int)aw_lane() - (int)((first) % AW_LANES); \
        if (i >= 0 && i < end) \
            statement; \
        AW_UNROLL_TWICE \
        while ((i += AW_LANES) < end) \
            statement; \
    }

/* clang-format on */

AW_INLINE void aw_write_words(global char *to, local const char *from, uint words, uint word_bytes)
{
    /* Otherwise Oclgrind takes the offsets for indices into the first item's array of bytes. */
    if (AW_BACKEND == AW_BACKEND_PLAIN && word_bytes == 1) {
        local const char *volatile hidden = from;
        from = hidden;
    }
    AW_EACH_ALIGNED(i, (size_t)to / word_bytes, words,
                    aw_copy_word(to + (long)i * word_bytes, from + i * word_bytes, word_bytes));
}

/* clang-format off */

/* The warp writes `item`, an expression in `i`, to index `first` + `i` of `slot` for each `i` below
 * `count` that there is room for. */
#define AW_WRITE_EACH(slot, env, first, count, item) \
    AW_EACH_ALIGNED(i, first, aw_items_from(first, slot##_length(env), count), \
                    slot##_store(env, (first) + i, item))

/* The same for the items at `staged`, which are of the slot's AW_STAGED_TYPE(). */
#define AW_WRITE_STAGED(slot, env, first, count, staged) \
    if (slot##_word_bytes) \
        aw_write_words(slot##_bytes(env, first), (local const char *)(staged), \
                       aw_items_from(first, slot##_length(env), count) * \
                           (sizeof(slot##_t) / max(slot##_word_bytes, 1)), \
                       slot##_word_bytes); \
    else \
        AW_WRITE_EACH(slot, env, first, count, (staged)[i])

#define AW_PACKET_BYTES(slot) (AW_PACKET * (uint)sizeof(slot##_t))

#if AW_BACKEND == AW_BACKEND_PLAIN || defined(AW_HAS_BULKY_ITEMS)
#define AW_MAY_STAGE_ROWS false
#else
#define AW_MAY_STAGE_ROWS true
#endif

/* Whether a strip of `slot` is better written through local memory than a packet at a time. */
#define AW_STAGES_STRIPS(slot) \
    (AW_MAY_STAGE_ROWS && \
     (!slot##_moves_packets ? AW_PACKET > 1 || slot##_word_bytes \
      : slot##_word_bytes && AW_WORD_BYTES(AW_PACKET_BYTES(slot)) < AW_PACKET_BYTES(slot)))

/* Packets of an even number of the widest words would share banks, so there is one more after each
 * span: a packet, or as many as fill the banks. */
#define AW_PACKET_PADDING(slot) \
    (AW_PACKET_BYTES(slot) % (2 * AW_WIDEST_WORD) || __alignof__(slot##_t) > AW_WIDEST_WORD \
     ? 0U : AW_WIDEST_WORD)
#define AW_PADDED_SPAN(slot) (128 % AW_PACKET_BYTES(slot) ? AW_PACKET_BYTES(slot) : 128)
#define AW_PADDED_OFFSET(slot, offset) \
    ((offset) + (offset) / AW_PADDED_SPAN(slot) * AW_PACKET_PADDING(slot))

/* Declares `name`, local memory for a row of a strip. */
#define AW_ROW_TYPE(name, slot, is_used) \
    typedef struct __attribute__((aligned(AW_WIDEST_WORD), aligned(__alignof__(slot##_t)))) name { \
        char bytes[is_used ? AW_PADDED_OFFSET(slot, AW_LANES * AW_PACKET_BYTES(slot)) : 1]; \
    } name

/* Declares `name`, the local memory that a warp needs for AW_WRITE_STRIP(). */
#define AW_STAGED_ROW_TYPE(name, slot) AW_ROW_TYPE(name, slot, AW_STAGES_STRIPS(slot))

/* Where the row's byte `offset` is staged; and its item at `place`, and this lane's packet. */
#define AW_STAGED_AT(slot, staged, offset) ((staged)->bytes + AW_PADDED_OFFSET(slot, offset))
#define AW_STAGED_ITEM(slot, staged, place) \
    ((local slot##_t *)AW_STAGED_AT(slot, staged, (place) * (uint)sizeof(slot##_t)))
#define AW_STAGED_PACKET(slot, staged) AW_STAGED_ITEM(slot, staged, aw_lane() * AW_PACKET)

/* Copies a staged row to `slot`. A whole row is unrolled, in words that may span several items. */
#define AW_WRITE_ROW(slot, env, strip, row, staged) \
    const ulong first = strip.first + row * AW_ROW_ITEMS; \
    const uint count = min(sub_sat(strip.count, row * AW_ROW_ITEMS), (uint)AW_ROW_ITEMS); \
    if (!slot##_word_bytes) { \
        AW_EACH(k, AW_PACKET) { \
            const uint place = k * AW_LANES + aw_lane(); \
            if (place < count || strip.is_whole) \
                slot##_store(env, first + place, *AW_STAGED_ITEM(slot, staged, place)); \
        } \
    } else if (strip.is_whole) { \
        const uint word_bytes = \
            slot##_moves_packets ? AW_WORD_BYTES(AW_PACKET_BYTES(slot)) : slot##_word_bytes; \
        global char *const to = slot##_bytes(env, first) + aw_lane() * word_bytes; \
        AW_EACH(w, AW_PACKET_BYTES(slot) / word_bytes) \
            aw_copy_word(to + w * AW_LANES * word_bytes, \
                         AW_STAGED_AT(slot, staged, (w * AW_LANES + aw_lane()) * word_bytes), \
                         word_bytes); \
    } else { \
        AW_UNROLL_TWICE \
        for (uint at = aw_lane() * slot##_word_bytes; at < count * (uint)sizeof(slot##_t); \
             at += AW_LANES * slot##_word_bytes) \
            aw_copy_word(slot##_bytes(env, first) + at, AW_STAGED_AT(slot, staged, at), \
                         slot##_word_bytes); \
    }

/* AW_STORE_STRIP(), a row at a time through `staged` if that is faster. */
#define AW_WRITE_STRIP(slot, env, strip, held, staged) \
    if (AW_STAGES_STRIPS(slot)) { \
        local slot##_t *const packet = AW_STAGED_PACKET(slot, staged); \
        AW_EACH(row, AW_ROWS) { \
            AW_EACH(k, AW_PACKET) packet[k] = held[row][k]; \
            aw_warp_sync(); /* Every lane's writes to `staged` come before any lane's reads. */ \
            AW_WRITE_ROW(slot, env, strip, row, staged); \
            aw_warp_sync(); /* Those reads come before the next row's writes. */ \
        } \
    } else { \
        AW_STORE_STRIP(slot, env, strip, held); \
    }

/* clang-format on */
