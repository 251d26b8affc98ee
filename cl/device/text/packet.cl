/* 16-byte loads and stores, for work-items that each process a stretch of consecutive bytes. Text
 * in scratch memory is padded to a whole packet, and stretches start on a packet boundary. */
#pragma once

#include <anywarp/port/port.cl>

#define TEXT_PACKET_BYTES 16
#define TEXT_SYMBOLS 256

typedef ulong2 text_packet;

typedef struct text_stretch {
    uint begin, end;
} text_stretch;

/* Stretch `number` of a text of `length` that is cut into stretches of `bytes`. */
AW_INLINE text_stretch text_stretch_of(uint number, uint bytes, uint length)
{
    const uint begin = min(number * bytes, length);
    return (text_stretch){begin, min(begin + bytes, length)};
}

AW_INLINE text_packet text_load_packet(global const uchar *text, uint at)
{
    return *(global const text_packet *)(text + at);
}

AW_INLINE void text_store_packet(global uchar *text, uint at, text_packet packet)
{
    *(global text_packet *)(text + at) = packet;
}

AW_INLINE uchar text_byte(text_packet packet, uint k)
{
    return (k < 8 ? packet.s0 : packet.s1) >> k % 8 * 8;
}

/* A packet that is zero but for byte `k`. */
AW_INLINE text_packet text_packet_with(uchar byte, uint k)
{
    const ulong placed = (ulong)byte << k % 8 * 8;
    return (text_packet)(k < 8 ? placed : 0, k < 8 ? 0 : placed);
}
