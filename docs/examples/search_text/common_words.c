/* common-words FILE: the 20 commonest words of a file, as `sort | uniq -c` counts them.
 *
 * A word is a run of bytes other than ASCII white space, and is known by where it starts. Words as
 * common as each other come in byte order. Most calls go unchecked: aw_wait() returns the first
 * error of them all.
 */
#include <anywarp/anywarp.h>

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WANTED = 20, FIRST_ROOM = 1 << 16 };

/* A file's bytes, between two spaces. */
typedef struct text {
    unsigned char *bytes;
    size_t size;
} text;

static const char helpers[] =
    "bool is_space(uchar c) { return c == ' ' || (c >= '\\t' && c <= '\\r'); }\n"
    "int rank(uchar c) { return is_space(c) ? -1 : c; }\n"
    "int compare(global const uchar *a, global const uchar *b) {\n"
    "    for (; *a == *b && !is_space(*a); a++, b++) {}\n"
    "    return rank(*a) - rank(*b);\n"
    "}\n";

static aw_function on_text(const char *expression, aw_view bytes)
{
    return aw_bind_table(aw_helpers(aw_expr(expression), helpers), "text", bytes);
}

/* Returns 0, or an error number. The limit is 4 GiB. */
static int read_text(FILE *file, text *t)
{
    t->size = 1;
    for (size_t room = FIRST_ROOM; !t->bytes || !feof(file); room *= 2) {
        unsigned char *const larger = realloc(t->bytes, room + 1);
        if (!larger)
            return ENOMEM;
        t->bytes = larger;
        t->size += fread(larger + t->size, 1, room - t->size, file);
        if (ferror(file))
            return errno;
        if (t->size >= UINT32_MAX)
            return EFBIG;
        larger[0] = larger[t->size] = ' ';
    }
    t->size++;
    return 0;
}

static aw_status print_commonest(aw_context *aw, text t)
{
    aw_view bytes, words, tallies, found;
    aw_alloc(aw, AW_U8, t.size, &bytes);
    aw_alloc(aw, AW_U32, t.size / 2, &words);
    aw_alloc(aw, AW_U32, t.size / 2, &tallies);
    aw_alloc(aw, AW_U32, 1, &found);
    aw_copy(aw, aw_host(AW_U8, t.bytes, t.size), bytes);

    aw_select(aw, aw_counting(AW_U32, 1, t.size - 1), words, found,
              on_text("is_space(text[a - 1]) && !is_space(text[a])", bytes), NULL);
    const aw_view live = aw_take(words, found);
    aw_sort(aw, live, words, AW_SORT(.less = on_text("compare(text + a, text + b) < 0", bytes)));
    aw_unique(
        aw, live, words, found,
        AW_UNIQUE(.equal = on_text("compare(text + a, text + b) == 0", bytes), .lengths = tallies));
    uint32_t top_tallies[WANTED] = {0}, top_words[WANTED] = {0};
    aw_top(aw, aw_take(tallies, found), aw_host(AW_U32, top_tallies, WANTED), WANTED,
           AW_TOP(.values_in = live, .values_out = aw_host(AW_U32, top_words, WANTED)));

    const aw_status status = aw_wait(aw);
    for (int i = 0; status == AW_OK && i < WANTED && top_tallies[i]; i++) {
        printf("%7u ", top_tallies[i]);
        for (const unsigned char *at = t.bytes + top_words[i]; !isspace(*at); at++)
            putchar(*at);
        putchar('\n');
    }
    return status;
}

static int report(const char *path, const char *error)
{
    fprintf(stderr, "common-words: %s: %s\n", path, error);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: common-words FILE\n");
        return 2;
    }
    FILE *const file = fopen(argv[1], "rb");
    if (!file)
        return report(argv[1], strerror(errno));
    text t = {0};
    const int error = read_text(file, &t);
    fclose(file);

    int result = error ? report(argv[1], strerror(error)) : EXIT_SUCCESS;
    aw_context *aw = NULL;
    if (!error && (aw_open(&aw, NULL) != AW_OK || print_commonest(aw, t) != AW_OK))
        result = report(argv[1], aw_last_error());
    aw_close(aw);
    free(t.bytes);
    return result;
}
