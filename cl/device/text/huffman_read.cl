/* Reading the body of a stream. The host has checked that the stream has room for its tables and
 * sizes, and sums the sizes between the two kernels. Nothing else in the stream is trusted. */
#include "huffman_code.cl"

/* The decoder's look-up table has an entry for each value of the next HUFFMAN_LONGEST bits: the
 * symbol in the low byte, and its code's length in the high byte. */
typedef ushort huffman_entry;

AW_KERNEL void huffman_read_sizes(AW_BINDINGS, uint length, global uchar *stream,
                                  global ulong *sizes)
{
    AW_OPEN_ENVIRONMENT(env);
    const huffman_body body = huffman_body_of(stream, length);
    for (uint strand = huffman_first_strand(); strand < huffman_strands_end(body);
         strand += AW_GROUP_SIZE)
        sizes[strand] = ((global const ushort *)body.sizes)[strand];
}

AW_INLINE void huffman_fill_entries(local const huffman_code *code, local huffman_entry *entries)
{
    for (uint symbol = 0; symbol < TEXT_SYMBOLS; symbol++) {
        const uint length = code->lengths[symbol];
        for (uint i = aw_local_id(); i < huffman_pattern_count(length); i += AW_GROUP_SIZE)
            entries[code->patterns[symbol] + i] = length << 8 | symbol;
    }
}

/* Decodes one strand. Returns whether its codes and zero padding fill exactly `size` bytes. */
AW_INLINE bool huffman_read_strand(global const uchar *bits, uint size,
                                   local const huffman_entry *entries, text_stretch strand,
                                   global uchar *text)
{
    uint ahead = 0, count = 0; /* The next `count` bits, from the top; zeros past the end. */
    uint fetched = 0;
    for (uint at = strand.begin; at < strand.end; at += TEXT_PACKET_BYTES) {
        text_packet packet = 0;
        AW_EACH(k, TEXT_PACKET_BYTES) {
            if (at + k >= strand.end)
                continue;
            if (count < HUFFMAN_LONGEST) {
                const uchar high = fetched < size ? bits[fetched] : 0;
                const uchar low = fetched + 1 < size ? bits[fetched + 1] : 0;
                ahead |= (uint)upsample(high, low) << (16 - count);
                count += 16;
                fetched += 2;
            }
            const huffman_entry entry = entries[ahead >> (32 - HUFFMAN_LONGEST)];
            packet |= text_packet_with(entry, k);
            ahead <<= entry >> 8;
            count -= entry >> 8;
        }
        text_store_packet(text, at, packet);
    }
    return AW_DIVIDE_UP(8 * fetched - count, 8) == size && !ahead;
}

/* `ends` has where each strand's bits end, and the stream has `bit_bytes` for all of them. */
AW_KERNEL void huffman_read(AW_BINDINGS, uint length, global uchar *stream, ulong bit_bytes,
                            global const ulong *ends, global uchar *text, uint bad_table,
                            uint bad_strand)
{
    AW_OPEN_ENVIRONMENT(env);
    local huffman_code code;
    local huffman_entry entries[HUFFMAN_PATTERNS];
    const huffman_body body = huffman_body_of(stream, length);
    const bool has_code = huffman_read_code(body, &code);
    if (has_code)
        huffman_fill_entries(&code, entries);
    aw_group_sync(); /* The look-up table is written before any work-item decodes with it. */

    const bool sizes_add_up = ends[body.strands - 1] == bit_bytes;
    for (uint strand = huffman_first_strand(); strand < huffman_strands_end(body);
         strand += AW_GROUP_SIZE) {
        /* Not from ends[strand - 1], which Mesa 26's llvmpipe would load for strand 0 too. */
        const uint size = ((global const ushort *)body.sizes)[strand];
        const ulong begin = ends[strand] - size;
        const text_stretch stretch = text_stretch_of(strand, HUFFMAN_STRAND_BYTES, length);
        if (!has_code || !sizes_add_up ||
            !huffman_read_strand(body.bits + begin, size, entries, stretch, text))
            aw_fault_in(env, has_code ? bad_strand : bad_table, strand * HUFFMAN_STRAND_BYTES);
    }
}
