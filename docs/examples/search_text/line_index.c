/* line-index FILE: indexes the lines of a file on the device, and describes their lengths.
 *
 * Select finds the line breaks, sort ranks the lines by length, scan adds the lengths up, and
 * reduce counts. The file passes through in blocks, so only the index has to fit on the device. A
 * line ends at LF, at CR LF or at the end of the file. Its length is in bytes, without that ending.
 *
 * Most calls go unchecked: aw_wait() returns the first error of them all.
 */
#include <anywarp/anywarp.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLOCK_BYTES = 16 << 20, LONGEST_LINES = 5, PREVIEW_BYTES = 60 };

static const unsigned percents[] = {0, 25, 50, 75, 90, 99, 100};
enum { PERCENTILES = sizeof percents / sizeof percents[0] };

typedef struct line_index {
    aw_view starts; /* Where each line starts, and where one more would. */
    aw_view has_cr; /* Whether each ends in CR LF. */
    uint64_t lines, bytes;
    bool lacks_final_newline;
} line_index;

typedef struct summary {
    uint64_t percentiles[PERCENTILES];
    uint64_t short_of_half; /* This many of the longest lines hold less than half the text. */
    uint64_t longest_count;
    uint64_t lengths[LONGEST_LINES], numbers[LONGEST_LINES], starts[LONGEST_LINES];
} summary;

/* Makes room for `count` items in `array`, keeping the first `used`. */
static void reserve(aw_context *aw, aw_view *array, uint64_t used, uint64_t count)
{
    aw_view larger;
    if (count <= aw_view_capacity(*array) ||
        aw_alloc(aw, aw_view_type(*array), count + used / 2, &larger) != AW_OK)
        return;
    aw_copy(aw, aw_slice(*array, 0, used), larger);
    aw_free(aw, *array);
    *array = larger;
}

/* Adds the lines that end in the `size` bytes of `block` after its first, which is the byte that
 * comes before them in the file. */
static void index_block(aw_context *aw, line_index *index, aw_view block, uint64_t size)
{
    const aw_view bytes = aw_slice(block, 1, size);
    const aw_function is_newline = aw_expr("a == '\\n'");
    uint64_t found = 0;
    const aw_view count = aw_host(AW_U64, &found, 1);
    aw_reduce(aw, aw_map(AW_U8, is_newline, bytes), count, NULL);

    const uint64_t known = index->lines;
    reserve(aw, &index->starts, known + 1, known + 1 + found);
    reserve(aw, &index->has_cr, known, known + found);

    const aw_view next_byte = aw_counting(AW_U64, (int64_t)index->bytes + 1, size);
    const aw_view follows_cr = aw_map(AW_U8, aw_expr("a == '\\r'"), aw_slice(block, 0, size));
    const aw_view entries =
        aw_zip(aw_slice(index->starts, known + 1, found), aw_slice(index->has_cr, known, found));
    aw_select(aw, aw_zip(next_byte, follows_cr), entries, count, is_newline,
              AW_SELECT(.stencil = bytes));
    index->lines += found;
}

/* Returns NULL, or what went wrong. */
static const char *index_file(aw_context *aw, FILE *file, line_index *index)
{
    static unsigned char text[1 + BLOCK_BYTES] = {'\n'};
    uint64_t first_start = 0;
    aw_view block;
    aw_alloc(aw, AW_U8, sizeof text, &block);
    aw_alloc(aw, AW_U64, 1, &index->starts);
    aw_alloc(aw, AW_U8, 1, &index->has_cr);
    aw_copy(aw, aw_host(AW_U64, &first_start, 1), index->starts);

    for (size_t got = BLOCK_BYTES; got == BLOCK_BYTES; index->bytes += got) {
        got = fread(text + 1, 1, BLOCK_BYTES, file);
        if (ferror(file))
            return strerror(errno);
        size_t size = got;
        index->lacks_final_newline = got < BLOCK_BYTES && text[got] != '\n';
        if (index->lacks_final_newline)
            text[++size] = '\n';
        aw_copy(aw, aw_host(AW_U8, text, 1 + size), block);
        index_block(aw, index, block, size);
        if (aw_wait(aw) != AW_OK)
            return aw_last_error();
        text[0] = text[size];
    }
    aw_free(aw, block);
    return NULL;
}

/* `lengths` is sorted, longest first. */
static void find_percentiles(aw_context *aw, aw_view lengths, summary *found)
{
    const uint64_t lines = aw_view_capacity(lengths);
    uint64_t places[PERCENTILES];
    for (size_t i = 0; i < PERCENTILES; i++) {
        const uint64_t nearest_rank = (lines * percents[i] + 99) / 100;
        places[i] = lines - (nearest_rank ? nearest_rank : 1);
    }
    aw_copy(aw, aw_gather(lengths, aw_host(AW_U64, places, PERCENTILES)),
            aw_host(AW_U64, found->percentiles, PERCENTILES));
}

/* For an index of one line or more. Returns NULL, or what went wrong. */
static const char *summarise(aw_context *aw, const line_index *index, summary *found)
{
    const uint64_t lines = index->lines;
    aw_view lengths, numbers;
    aw_alloc(aw, AW_U64, lines, &lengths);
    aw_alloc(aw, AW_U64, lines, &numbers);
    const aw_view measured =
        aw_map(AW_U64, aw_expr("b - a - 1 - c"), aw_slice(index->starts, 0, lines),
               aw_slice(index->starts, 1, lines), aw_slice(index->has_cr, 0, lines));
    aw_sort(aw, measured, lengths,
            AW_SORT(.descending = true, .values_in = aw_counting(AW_U64, 0, lines),
                    .values_out = numbers));
    find_percentiles(aw, lengths, found);

    const uint64_t few = found->longest_count = lines < LONGEST_LINES ? lines : LONGEST_LINES;
    const aw_view longest = aw_slice(numbers, 0, few);
    aw_copy(aw, aw_slice(lengths, 0, few), aw_host(AW_U64, found->lengths, few));
    aw_copy(aw, longest, aw_host(AW_U64, found->numbers, few));
    aw_copy(aw, aw_gather(index->starts, longest), aw_host(AW_U64, found->starts, few));

    /* The last running sum is the total, which the next kernel reads where it lies. */
    aw_scan(aw, lengths, lengths, NULL);
    const aw_function is_short_of_half =
        aw_bind(aw_expr("2 * a < total"), "total", aw_slice(lengths, lines - 1, 1));
    aw_reduce(aw, aw_map(AW_U8, is_short_of_half, lengths),
              aw_host(AW_U64, &found->short_of_half, 1), NULL);
    return aw_wait(aw) == AW_OK ? NULL : aw_last_error();
}

/* Prints nothing if the file is a pipe, which cannot be read again. */
static void print_preview(FILE *file, uint64_t start, uint64_t length)
{
    if (fseek(file, (long)start, SEEK_SET) != 0)
        return;
    printf("  ");
    for (uint64_t i = 0; i < length && i < PREVIEW_BYTES; i++) {
        const int byte = getc(file);
        putchar(isprint(byte) ? byte : '.');
    }
}

static void print_summary(FILE *file, const summary *found)
{
    printf("Lengths: ");
    for (size_t i = 0; i < PERCENTILES; i++)
        printf("%s p%u %" PRIu64, i ? "," : "", percents[i], found->percentiles[i]);
    printf("\nHalf the text is in the longest %" PRIu64 " of the lines. The very longest:\n",
           found->short_of_half + 1);
    for (size_t i = 0; i < found->longest_count; i++) {
        printf("  line %-10" PRIu64 " %6" PRIu64 " bytes", found->numbers[i] + 1,
               found->lengths[i]);
        print_preview(file, found->starts[i], found->lengths[i]);
        putchar('\n');
    }
}

static double seconds_now(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Returns NULL, or what went wrong. */
static const char *describe_file(aw_context *aw, FILE *file)
{
    line_index index = {0};
    summary found = {0};
    const double start = seconds_now();
    const char *error = index_file(aw, file, &index);
    if (!error && index.lines)
        error = summarise(aw, &index, &found);
    if (error)
        return error;
    const double seconds = seconds_now() - start;

    aw_device_info device = {.size = sizeof device};
    aw_describe(aw, &device);
    printf("Device:   %s\nBytes:    %" PRIu64 "\nLines:    %" PRIu64 "%s\n", device.name,
           index.bytes, index.lines - index.lacks_final_newline,
           index.lacks_final_newline ? ", and one more with no newline" : "");
    if (index.lines)
        print_summary(file, &found);
    printf("Time:     %.3f s, with reading the file and, on a first run, compiling kernels\n",
           seconds);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: line-index FILE\n");
        return 2;
    }
    aw_context *aw = NULL;
    const char *error;
    FILE *const file = fopen(argv[1], "rb");
    if (!file) {
        error = strerror(errno);
    } else {
        error = aw_open(&aw, NULL) == AW_OK ? describe_file(aw, file) : aw_last_error();
        fclose(file);
    }
    if (error)
        fprintf(stderr, "line-index: %s: %s\n", argv[1], error);
    aw_close(aw);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
