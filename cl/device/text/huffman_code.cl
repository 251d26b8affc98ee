/* What the Huffman writer and reader share; docs/compression.md has the format. A block of symbols
 * has one code table, and is cut into strands that can be decoded independently. A work-group takes
 * a block, and each of its work-items some of the strands. */
#pragma once

#include "packet.cl"

#define HUFFMAN_BLOCK_BYTES (HUFFMAN_BLOCK_STRANDS * HUFFMAN_STRAND_BYTES)
#define HUFFMAN_LONGEST 12
#define HUFFMAN_PATTERNS (1 << HUFFMAN_LONGEST)
#define HUFFMAN_ABSENT UCHAR_MAX /* The length of a symbol with no code. */

typedef struct huffman_body {
    global uchar *tables, *sizes, *bits;
    uint strands; /* In the whole text. */
} huffman_body;

AW_INLINE huffman_body huffman_body_of(global uchar *stream, uint length)
{
    const uint strands = AW_DIVIDE_UP(length, HUFFMAN_STRAND_BYTES);
    global uchar *const tables = stream + HUFFMAN_HEADER_BYTES;
    global uchar *const sizes =
        tables + AW_DIVIDE_UP(strands, HUFFMAN_BLOCK_STRANDS) * HUFFMAN_TABLE_BYTES;
    return (huffman_body){tables, sizes, sizes + strands * sizeof(ushort), strands};
}

AW_INLINE global uchar *huffman_own_table(huffman_body body)
{
    return body.tables + get_group_id(0) * HUFFMAN_TABLE_BYTES;
}

/* This work-item's strands are from the first to the end, AW_GROUP_SIZE apart. */
AW_INLINE uint huffman_first_strand(void)
{
    return get_group_id(0) * HUFFMAN_BLOCK_STRANDS + aw_local_id();
}

AW_INLINE uint huffman_strands_end(huffman_body body)
{
    return min(((uint)get_group_id(0) + 1) * HUFFMAN_BLOCK_STRANDS, body.strands);
}

/* A symbol's pattern is its code, padded on the right with zeros to HUFFMAN_LONGEST bits. That is
 * its first index in the decoder's look-up table. */
typedef struct huffman_code {
    ushort patterns[TEXT_SYMBOLS];
    uchar lengths[TEXT_SYMBOLS];
} huffman_code;

AW_INLINE uint huffman_pattern_count(uint length)
{
    return length <= HUFFMAN_LONGEST ? HUFFMAN_PATTERNS >> length : 0;
}

/* The whole work-group reads its block's table of lengths, and assigns the canonical codes: shorter
 * ones first, and then by symbol. Returns whether they are a complete prefix code. */
AW_INLINE bool huffman_read_code(huffman_body body, local huffman_code *code)
{
    global const uchar *const table = huffman_own_table(body);
    for (uint symbol = aw_local_id(); symbol < TEXT_SYMBOLS; symbol += AW_GROUP_SIZE)
        code->lengths[symbol] = (table[symbol / 2] >> symbol % 2 * 4 & 0xf) - 1;
    aw_group_sync(); /* All lengths are written before any work-item reads them. */

    for (uint symbol = aw_local_id(); symbol < TEXT_SYMBOLS; symbol += AW_GROUP_SIZE) {
        const uint length = code->lengths[symbol];
        uint pattern = 0;
        for (uint other = 0; other < TEXT_SYMBOLS && length != HUFFMAN_ABSENT; other++)
            if (code->lengths[other] < length + (other < symbol))
                pattern += huffman_pattern_count(code->lengths[other]);
        code->patterns[symbol] = pattern;
    }
    uint total = 0;
    bool is_too_long = false;
    for (uint symbol = 0; symbol < TEXT_SYMBOLS; symbol++) {
        const uint length = code->lengths[symbol];
        total += huffman_pattern_count(length);
        is_too_long |= length > HUFFMAN_LONGEST && length != HUFFMAN_ABSENT;
    }
    aw_group_sync(); /* All patterns are written before the caller reads them. */
    return total == HUFFMAN_PATTERNS && !is_too_long;
}
