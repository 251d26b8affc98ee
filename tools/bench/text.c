/* These rows take made-up prose, or the start of the file that ANYWARP_BENCH_TEXT names. */
#include "row.h"

#include "common/cli.h"
#include "text/prose.h"
#include "text/reference.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef BENCH_HAS_DIVSUFSORT
#include <divsufsort.h>
#endif

#define TEXT_BYTES 100000000

enum { ALL_STAGES, HUFFMAN_ONLY };

static void fill_text(job *j, uint8_t *text)
{
    const char *const path = getenv("ANYWARP_BENCH_TEXT");
    if (!path || !*path) {
        fill_with_prose(&j->random, text, j->n);
        return;
    }
    FILE *const file = fopen(path, "rb");
    if (!file || fread(text, 1, j->n, file) != j->n) {
        fprintf(stderr,
                "anywarp-bench: ANYWARP_BENCH_TEXT: cannot read %" PRIu64 " bytes from \"%s\"%s\n",
                j->n, path, file ? "; try a smaller --items" : "");
        exit(EXIT_USAGE);
    }
    fclose(file);
}

static void prepare_suffixes(job *j)
{
    fill_text(j, add_input(j, AW_U8, j->n));
    add_output(j, AW_U32, j->n);
}

static void prepare_one_byte(job *j)
{
    add_input(j, AW_U8, j->n);
    add_output(j, AW_U32, j->n);
}

static aw_status run_suffix_array(job *j)
{
    return aw_suffix_array(j->aw, j->in[0], j->out[0], NULL);
}

static bool check_suffix_array(const job *j)
{
    return is_suffix_array(j->host_in[0], j->host_out[0], j->n);
}

#ifdef BENCH_HAS_DIVSUFSORT
static void host_suffix_array(job *j)
{
    divsufsort(j->host_in[0], j->host_out[0], (saidx_t)j->n);
}
#else
#define host_suffix_array NULL
#endif

static void prepare_lines(job *j)
{
    uint8_t *const text = add_input(j, AW_U8, j->n);
    fill_text(j, text);
    uint64_t lines = 0;
    for (uint64_t i = 0; i < j->n; i++)
        lines += text[i] == '\n';
    uint32_t *offset = add_input(j, AW_U32, lines + 1);
    for (uint32_t i = 0; i < j->n; i++)
        if (text[i] == '\n')
            *++offset = i + 1;
    add_output(j, AW_U32, lines);
}

static aw_status run_sort_strings(job *j)
{
    return aw_sort_strings(j->aw, j->in[0], j->in[1], j->out[0], NULL);
}

/* Equal lines are in the order of their numbers, so a strict rise shows that none is repeated. */
static bool check_sort_strings(const job *j)
{
    const uint8_t *const text = j->host_in[0];
    const uint32_t *const offsets = j->host_in[1], *const order = j->host_out[0];
    const uint64_t lines = aw_view_capacity(j->out[0]);
    text_string previous = {0};
    for (uint64_t i = 0; i < lines; i++) {
        const uint32_t number = order[i];
        if (number >= lines)
            return false;
        const text_string line = {text + offsets[number], offsets[number + 1] - offsets[number],
                                  number};
        if (i && compare_strings(&previous, &line) >= 0)
            return false;
        previous = line;
    }
    return true;
}

static void prepare_move_to_front(job *j)
{
    fill_text(j, add_input(j, AW_U8, j->n));
    add_output(j, AW_U8, j->n);
}

static aw_status run_move_to_front(job *j)
{
    return aw_move_to_front(j->aw, j->in[0], j->out[0], NULL);
}

static bool check_move_to_front(const job *j)
{
    serial_move_to_front(j->host_out[0], j->host_out[0], j->n, true);
    return memcmp(j->host_out[0], j->host_in[0], j->n) == 0;
}

static aw_status compress(const job *j, aw_view in, aw_view out, aw_view size)
{
    return aw_compress(j->aw, in, out, size,
                       AW_COMPRESS(.huffman_only = j->parameter == HUFFMAN_ONLY));
}

static void prepare_compress(job *j)
{
    fill_text(j, add_input(j, AW_U8, j->n));
    add_output(j, AW_U8, aw_compress_bound(j->n));
    add_output(j, AW_U64, 1);
    j->bytes = j->n;
}

static aw_status run_compress(job *j)
{
    return compress(j, j->in[0], j->out[0], j->out[1]);
}

static bool check_compress(const job *j)
{
    const aw_view stream = aw_take(j->out[0], j->out[1]);
    uint8_t *const text = must_allocate(j->n, 1);
    uint64_t length = 0;
    const bool is_restored = aw_decompress(j->aw, stream, aw_host(AW_U8, text, j->n),
                                           aw_host(AW_U64, &length, 1), NULL) == AW_OK &&
                             length == j->n && memcmp(text, j->host_in[0], j->n) == 0;
    free(text);
    return is_restored;
}

/* `state` has the text, and the first number the size of its stream. */
static void prepare_decompress(job *j)
{
    fill_text(j, j->state = must_allocate(j->n, 1));
    const uint64_t room = aw_compress_bound(j->n);
    compress(j, aw_host(AW_U8, j->state, j->n), aw_host(AW_U8, add_input(j, AW_U8, room), room),
             aw_host(AW_U64, j->numbers, 1));
    add_output(j, AW_U8, j->n);
    add_output(j, AW_U64, 1);
    j->bytes = j->n;
}

static aw_status run_decompress(job *j)
{
    return aw_decompress(j->aw, aw_slice(j->in[0], 0, j->numbers[0]), j->out[0], j->out[1], NULL);
}

static bool check_decompress(const job *j)
{
    return *(const uint64_t *)j->host_out[1] == j->n && memcmp(j->host_out[0], j->state, j->n) == 0;
}

#define COMPRESS prepare_compress, run_compress, check_compress, .items = TEXT_BYTES
#define DECOMPRESS prepare_decompress, run_decompress, check_decompress, .items = TEXT_BYTES

static const row rows[] = {
    {"text/suffix-array", prepare_suffixes, run_suffix_array, check_suffix_array, "libdivsufsort",
     .items = TEXT_BYTES, .host_peer = host_suffix_array},
    {"text/suffix-array-one-byte", prepare_one_byte, run_suffix_array, check_suffix_array,
     .items = TEXT_BYTES},
    {"text/sort-lines", prepare_lines, run_sort_strings, check_sort_strings, .items = TEXT_BYTES},
    {"text/move-to-front", prepare_move_to_front, run_move_to_front, check_move_to_front,
     .items = TEXT_BYTES},
    {"text/compress", COMPRESS},
    {"text/decompress", DECOMPRESS},
    {"text/huffman", COMPRESS, .parameter = HUFFMAN_ONLY},
    {"text/undo-huffman", DECOMPRESS, .parameter = HUFFMAN_ONLY},
};
ROWS(text, rows);
