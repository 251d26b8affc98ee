#include "reference.h"

#include <string.h>

enum { SYMBOLS = 256, LONGEST_CODE = 12, STRAND = 1024, BLOCK = 64 * STRAND, TABLE = 128 };

static uint64_t little_endian(const uint8_t *bytes, size_t count)
{
    uint64_t number = 0;
    while (count--)
        number = number << 8 | bytes[count];
    return number;
}

static uint32_t crc32_of(const uint8_t *bytes, uint64_t count)
{
    uint32_t crc = UINT32_MAX;
    for (uint64_t i = 0; i < count; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc % 2 ? 0xedb88320U : 0);
    }
    return ~crc;
}

/* `symbols[2^length + code]` gets one more than the symbol with that code. */
static void give_out_codes(const uint8_t *table, uint16_t symbols[2 << LONGEST_CODE])
{
    memset(symbols, 0, (2 << LONGEST_CODE) * sizeof *symbols);
    uint32_t code = 0;
    for (int length = 0; length <= LONGEST_CODE; length++, code *= 2)
        for (int symbol = 0; symbol < SYMBOLS; symbol++)
            if ((table[symbol / 2] >> symbol % 2 * 4 & 0xf) == length + 1)
                symbols[(1U << length) + code++] = (uint16_t)(symbol + 1);
}

/* Returns the bytes that the codes take. */
static uint64_t read_strand(const uint16_t *symbols, const uint8_t *bits, uint8_t *out,
                            uint64_t count)
{
    uint64_t at = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t node = 1;
        for (; !symbols[node] && node < 1 << LONGEST_CODE; at++)
            node = 2 * node + ((uint32_t)bits[at / 8] >> (7 - at % 8)) % 2;
        out[i] = (uint8_t)(symbols[node] - 1);
    }
    return (at + 7) / 8;
}

uint8_t *serial_decompress(trial *t, const uint8_t *stream, uint64_t size, uint64_t *length)
{
    expect(t, size >= 32 && memcmp(stream, "AWBZ\1\0", 6) == 0);
    expect(t, little_endian(stream + 8, 8) == size);
    const uint64_t n = *length = little_endian(stream + 16, 8);
    const uint8_t *const tables = stream + 32, *sizes = tables + (n + BLOCK - 1) / BLOCK * TABLE;
    const uint8_t *bits = sizes + (n + STRAND - 1) / STRAND * 2;
    uint8_t *text = host_items(t, AW_U8, n);
    uint16_t *const symbols = host_items(t, AW_U16, 2 << LONGEST_CODE);
    for (uint64_t at = 0; at < n; at += STRAND, sizes += 2) {
        if (at % BLOCK == 0)
            give_out_codes(tables + at / BLOCK * TABLE, symbols);
        const uint64_t used =
            read_strand(symbols, bits, text + at, n - at < STRAND ? n - at : STRAND);
        expect(t, used == little_endian(sizes, 2));
        bits += used;
    }
    expect(t, bits == stream + size);
    if (little_endian(stream + 6, 2) == 1) {
        serial_move_to_front(text, text, n, true);
        text = serial_undo_burrows_wheeler(t, text, n, little_endian(stream + 24, 4));
    }
    expect(t, text && crc32_of(text, n) == little_endian(stream + 28, 4));
    return text;
}
