/** @file
 * Sorting strings and suffixes, and lossless compression with each of its stages.
 *
 * Text is a view of AW_U8 or AW_I8. Any byte may occur, and bytes compare as unsigned.
 *
 * These calls wait for the device, which decides how they go on. Move-to-front, its inverse and
 * aw_undo_burrows_wheeler() wait only to learn a length that is on the device.
 *
 * Overlap: all input is read before any output is written, so `out`, `order` and `suffixes` may
 * overlap inputs freely. One that does is not written if the call meets bad data or too short an
 * output, so the input is kept. Every device gives the same bytes.
 */
#ifndef ANYWARP_TEXT_H
#define ANYWARP_TEXT_H

#include <anywarp/view.h>

AW_BEGIN_DECLS

/** The most bytes of text, and the most strings, in one call. */
#define AW_MAX_TEXT_LENGTH UINT64_C(4000000000)

/** For the calls that have no choices to make. */
typedef struct aw_text_options {
    uint64_t size;
} aw_text_options;

/** @name Sorting
 * A string goes before any longer one that it begins. Scratch memory is about 60 bytes for each
 * suffix, or 80 for each string.
 * @{ */

/** `order` gets the numbers of the strings in rising order; equal strings keep theirs.
 *
 * String k is the bytes of `text` from `offsets[k]` up to `offsets[k + 1]`, so there is one more
 * offset than strings. Offsets that fall, or are outside `text`, surface as AW_ERROR_DATA.
 */
AW_API aw_status aw_sort_strings(aw_context *context, aw_view text, aw_view offsets, aw_view order,
                                 const aw_text_options *options);

/** `suffixes` gets the start of each suffix of `text`, in the suffixes' rising order. */
AW_API aw_status aw_suffix_array(aw_context *context, aw_view text, aw_view suffixes,
                                 const aw_text_options *options);

/** @}
 * @name The stages of compression
 * `out` gets as many bytes as `in` has.
 * @{ */

/** The Burrows-Wheeler transform, in the form that libdivsufsort gives it.
 *
 * `out` gets the last byte of `in`, and then the byte before each suffix, in the suffixes' order.
 * The whole text has no byte before it: the one integer `primary` gets its place in that order,
 * counted from 1, or 0 for no text.
 */
AW_API aw_status aw_burrows_wheeler(aw_context *context, aw_view in, aw_view out, aw_view primary,
                                    const aw_text_options *options);

/** The inverse. Inputs that are not the transform of any text surface as AW_ERROR_DATA. */
AW_API aw_status aw_undo_burrows_wheeler(aw_context *context, aw_view in, aw_view primary,
                                         aw_view out, const aw_text_options *options);

/** Replaces each byte with its place in a list, and then moves it to the list's front.
 * The list starts as 0, 1, ..., 255. */
AW_API aw_status aw_move_to_front(aw_context *context, aw_view in, aw_view out,
                                  const aw_text_options *options);

/** The inverse. Any bytes are valid input. */
AW_API aw_status aw_undo_move_to_front(aw_context *context, aw_view in, aw_view out,
                                       const aw_text_options *options);

/** @}
 * @name Compression
 * docs/compression.md describes the stream. Later releases read what earlier ones wrote.
 *
 * `size` is one integer, and gets the bytes in the result. The rest of `out` is untouched. If `out`
 * is too short it gets what fits, or nothing if it overlaps `in`; `size` gets the full number, and
 * AW_ERROR_TRUNCATED surfaces.
 * @{ */

typedef struct aw_compress_options {
    uint64_t size;
    /** Skip the two transforms: far faster and leaner, but blind to repeated words. */
    aw_flag huffman_only;
} aw_compress_options;

#define AW_COMPRESS(...) AW_OPTIONS(aw_compress_options, __VA_ARGS__)

/** The most bytes that aw_compress() makes of `length` bytes: under 0.5% more, and 200 bytes.
 * 0 past AW_MAX_TEXT_LENGTH. */
AW_API uint64_t aw_compress_bound(uint64_t length);

/** Compresses by Burrows-Wheeler, move-to-front and Huffman coding. */
AW_API aw_status aw_compress(aw_context *context, aw_view in, aw_view out, aw_view size,
                             const aw_compress_options *options);

/** The length of the text in the stream `in`, from its header. It is less than 256 times that of
 * the stream. Errors are as for aw_decompress(), and leave `*length` 0. */
AW_API aw_status aw_decompressed_length(aw_context *context, aw_view in, uint64_t *length);

/** Restores the text from `in`, which is exactly one stream.
 *
 * A stream that is damaged, cut short or followed by other bytes gives AW_ERROR_DATA, and one from
 * a later version of the format AW_ERROR_UNSUPPORTED. Both are returned at once, with nothing
 * written.
 */
AW_API aw_status aw_decompress(aw_context *context, aw_view in, aw_view out, aw_view size,
                               const aw_text_options *options);

/** @} */

AW_END_DECLS

#endif
