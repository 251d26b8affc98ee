/* The compressed stream, which docs/compression.md describes. */
#ifndef AWI_TEXT_FORMAT_H
#define AWI_TEXT_FORMAT_H

#include "expr/program.h"

enum {
    AWI_STREAM_VERSION = 1,
    AWI_STRAND_BYTES = 1024,
    AWI_BLOCK_STRANDS = 64,
    AWI_TABLE_BYTES = 128
};

typedef enum awi_stream_method { AWI_HUFFMAN_ONLY, AWI_ALL_STAGES } awi_stream_method;

/* As in the stream, since hosts and devices are little-endian. */
typedef struct awi_stream_header {
    char magic[4];
    uint16_t version, method;
    uint64_t size;   /* Of the whole stream. */
    uint64_t length; /* Of the text. */
    uint32_t primary, checksum;
} awi_stream_header;

_Static_assert(sizeof(awi_stream_header) == 32, "the header has no padding");

/* A header with only the magic and the version. */
awi_stream_header awi_blank_header(void);

/* Reads the header of the scratch `start`, the first bytes of a stream of `size`. Fails the call
 * unless the header is sound, and the stream has room for its tables and sizes. */
awi_stream_header awi_read_header(awi_call *call, const awi_range *start, uint64_t size);

uint64_t awi_strand_count(uint64_t length);

/* Where the strands' bits start, in the stream of a text of `length`. */
uint64_t awi_bits_offset(uint64_t length);

/* Writes all but the header of `stream`, which has aw_compress_bound() bytes. Waits, and returns
 * the stream's size. */
uint64_t awi_plan_huffman_write(awi_call *call, const awi_range *text, const awi_range *stream);

/* Decodes a stream whose header has been checked. Damage is reported as a fault of `in`. */
void awi_plan_huffman_read(awi_call *call, const awi_range *stream, const awi_range *text);

#endif
