/* Coalesced loads of long packets that are not aligned, by way of a warp's own local memory.
 *
 * Such packets are loaded an item at a time, and each load would take a cycle for every cache line
 * that the lanes touch. So AW_FETCH_STRIP() gives neighbouring lanes neighbouring items, and once
 * they are needed, AW_ARRANGE_STRIP() deals them out as packets. Together they do what
 * AW_LOAD_STRIP() does.
 */
#pragma once

#include "write.cl"

/* clang-format off */

#define AW_ARRANGES(slot) \
    (AW_MAY_STAGE_ROWS && AW_LANES > 1 && !slot##_moves_packets && AW_PACKET > 1 && \
     AW_PACKET_BYTES(slot) > AW_WIDEST_WORD)

/* Declares `name`, the local memory that a warp needs for AW_ARRANGE_STRIP(). */
#define AW_FETCHED_ROW_TYPE(name, slot) AW_ROW_TYPE(name, slot, AW_ARRANGES(slot))

#define AW_FETCH_STRIP(slot, env, strip, held) \
    if (!AW_ARRANGES(slot)) { \
        AW_LOAD_STRIP(slot, env, strip, held); \
    } else if (strip.is_whole) { \
        AW_EACH(i, AW_ROWS * AW_PACKET) \
            AW_FETCH_ITEM(slot, env, strip, held, i); \
    } else { \
        if (AW_CLEARS_STRIPS) \
            AW_CLEAR_STRIP(slot, held); \
        AW_EACH(i, AW_ROWS * AW_PACKET) \
            if ((int)(i * AW_LANES) < (int)(strip.count - aw_lane())) \
                AW_FETCH_ITEM(slot, env, strip, held, i); \
    }

#define AW_FETCH_ITEM(slot, env, strip, held, i) \
    held[i / AW_PACKET][i % AW_PACKET] = slot##_load(env, strip.first + aw_lane() + i * AW_LANES)

#define AW_ARRANGE_STRIP(slot, held, staged) \
    if (AW_ARRANGES(slot)) \
        AW_EACH(row, AW_ROWS) { \
            AW_EACH(k, AW_PACKET) \
                *AW_STAGED_ITEM(slot, staged, k * AW_LANES + aw_lane()) = held[row][k]; \
            aw_warp_sync(); /* Every lane's writes to `staged` come before any lane's reads. */ \
            AW_EACH(k, AW_PACKET) held[row][k] = AW_STAGED_PACKET(slot, staged)[k]; \
            aw_warp_sync(); /* Those reads come before the next writes. */ \
        }

/* clang-format on */
