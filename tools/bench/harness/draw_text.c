#include "draw_text.h"

#include "testbed.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ITEMS = INT32_MAX };

static const struct {
    const char *name, *operand, *meaning;
    uint64_t most;
} settings[SETTING_COUNT] = {
    [SET_N] = {"n", "=N", "the items; with row, rows=N may stand in its place", MOST_ITEMS},
    [SET_VALUES] = {"values", "=TYPE", "values that go with the keys"},
    [SET_DATA] = {"data", "=NAME", "the distribution; uniform by default"},
    [SET_KEEP] = {"keep", "=PERCENT", "the items that pass the test; 50 by default", 100},
    [SET_AT] = {"at", "=PERCENT", "how far in the match is; 100 by default", 100},
    [SET_RUN] = {"run", "=N", "the mean length of a run of equal keys", MOST_ITEMS},
    [SET_ROW] = {"row", "=N", "the length of a row", MOST_ITEMS},
    [SET_GAP] = {"gap", "=N", "the unused items after each row", MOST_ITEMS},
    [SET_BY_COLUMNS] = {"by-columns", "", "down each column, not along each row"},
    [SET_K] = {"k", "=N", "the keys sought", MOST_ITEMS},
    [SET_BINS] = {"bins", "=N", "the bins, buckets or groups, or a hash table's keys", MOST_BINS},
    [SET_NEEDLES] = {"needles", "=N", "the keys looked up; n by default", MOST_ITEMS},
    [SET_FIRST] = {"first", "=PERCENT", "the first input's share of n; 50 by default", 99},
    [SET_CAPACITY] = {"capacity", "=N", "the arrays' size, with n on the device", MOST_ITEMS},
    [SET_RAGGED] = {"ragged", "", "rows have from no items to twice the length given"},
    [SET_POWER_LAW] = {"power-law", "", "one row in x has x items or more"},
    [SET_MAX] = {"max", "", "the greatest item, not the sum"},
    [SET_OWN_OPERATOR] = {"own-operator", "", "\"a + b\" in place of the built-in sum"},
    [SET_REPRODUCIBLE] = {"reproducible", "", "the same bits on every device"},
    [SET_EXCLUSIVE] = {"exclusive", "", "each item is left out of its own sum"},
    [SET_STENCIL] = {"stencil", "", "an array of bytes says which items pass"},
    [SET_THREE_WAYS] = {"three-ways", "", "a second test halves the items that fail the first"},
    [SET_DESCENDING] = {"descending", "", "greatest first"},
    [SET_COMPARATOR] = {"comparator", "", "\"a < b\" in place of the built-in order"},
    [SET_INDICES] = {"indices", "", "also give each key's index in the input"},
    [SET_SMALLEST] = {"smallest", "", "the smallest keys, not the greatest"},
    [SET_UNORDERED] = {"unordered", "", "the result may be in any order"},
    [SET_OFFSET] = {"offset", "", "every array starts one item into its buffer"},
    [SET_ENDS] = {"ends", "", "rows have stored begins and ends, which could be in any order"},
    [SET_ROOMY] = {"roomy", "", "the outputs are as long as the input, however few the groups"},
};

static const char type_help[] =
    "u8 to u64, i8 to i64, f16, bf16, f32, f64, or a struct of up to 128 bytes such as f32x3";

static void append(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void append(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), size - strlen(text), format, arguments);
    va_end(arguments);
}

static bool takes(const primitive *p, setting s)
{
    return (p->takes | p->needs | WITH(N) | WITH(OFFSET)) >> s & 1;
}

/* These three lists last until the next one is made. Each entry has a space before it. */
static char list[512];

static const char *list_primitives(void)
{
    *list = '\0';
    for (size_t i = 0; primitive_at(i); i++)
        append(list, sizeof list, " %s", primitive_at(i)->name);
    return list;
}

static const char *list_settings(const primitive *p)
{
    *list = '\0';
    for (setting s = 0; s < SETTING_COUNT; s++)
        if (takes(p, s))
            append(list, sizeof list, " %s%.1s", settings[s].name, settings[s].operand);
    return list;
}

static const char *list_distributions(void)
{
    *list = '\0';
    for (size_t i = 0; distribution_at(i); i++)
        append(list, sizeof list, " %s%s", distribution_at(i)->name,
               distribution_at(i)->greatest_parameter ? ":N" : "");
    return list;
}

void print_draw_help(void)
{
    puts("A draw is PRIMITIVE TYPE SETTING...\n\nPrimitives, and the settings of each:");
    for (size_t i = 0; primitive_at(i); i++)
        printf("  %-17s%s\n", primitive_at(i)->name, list_settings(primitive_at(i)));
    printf("\nTypes:\n  %s\n\nSettings:\n", type_help);
    for (setting s = 0; s < SETTING_COUNT; s++)
        printf("  %s%-*s%s\n", settings[s].name, 18 - (int)strlen(settings[s].name),
               settings[s].operand, settings[s].meaning);
    printf("\nDistributions:\n %s\n", list_distributions());
}

#define REFUSE(...) quit(&tool, EXIT_USAGE, __VA_ARGS__)

static bool starts_with_three_digits(const char *text)
{
    return strspn(text, "0123456789") == 3;
}

/* Reads "1500", "1,500", "1.5k", "1.5e3", "2^20" or "10^6", and for a percentage, "5%". */
static uint64_t read_number(const char *name, const char *text, uint64_t most)
{
    char plain[DRAW_TEXT] = "", *end;
    for (size_t from = 0, to = 0; text[from]; from++)
        if (!strchr(",_", text[from]) || !starts_with_three_digits(text + from + 1))
            plain[to++] = text[from];
    long double number = strtold(plain, &end);
    if (*end == '^' && isdigit((unsigned char)end[1]))
        number = powl(number, strtold(end + 1, &end));
    const char *const multiples = "kmg", *const multiple = *end ? strchr(multiples, *end) : NULL;
    if (multiple)
        number *= powl(1000, (long double)(multiple - multiples + 1));
    end += multiple || (*end == '%' && most <= 100);
    const long double whole = roundl(number);
    if (!isdigit((unsigned char)*text) || *end || fabsl(number - whole) > 1e-6L || whole < 1 ||
        whole > (long double)most)
        REFUSE("%s: \"%s\" is not a whole number from 1 to %" PRIu64, name, text, most);
    return (uint64_t)whole;
}

/* Makes text lower case with single spaces, none of them round "=" or ":", and with no commas
 * between words. The library's spelling, as in "aw_reduce_by_key", becomes the benchmark's. */
static void tidy(const char *text, char tidied[DRAW_TEXT])
{
    if (strlen(text) >= DRAW_TEXT)
        REFUSE("\"%.20s...\" is longer than %d characters", text, DRAW_TEXT - 1);
    char *to = tidied;
    for (bool is_apart = false; *text; text++) {
        const bool is_between_digits =
            to > tidied && isdigit((unsigned char)to[-1]) && isdigit((unsigned char)text[1]);
        if (isspace((unsigned char)*text) || (*text == ',' && !is_between_digits)) {
            is_apart = true;
            continue;
        }
        if (is_apart && to > tidied && !strchr("=:", to[-1]) && !strchr("=:", *text))
            *to++ = ' ';
        is_apart = false;
        *to++ = (char)(*text == '_' && !is_between_digits ? '-' : tolower((unsigned char)*text));
    }
    *to = '\0';
}

const primitive *read_primitive(const char *name)
{
    char tidied[DRAW_TEXT];
    tidy(name, tidied);
    const primitive *const p = primitive_named(tidied + (strncmp(tidied, "aw-", 3) ? 0 : 3));
    if (!p)
        REFUSE("\"%s\" is not a primitive; these are:%s", name, list_primitives());
    return p;
}

static item_type read_type(const char *whose, const char *name)
{
    item_type type;
    if (!find_item_type(name, &type) || !type.size)
        REFUSE("%s: \"%s\" is not a type; use %s", whose, name, type_help);
    return type;
}

/* Cuts `text` at `mark`, and returns what follows, or NULL. */
static char *cut_at(char *text, char mark)
{
    char *const place = strchr(text, mark);
    if (place)
        *place = '\0';
    return place ? place + 1 : NULL;
}

static void read_data(draw *d, char *name)
{
    const char *const parameter = cut_at(name, ':');
    d->data = distribution_named(name);
    if (!d->data)
        REFUSE("data: \"%s\" is not a distribution; these are:%s", name, list_distributions());
    if (!parameter != !d->data->greatest_parameter)
        REFUSE(parameter ? "data: %s takes no number" : "data: %s needs \":\" and a number", name);
    if (d->data->needs_64_bits && d->item.size / d->item.members < 8)
        REFUSE("data: %s needs a type of 64 bits", name);
    const uint64_t most =
        d->data->kind == WHOLE ? greatest_whole(&d->item) + 1 : d->data->greatest_parameter;
    d->data_parameter = parameter ? read_number(name, parameter, most) : 0;
}

static void read_setting(draw *d, const char *name, char *operand)
{
    setting s = 0;
    while (s < SETTING_COUNT && strcmp(name, settings[s].name) != 0)
        s++;
    if (s == SETTING_COUNT || !takes(d->primitive, s))
        REFUSE("%s: \"%s\" is not one of its settings:%s", d->primitive->name, name,
               list_settings(d->primitive));
    if (d->of[s])
        REFUSE("%s: given twice", name);
    if (!operand != !*settings[s].operand)
        REFUSE("%s: write it as \"%s%s\"", name, name, settings[s].operand);
    d->of[s] = operand && settings[s].most ? read_number(name, operand, settings[s].most) : 1;
    if (operand && s == SET_VALUES)
        d->value = read_type(name, operand);
    if (operand && s == SET_DATA)
        read_data(d, operand);
}

static void check_settings(const draw *d)
{
    const primitive *const p = d->primitive;
    const uint64_t n = d->of[SET_N], length = d->of[SET_ROW];
    for (setting s = 0; s < SETTING_COUNT; s++)
        if (p->needs >> s & 1 && !d->of[s])
            REFUSE("%s: needs %s%s", p->name, settings[s].name, settings[s].operand);
    if (p->needs_scalars && d->item.members > 1)
        REFUSE("%s: takes scalars, and %s is a struct", p->name, d->item.name);
    if (length && !d->of[SET_RAGGED] && n % length)
        REFUSE("n: %" PRIu64 " items are not a whole number of rows of %" PRIu64, n, length);
    const char *const objection = p->objection ? p->objection(d) : NULL;
    if (objection)
        REFUSE("%s", objection);
}

draw read_draw(const char *text)
{
    char words[DRAW_TEXT], *rest;
    tidy(text, words);
    const char *const name = strtok_r(words, " ", &rest), *const type = strtok_r(NULL, " ", &rest);
    draw d = {read_primitive(name ? name : ""), .data = distribution_named("uniform")};
    d.item = read_type(d.primitive->name, type ? type : "");
    find_item_type("none", &d.value);
    uint64_t rows = 0;
    for (char *word; (word = strtok_r(NULL, " ", &rest));) {
        char *const operand = cut_at(word, '=');
        if (operand && strcmp(word, "rows") == 0 && takes(d.primitive, SET_ROW))
            rows = read_number(word, operand, MOST_ITEMS);
        else
            read_setting(&d, word, operand);
    }
    if (rows && (d.of[SET_N] || !d.of[SET_ROW] || rows * d.of[SET_ROW] > MOST_ITEMS))
        REFUSE("rows: goes with row=N and without n, for at most %d items", MOST_ITEMS);
    d.of[SET_N] += rows * d.of[SET_ROW];
    check_settings(&d);
    return d;
}

void write_draw(const draw *d, char text[DRAW_TEXT])
{
    snprintf(text, DRAW_TEXT, "%s %s", d->primitive->name, d->item.name);
    for (setting s = 0; s < SETTING_COUNT; s++) {
        if (!d->of[s])
            continue;
        append(text, DRAW_TEXT, " %s", settings[s].name);
        if (settings[s].most)
            append(text, DRAW_TEXT, "=%" PRIu64, d->of[s]);
        if (s == SET_VALUES || s == SET_DATA)
            append(text, DRAW_TEXT, "=%s", s == SET_DATA ? d->data->name : d->value.name);
        if (s == SET_DATA && d->data_parameter)
            append(text, DRAW_TEXT, ":%" PRIu64, d->data_parameter);
    }
}
