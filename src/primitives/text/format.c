#include "primitives/text/format.h"

#include "expr/staging.h"
#include "support/numbers.h"

#include <anywarp/text.h>

#include <inttypes.h>
#include <string.h>

awi_stream_header awi_blank_header(void)
{
    return (awi_stream_header){.magic = {'A', 'W', 'B', 'Z'}, .version = AWI_STREAM_VERSION};
}

uint64_t awi_strand_count(uint64_t length)
{
    return awi_divide_up(length, AWI_STRAND_BYTES);
}

uint64_t awi_bits_offset(uint64_t length)
{
    const uint64_t strands = awi_strand_count(length);
    return sizeof(awi_stream_header) + awi_divide_up(strands, AWI_BLOCK_STRANDS) * AWI_TABLE_BYTES +
           strands * sizeof(uint16_t);
}

/* A block's codes average at most 8 bits, and each strand is padded to a byte. */
uint64_t aw_compress_bound(uint64_t length)
{
    return length > AW_MAX_TEXT_LENGTH
               ? 0
               : awi_bits_offset(length) + length + awi_strand_count(length);
}

static bool is_consistent(const awi_stream_header *header)
{
    const bool has_primary = header->method == AWI_ALL_STAGES && header->length;
    return header->version && header->method <= AWI_ALL_STAGES &&
           header->length <= AW_MAX_TEXT_LENGTH &&
           header->size >= awi_bits_offset(header->length) &&
           (header->length || header->size == sizeof *header) &&
           (has_primary ? header->primary && header->primary <= header->length : !header->primary);
}

awi_stream_header awi_read_header(awi_call *call, const awi_range *start, uint64_t size)
{
    const awi_stream_header blank = awi_blank_header();
    awi_stream_header header = blank;
    awi_read_back(call, awi_slice(call, start, 0, awi_min(size, sizeof header)), &header);
    if (memcmp(header.magic, blank.magic, sizeof blank.magic) != 0)
        awi_refuse(call, AW_ERROR_DATA, "in: is not a stream that aw_compress() made");
    else if (size < sizeof header)
        awi_refuse(call, AW_ERROR_DATA, "in: is cut short: it has only %" PRIu64 " bytes", size);
    else if (header.version > AWI_STREAM_VERSION)
        awi_refuse(call, AW_ERROR_UNSUPPORTED,
                   "in: is in version %u of the format, and this release reads up to version %d",
                   header.version, AWI_STREAM_VERSION);
    else if (!is_consistent(&header))
        awi_refuse(call, AW_ERROR_DATA, "in: is damaged: its header contradicts itself");
    else if (size != header.size)
        awi_refuse(call, AW_ERROR_DATA,
                   "in: %s: it has %" PRIu64 " bytes, and its header says %" PRIu64,
                   size < header.size ? "is cut short" : "goes on past the stream's end", size,
                   header.size);
    return awi_ok(call) ? header : blank;
}
