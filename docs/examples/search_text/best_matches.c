/* Finds the nearest of a million bit strings by Hamming distance, and the nearest words by edit
 * distance. Each distance is a map, which aw_top() fuses into its read of the items. */
#include <anywarp/anywarp.h>

#include <stdio.h>
#include <string.h>

enum { CODES = 1000000, BEST = 3, LETTERS = 16 };

typedef struct matches {
    uint32_t distances[BEST], indices[BEST];
} matches;

/* Padded with zeros. */
typedef struct word {
    char letters[LETTERS];
} word;

static const aw_member members[] = {AW_ARRAY_MEMBER(word, letters, AW_I8)};
static const aw_layout layout = AW_LAYOUT(word, members);

/* Wagner and Fischer's table, a row at a time. */
static const char edit_distance[] =
    "uchar row[sizeof a + 1];\n"
    "uint length = 0;\n"
    "for (row[0] = 0; length < sizeof a && query.letters[length]; length++)\n"
    "    row[length + 1] = length + 1;\n"
    "for (uint y = 0; y < sizeof a && a.letters[y]; y++) {\n"
    "    int diagonal = row[0]++;\n"
    "    for (uint x = 0; x < length; x++) {\n"
    "        const int replaced = diagonal + (a.letters[y] != query.letters[x]);\n"
    "        diagonal = row[x + 1];\n"
    "        row[x + 1] = min(replaced, min(diagonal, (int)row[x]) + 1);\n"
    "    }\n"
    "}\n"
    "return row[length];";

static bool nearest_are(aw_context *aw, aw_view items, aw_function distance, aw_view query,
                        matches expected)
{
    matches found;
    if (aw_top(aw, aw_map(AW_U32, aw_bind(distance, "query", query), items),
               aw_host(AW_U32, found.distances, BEST), BEST,
               AW_TOP(.smallest = true, .indices = aw_host(AW_U32, found.indices, BEST))) !=
        AW_OK) {
        fprintf(stderr, "best-matches: %s\n", aw_last_error());
        return false;
    }
    for (int i = 0; i < BEST; i++)
        printf("item %u is at distance %u\n", found.indices[i], found.distances[i]);
    return memcmp(&found, &expected, sizeof found) == 0;
}

int main(void)
{
    static uint64_t codes[CODES];
    const uint64_t query = 0x0123456789abcdef;
    for (uint64_t i = 0; i < CODES; i++)
        codes[i] = i * 0x9e3779b97f4a7c15;
    codes[777777] = query ^ 0x100;
    codes[999999] = query ^ 0x30;
    codes[12345] = query ^ 0x8001;

    static const word words[] = {{"mitten"},  {"sitting"}, {"written"}, {""},
                                 {"kitchen"}, {"kitten"},  {"bitter"}};
    const word misspelt = {"kiten"};
    const aw_type type = aw_struct(&layout);

    aw_context *aw;
    if (aw_open(&aw, NULL) != AW_OK) {
        fprintf(stderr, "best-matches: %s\n", aw_last_error());
        return 1;
    }
    const bool is_right =
        nearest_are(aw, aw_host(AW_U64, codes, CODES), aw_expr("popcount(a ^ query)"),
                    aw_u64(query), (matches){{1, 2, 2}, {777777, 12345, 999999}}) &&
        nearest_are(aw, aw_host_const(type, words, sizeof words / sizeof *words),
                    aw_body(edit_distance), aw_host_const(type, &misspelt, 1),
                    (matches){{1, 2, 2}, {5, 0, 4}});
    aw_close(aw);
    return !is_right;
}
