/* The CRC-32 of zlib and PNG. Each work-item computes the CRC of one stretch of the text, and
 * multiplies it by x^n, where n is the number of bits after the stretch. The XOR of those products
 * is the CRC of the text. Words are polynomials, with the coefficient of x^0 in bit 31. */
#include <anywarp/device/engine/each.cl>

#include "packet.cl"

#define CRC_POLYNOMIAL 0xedb88320U
#define CRC_ONE 0x80000000U

AW_INLINE uint crc_times_x(uint crc)
{
    return crc >> 1 ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
}

AW_INLINE uint crc_multiply(uint a, uint b)
{
    uint product = 0;
    for (; a; a <<= 1, b = crc_times_x(b))
        product ^= a & CRC_ONE ? b : 0;
    return product;
}

AW_INLINE uint crc_shift(uint crc, uint bytes)
{
    for (uint power = CRC_ONE >> 8; bytes; bytes >>= 1, power = crc_multiply(power, power))
        if (bytes & 1)
            crc = crc_multiply(crc, power);
    return crc;
}

AW_INLINE uint crc_add_byte(uint crc, uchar byte)
{
    crc ^= byte;
    AW_EACH(bit, 8)
        crc = crc_times_x(crc);
    return crc;
}

/* `sum` starts as zero. */
AW_KERNEL void checksum(AW_BINDINGS, uint length, global const uchar *text, global uint *sum)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(number, AW_DIVIDE_UP(length, CRC_STRETCH_BYTES)) {
        const text_stretch stretch = text_stretch_of(number, CRC_STRETCH_BYTES, length);
        uint crc = UINT_MAX;
        for (uint at = stretch.begin; at < stretch.end; at += TEXT_PACKET_BYTES) {
            const text_packet packet = text_load_packet(text, at);
            AW_EACH(k, TEXT_PACKET_BYTES)
                if (at + k < stretch.end)
                    crc = crc_add_byte(crc, text_byte(packet, k));
        }
        atomic_xor(sum, crc_shift(~crc, length - stretch.end));
    }
}
