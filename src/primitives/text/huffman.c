#include "primitives/text/format.h"

#include "expr/program.h"
#include "primitives/engine/accumulator.h"
#include "primitives/scan.h"
#include "primitives/text/bytes.h"
#include "runtime/faults.h"
#include "support/numbers.h"

static awi_program *new_program(awi_call *call, const char *file)
{
    const awi_tile tile = awi_choose_tile(
        call, AWI_FAMILY_HUFFMAN, (awi_demand){.item_bytes = sizeof(uint32_t), .max_packet = 1});
    awi_program *const program = awi_program_new(call, file, tile);
    awi_define(program, "HUFFMAN_HEADER_BYTES", sizeof(awi_stream_header));
    awi_define(program, "HUFFMAN_TABLE_BYTES", AWI_TABLE_BYTES);
    awi_define(program, "HUFFMAN_STRAND_BYTES", AWI_STRAND_BYTES);
    awi_define(program, "HUFFMAN_BLOCK_STRANDS", AWI_BLOCK_STRANDS);
    return program;
}

uint64_t awi_plan_huffman_write(awi_call *call, const awi_range *text, const awi_range *stream)
{
    const uint64_t strands = awi_strand_count(text->capacity);
    const uint64_t blocks = awi_divide_up(strands, AWI_BLOCK_STRANDS);
    const awi_range *const ends = awi_scratch(call, AW_U64, strands);
    awi_program *const program = new_program(call, "device/text/huffman_write.cl");
    const awi_argument arguments[] = {awi_arg_length(text), awi_arg_scratch(text),
                                      awi_arg_scratch(stream), awi_arg_scratch(ends)};
    awi_launch(program, "huffman_write_tables", blocks, arguments, AWI_COUNT_OF(arguments));
    awi_plan_scan(call, (awi_scan){.in = ends, .out = ends});
    awi_launch(program, "huffman_write", blocks, arguments, AWI_COUNT_OF(arguments));
    uint64_t bit_bytes = 0;
    if (strands)
        awi_learn(call, awi_slice(call, ends, strands - 1, 1), &bit_bytes);
    return awi_bits_offset(text->capacity) + bit_bytes;
}

void awi_plan_huffman_read(awi_call *call, const awi_range *stream, const awi_range *text)
{
    const uint64_t strands = awi_strand_count(text->capacity);
    const uint64_t blocks = awi_divide_up(strands, AWI_BLOCK_STRANDS);
    const awi_range *const ends = awi_scratch(call, AW_U64, strands);
    awi_program *const reader = new_program(call, "device/text/huffman_read.cl");
    AWI_LAUNCH(reader, "huffman_read_sizes", blocks, awi_arg_length(text), awi_arg_scratch(stream),
               awi_arg_scratch(ends));
    awi_plan_scan(call, (awi_scan){.in = ends, .out = ends});
    const uint32_t bad_table =
        awi_fault(call, AW_ERROR_DATA, "in", "is damaged: a block's table is not a prefix code");
    const uint32_t bad_strand =
        awi_fault(call, AW_ERROR_DATA, "in", "is damaged: its codes do not fit their sizes");
    AWI_LAUNCH(reader, "huffman_read", blocks, awi_arg_length(text), awi_arg_scratch(stream),
               awi_arg_u64(stream->capacity - awi_bits_offset(text->capacity)),
               awi_arg_scratch(ends), awi_arg_scratch(text), awi_arg_u32(bad_table),
               awi_arg_u32(bad_strand));
}
