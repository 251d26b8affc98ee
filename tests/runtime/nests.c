/* Random nests of views, types, lengths and offsets, against a model on the host.
 * Each nest is a program of its own, so ANYWARP_TEST_NESTS sets how many there are. */
#include "fixtures.h"
#include "runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_NESTS = 6, MAX_DEPTH = 3 };

/* A view, and the items that it should have. Each is below 100, so is exact in every type. */
typedef struct nest {
    aw_view view;
    uint8_t *items;
    uint64_t length;
} nest;

static uint64_t below(trial *t, uint64_t limit)
{
    return random_below(&t->random, limit);
}

static aw_type any_type(trial *t)
{
    static const aw_type types[] = {AW_I8,  AW_U8,  AW_I16, AW_U16,  AW_I32, AW_U32,
                                    AW_I64, AW_U64, AW_F16, AW_BF16, AW_F32};
    return types[below(t, COUNT_OF(types))];
}

static void *as_type(trial *t, aw_type type, const uint8_t *items, uint64_t count)
{
    void *const converted = host_items(t, type, count);
    for (uint64_t i = 0; i < count; i++)
        set_number(type, converted, i, items[i]);
    return converted;
}

/* In host or device memory, at any offset. */
static aw_view stored(trial *t, aw_type type, const void *items, uint64_t count)
{
    return below(t, 3) ? device_items_at(t, type, items, count, below(t, 5))
                       : aw_host_const(type, items, count);
}

static nest random_nest(trial *t, uint64_t length, uint32_t depth);

static nest leaf(trial *t, uint64_t length)
{
    const aw_type type = any_type(t);
    const bool is_constant = below(t, 8) == 0;
    nest made = {.items = host_items(t, AW_U8, length + 1), .length = length};
    for (uint64_t i = 0; i <= length; i++)
        made.items[i] = is_constant && i ? made.items[0] : (uint8_t)below(t, 100);
    const void *const items = as_type(t, type, made.items, length + 1);
    printf("%s%s", is_constant ? "constant " : "", type_name(type));
    made.view = is_constant ? aw_constant(stored(t, type, items, 1), length)
                            : stored(t, type, items, length);
    return made;
}

/* `length` items of `source`, from `start` in steps of `step`. */
static nest picked(trial *t, aw_view view, const nest *source, uint64_t start, int64_t step,
                   uint64_t length)
{
    const nest made = {view, host_items(t, AW_U8, length), length};
    for (uint64_t i = 0; i < length; i++)
        made.items[i] = source->items[start + i * (uint64_t)step];
    return made;
}

static nest sliced(trial *t, uint64_t length, uint32_t depth)
{
    const uint64_t start = below(t, 9);
    const nest source = random_nest(t, start + length + below(t, 9), depth);
    return picked(t, aw_slice(source.view, start, length), &source, start, 1, length);
}

static nest strided(trial *t, uint64_t length, uint32_t depth)
{
    const uint64_t step = 1 + below(t, 3);
    const nest source = random_nest(t, length ? length * step - below(t, step) : 0, depth);
    return picked(t, aw_stride(source.view, step), &source, 0, (int64_t)step, length);
}

static nest reversed(trial *t, uint64_t length, uint32_t depth)
{
    const nest source = random_nest(t, length, depth);
    return picked(t, aw_reverse(source.view), &source, length - 1, -1, length);
}

static nest taken(trial *t, uint64_t length, uint32_t depth)
{
    const nest source = random_nest(t, length + below(t, 300), depth);
    return picked(t, aw_take(source.view, device_items(t, AW_U64, &length, 1)), &source, 0, 1,
                  length);
}

static nest dropped(trial *t, uint64_t length, uint32_t depth)
{
    const int32_t count = (int32_t)below(t, 300);
    const nest source = random_nest(t, length + (uint64_t)count, depth);
    return picked(t, aw_drop(source.view, device_items(t, AW_I32, &count, 1)), &source,
                  (uint64_t)count, 1, length);
}

static nest gathered(trial *t, uint64_t length, uint32_t depth)
{
    const nest source = random_nest(t, 1 + below(t, 1000), depth);
    uint32_t *const indices = host_items(t, AW_U32, length);
    for (uint64_t i = 0; i < length; i++)
        indices[i] = (uint32_t)below(t, source.length);
    return (nest){aw_gather(source.view, stored(t, AW_U32, indices, length)),
                  reordered(t, AW_U8, source.items, indices, length), length};
}

/* The first items of a matrix's rows or columns, or of a repetition. */
static nest in_lines(trial *t, uint64_t length, uint32_t depth)
{
    enum { ROWS, COLUMNS, EACH, ALL, KINDS };
    const uint64_t kind = below(t, KINDS), width = 1 + below(t, 40), lines = length / width + 1;
    const uint64_t pitches[] = {width + below(t, 9), 1, 1, 0},
                   steps[] = {1, lines + below(t, 9), 0, 1};
    const uint64_t pitch = pitches[kind], step = steps[kind];
    const nest source = random_nest(t, (lines - 1) * pitch + (width - 1) * step + 1, depth);
    /* An identity gather has a length that the host knows, as a matrix needs. */
    const aw_view items = aw_gather(source.view, aw_counting(AW_U32, 0, source.length));
    const aw_view views[] = {aw_by_rows(aw_row_major(items, lines, width, pitch)),
                             aw_by_columns(aw_row_major(items, width, lines, step)),
                             aw_repeat_each(source.view, width), aw_repeat_all(source.view, lines)};
    const nest made = {aw_slice(views[kind], 0, length), host_items(t, AW_U8, length), length};
    for (uint64_t i = 0; i < length; i++)
        made.items[i] = source.items[i / width * pitch + i % width * step];
    return made;
}

/* Two nests, mapped directly or through a zip. */
static nest mapped(trial *t, uint64_t length, uint32_t depth)
{
    const nest a = random_nest(t, length, depth), b = random_nest(t, length, depth);
    const aw_type type = any_type(t);
    nest made = {.items = host_items(t, AW_U8, length), .length = length};
    for (uint64_t i = 0; i < length; i++)
        made.items[i] = (uint8_t)((a.items[i] + 3U * b.items[i] + i) % 100);
    made.view =
        below(t, 2)
            ? aw_map(type, aw_expr("((uint)a + 3 * (uint)b + i) % 100"), a.view, b.view)
            : aw_map(type, aw_expr("(a.s0 + 3 * (uint)b + i) % 100"),
                     aw_zip(aw_map(AW_U8, aw_expr("a"), a.view), aw_counting(AW_U16, 0, length)),
                     b.view);
    return made;
}

static nest random_nest(trial *t, uint64_t length, uint32_t depth)
{
    static const struct {
        const char *name;
        nest (*make)(trial *t, uint64_t length, uint32_t depth);
    } makers[] = {{"slice", sliced}, {"stride", strided}, {"reverse", reversed},
                  {"take", taken},   {"drop", dropped},   {"gather", gathered},
                  {"map", mapped},   {"lines", in_lines}};
    if (!depth)
        return leaf(t, length);
    const uint64_t choice = below(t, COUNT_OF(makers));
    printf("%s(", makers[choice].name);
    const nest made = makers[choice].make(t, length, depth - 1);
    printf(") ");
    return made;
}

/* Puts the nest through a primitive into `out`, of u32, and returns how many items `due` gets. */
static uint64_t consume(trial *t, const nest *in, aw_view out, uint32_t *due)
{
    const uint64_t choice = below(t, 4);
    uint64_t count = 0;
    uint32_t sum = 0;
    for (uint64_t i = 0; i < in->length; i++) {
        sum += in->items[i];
        if (choice < 2 || (choice == 2 && in->items[i] % 3))
            due[count++] = choice == 1 ? sum : in->items[i];
    }
    if (choice == 3)
        due[count++] = sum;
    static const char *const names[] = {"copy", "scan", "select", "reduce"};
    printf("into %s, %lu items\n", names[choice], (unsigned long)in->length);
    const aw_view words = aw_map(AW_U32, aw_expr("a"), in->view);
    expect_ok(t, choice == 0   ? aw_copy(t->aw, in->view, out)
                 : choice == 1 ? aw_scan(t->aw, in->view, out, NULL)
                 : choice == 2
                     ? aw_select(t->aw, words, out, aw_discard(AW_U64, 1), aw_expr("a % 3"), NULL)
                     : aw_reduce(t->aw, in->view, out, NULL));
    return count;
}

static void check_a_nest(trial *t)
{
    const uint64_t length = below(t, UINT64_C(4) << below(t, 14));
    const nest in = random_nest(t, length, 1 + (uint32_t)below(t, MAX_DEPTH));
    /* The output is strided, in memory whose other items must stay as they are. */
    const uint64_t step = 1 + below(t, 2), room = (length + 1) * step;
    uint32_t *const whole = random_items(t, AW_U32, room, ANY_BITS);
    uint32_t *const host = memcpy(host_items(t, AW_U32, room), whole, room * sizeof *whole);
    const bool is_host = below(t, 3) == 0, runs_backwards = below(t, 3) == 0;
    const aw_view memory =
        is_host ? aw_host(AW_U32, host, room) : device_items_at(t, AW_U32, host, room, below(t, 5));
    uint32_t *const due = host_items(t, AW_U32, length + 1);
    const uint64_t count =
        consume(t, &in, aw_stride(runs_backwards ? aw_reverse(memory) : memory, step), due);
    for (uint64_t i = 0; i < count; i++)
        whole[runs_backwards ? room - 1 - i * step : i * step] = due[i];
    expect_same(t, "the output", AW_U32, is_host ? host : download(t, memory), whole, room);
}

static void nests_match_the_model(trial *t)
{
    const char *const asked = getenv("ANYWARP_TEST_NESTS");
    t->random = test_seed();
    for (unsigned long left = asked ? strtoul(asked, NULL, 10) : DEFAULT_NESTS; left; left--)
        check_a_nest(t);
}

static const conformance_case cases[] = {{"nests", nests_match_the_model}};
SUITE(runtime, cases);
