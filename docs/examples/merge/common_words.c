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

/* Returns NULL, or what went wrong. */
static const char *read_text(FILE *file, text *t)
{
    t->size = 1;
    for (size_t room = FIRST_ROOM; !feof(file); room *= 2) {
        unsigned char *const larger = realloc(t->bytes, room + 1);
        if (!larger)
            return strerror(ENOMEM);
        t->bytes = larger;
        t->size += fread(larger + t->size, 1, room - t->size, file);
        if (ferror(file))
            return strerror(errno);
        if (t->size >= UINT32_MAX)
            return "has 4 GiB or more";
        larger[0] = larger[t->size] = ' ';
    }
    t->size++;
    return NULL;
}

static aw_status print_commonest(aw_context *aw, text t)
{
    aw_view bytes, words, counts, found;
    aw_alloc(aw, AW_U8, t.size, &bytes);
    aw_alloc(aw, AW_U32, t.size / 2, &words);
    aw_alloc(aw, AW_U32, t.size / 2, &counts);
    aw_alloc(aw, AW_U32, 1, &found);
    aw_copy(aw, aw_host(AW_U8, t.bytes, t.size), bytes);

    aw_select(aw, aw_counting(AW_U32, 1, t.size - 1), words, found,
              on_text("is_space(text[a - 1]) && !is_space(text[a])", bytes), NULL);
    const aw_view live = aw_take(words, found);
    aw_sort(aw, live, words, AW_SORT(.less = on_text("compare(text + a, text + b) < 0", bytes)));
    aw_unique(
        aw, live, words, found,
        AW_UNIQUE(.equal = on_text("compare(text + a, text + b) == 0", bytes), .lengths = counts));
    uint32_t top_counts[WANTED] = {0}, top_words[WANTED] = {0};
    aw_top(aw, aw_take(counts, found), aw_host(AW_U32, top_counts, WANTED), WANTED,
           AW_TOP(.values_in = live, .values_out = aw_host(AW_U32, top_words, WANTED)));

    const aw_status status = aw_wait(aw);
    for (int i = 0; status == AW_OK && i < WANTED && top_counts[i]; i++) {
        printf("%7u ", top_counts[i]);
        for (const unsigned char *at = t.bytes + top_words[i]; !isspace(*at); at++)
            putchar(*at);
        putchar('\n');
    }
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: common-words FILE\n");
        return 2;
    }
    text t = {0};
    FILE *const file = fopen(argv[1], "rb");
    const char *error = file ? read_text(file, &t) : strerror(errno);
    if (file)
        fclose(file);
    aw_context *aw = NULL;
    if (!error && (aw_open(&aw, NULL) != AW_OK || print_commonest(aw, t) != AW_OK))
        error = aw_last_error();
    if (error)
        fprintf(stderr, "common-words: %s: %s\n", argv[1], error);
    aw_close(aw);
    free(t.bytes);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
