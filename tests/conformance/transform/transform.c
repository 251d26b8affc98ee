#include "fixtures.h"

static void maps_with_index(trial *t)
{
    FOR_EACH_LENGTH(t, n) {
        const void *const items = random_items(t, t->type, n, SMALL_NUMBERS);
        void *const expected = host_items(t, t->type, n);
        for (uint64_t i = 0; i < n; i++)
            set_number(t->type, expected, i, number_at(t->type, items, i) * 3 + (i % 5 + 1));
        const aw_view out = device_items_at(t, t->type, NULL, n + 1, n % 2 * (n % 4));
        expect_ok(t, aw_transform(t->aw, device_items_at(t, t->type, items, n, n % 2), out,
                                  aw_expr("a * 3 + (int)(i % 5 + 1)"), NULL));
        expect_items(t, "out", out, expected, n);
    }
}

typedef struct wide {
    uint32_t words[25];
} wide;

static void maps_wide_items_in_place(trial *t)
{
    static const aw_member members[] = {AW_ARRAY_MEMBER(wide, words, AW_U32)};
    static const aw_layout layout = AW_LAYOUT(wide, members);
    const aw_type type = aw_struct(&layout);
    FOR_EACH_LENGTH(t, n) {
        wide *const items = random_items(t, AW_U32, 25 * n, ANY_BITS);
        const aw_view both = device_items_at(t, type, items, n, n % 3);
        expect_ok(t, aw_transform(t->aw, both, both, aw_body("a.words[24] += i; return a;"), NULL));
        for (uint64_t i = 0; i < n; i++)
            items[i].words[24] += (uint32_t)i;
        expect_items(t, "the items", both, items, n);
    }
}

/* Both views start equally far from alignment, at each distance in turn. */
static void copies_from_any_offset(trial *t)
{
    typedef struct pixel {
        uint8_t channels[3];
    } pixel;
    static const aw_member members[] = {AW_ARRAY_MEMBER(pixel, channels, AW_U8)};
    static const aw_layout layout = AW_LAYOUT(pixel, members);
    const aw_type type = aw_struct(&layout);
    for (uint64_t offset = 0, n = 1; n < long_length(t); offset++, n = 3 * n + 1) {
        const pixel *const items = random_items(t, AW_U8, n * sizeof(pixel), ANY_BITS);
        const aw_view out = device_items_at(t, type, NULL, n + 1, offset);
        expect_ok(t, aw_copy(t->aw, device_items_at(t, type, items, n, offset), out));
        expect_items(t, "out", out, items, n);
    }
}

static void only_where_asked(trial *t)
{
    const uint64_t n = long_length(t);
    int32_t *const items = random_items(t, AW_I32, n, SMALL_NUMBERS);
    const aw_view both = device_items(t, AW_I32, items, n);
    expect_ok(t, aw_transform(t->aw, both, both, aw_expr("60 / a"), AW_TRANSFORM(.where = both)));
    for (uint64_t i = 0; i < n; i++)
        items[i] = items[i] ? 60 / items[i] : 0;
    expect_items(t, "out", both, items, n);
}

static void rounds_to_short_floats(trial *t)
{
    const uint64_t n = long_length(t) / 10;
    float *const items = host_items(t, AW_F32, n);
    void *const expected = host_items(t, t->type, n);
    for (uint64_t i = 0; i < n; i++) {
        items[i] = (float)random_below(&t->random, 1 << 20) / 8 - 65536;
        set_number(t->type, expected, i, items[i]);
    }
    const aw_view out = device_output(t, t->type, n);
    expect_ok(t, aw_copy(t->aw, aw_host_const(AW_F32, items, n), out));
    expect_items(t, "out", out, expected, n);
}

static const conformance_case cases[] = {
    {"transform/map", maps_with_index, EVERY_SETTING, TYPES(AW_U32, AW_I8, AW_F64)},
    {"transform/wide", maps_wide_items_in_place, EVERY_SETTING},
    {"transform/where", only_where_asked, ANY_SETTING},
    {"copy/offsets", copies_from_any_offset, ANY_SETTING},
    {"copy/rounding", rounds_to_short_floats, ANY_SETTING, TYPES(AW_F16, AW_BF16)},
};
SUITE(transform, cases);
