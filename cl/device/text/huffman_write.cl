/* Writing the body of a stream. The host sums the strands' sizes between the two kernels. */
#include "huffman_tree.cl"

AW_INLINE void huffman_count_symbols(global const uchar *text, text_stretch block,
                                     local uint *counts)
{
    for (uint at = block.begin + aw_local_id() * TEXT_PACKET_BYTES; at < block.end;
         at += AW_GROUP_SIZE * TEXT_PACKET_BYTES) {
        const text_packet packet = text_load_packet(text, at);
        AW_EACH(k, TEXT_PACKET_BYTES)
            if (at + k < block.end)
                aw_local_increment(&counts[text_byte(packet, k)]);
    }
}

AW_INLINE uint huffman_strand_size(global const uchar *text, text_stretch strand,
                                   local const uchar *lengths)
{
    uint bits = 0;
    for (uint at = strand.begin; at < strand.end; at += TEXT_PACKET_BYTES) {
        const text_packet packet = text_load_packet(text, at);
        AW_EACH(k, TEXT_PACKET_BYTES)
            if (at + k < strand.end)
                bits += lengths[text_byte(packet, k)];
    }
    return AW_DIVIDE_UP(bits, 8);
}

/* Writes the tables and the strands' sizes, and gives the sizes in `sizes` too. */
AW_KERNEL void huffman_write_tables(AW_BINDINGS, uint length, global const uchar *text,
                                    global uchar *stream, global ulong *sizes)
{
    AW_OPEN_ENVIRONMENT(env);
    local huffman_tree tree;
    for (uint symbol = aw_local_id(); symbol < TEXT_SYMBOLS; symbol += AW_GROUP_SIZE)
        tree.counts[symbol] = 0;
    if (aw_local_id() == 0)
        tree.leaves = 0;
    aw_group_sync(); /* The counters are zeroed before any work-item increments them. */
    huffman_count_symbols(text, text_stretch_of(get_group_id(0), HUFFMAN_BLOCK_BYTES, length),
                          tree.counts);
    aw_group_sync(); /* All increments come before the counts are read. */
    huffman_list_leaves(&tree);
    aw_group_sync(); /* All leaves are listed before work-item 0 builds the tree. */
    if (aw_local_id() == 0)
        huffman_find_lengths(&tree);
    aw_group_sync(); /* Work-item 0 writes the lengths before the others read them. */

    const huffman_body body = huffman_body_of(stream, length);
    for (uint pair = aw_local_id(); pair < HUFFMAN_TABLE_BYTES; pair += AW_GROUP_SIZE) {
        const uchar low = tree.lengths[2 * pair] + 1, high = tree.lengths[2 * pair + 1] + 1;
        huffman_own_table(body)[pair] = high << 4 | low;
    }
    for (uint strand = huffman_first_strand(); strand < huffman_strands_end(body);
         strand += AW_GROUP_SIZE) {
        const text_stretch stretch = text_stretch_of(strand, HUFFMAN_STRAND_BYTES, length);
        sizes[strand] = ((global ushort *)body.sizes)[strand] =
            huffman_strand_size(text, stretch, tree.lengths);
    }
}

AW_INLINE void huffman_write_strand(global const uchar *text, text_stretch strand,
                                    local const huffman_code *code, global uchar *out)
{
    uint pending = 0, count = 0; /* The first `count` bits, from the top. */
    for (uint at = strand.begin; at < strand.end; at += TEXT_PACKET_BYTES) {
        const text_packet packet = text_load_packet(text, at);
        AW_EACH(k, TEXT_PACKET_BYTES) {
            if (at + k >= strand.end)
                continue;
            const uchar symbol = text_byte(packet, k);
            pending |= (uint)code->patterns[symbol] << (32 - HUFFMAN_LONGEST - count);
            AW_ROLLED
            for (count += code->lengths[symbol]; count >= 8; count -= 8, pending <<= 8)
                *out++ = pending >> 24;
        }
    }
    if (count)
        *out = pending >> 24;
}

/* `ends` has where each strand's bits end. */
AW_KERNEL void huffman_write(AW_BINDINGS, uint length, global const uchar *text,
                             global uchar *stream, global const ulong *ends)
{
    AW_OPEN_ENVIRONMENT(env);
    local huffman_code code;
    const huffman_body body = huffman_body_of(stream, length);
    huffman_read_code(body, &code);
    for (uint strand = huffman_first_strand(); strand < huffman_strands_end(body);
         strand += AW_GROUP_SIZE)
        huffman_write_strand(text, text_stretch_of(strand, HUFFMAN_STRAND_BYTES, length), &code,
                             body.bits + (strand ? ends[strand - 1] : 0));
}
