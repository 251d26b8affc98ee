/* Vectors, structs and their fields, what functions are given, and host memory. */
#include "fixtures.h"

#include <math.h>
#include <string.h>

typedef struct padded {
    int32_t small;
    int64_t large;
} padded;

typedef struct particle {
    cl_float4 velocity;
    padded tag;
    float place[3];
    uint16_t weight;
    uint8_t marks[2];
} particle;

static aw_type padded_type(void)
{
    static const aw_member members[] = {AW_MEMBER(padded, small, AW_I32),
                                        AW_MEMBER(padded, large, AW_I64)};
    static const aw_layout layout = AW_LAYOUT(padded, members);
    return aw_struct(&layout);
}

/* A nested struct's type is not a constant, so the caller keeps the description. */
static aw_type particle_type(trial *t)
{
    const aw_member members[] = {
        AW_MEMBER(particle, velocity, AW_VECTOR(AW_F32, 4)),
        AW_MEMBER(particle, tag, padded_type()), AW_MEMBER(particle, place, AW_PACKED_F32X3),
        AW_MEMBER(particle, weight, AW_F16), AW_ARRAY_MEMBER(particle, marks, AW_U8)};
    aw_layout *const layout = host_memory(t, 1, sizeof *layout);
    *layout = (aw_layout)AW_LAYOUT(particle, members);
    layout->members = memcpy(host_memory(t, 1, sizeof members), members, sizeof members);
    return aw_struct(layout);
}

static void fields_of_memory_and_of_maps(trial *t)
{
    const uint64_t n = long_length(t) / 10;
    const aw_type type = particle_type(t);
    particle *const items = random_items(t, type, n, ANY_BITS);
    for (uint64_t i = 0; i < n; i++) {
        items[i].velocity.s[1] = (float)(i % 100);
        items[i].place[2] = (float)(i % 7);
    }
    const aw_view all = device_items(t, type, items, n);
    const aw_view live = aw_take(all, device_items(t, AW_U64, &n, 1));
    const aw_view places = aw_map(AW_PACKED_F32X3, aw_expr("a * 2"), aw_field(all, "place"));
    const aw_view tags = aw_map(padded_type(), aw_expr("a"), aw_field(all, "tag"));
    const aw_view sums =
        aw_map(AW_F32, AW_PLUS, aw_field(aw_field(all, "velocity"), "y"), aw_field(places, "z"));
    expect_ok(t, aw_copy(t->aw, aw_zip(sums, aw_field(tags, "small")),
                         aw_zip(aw_field(live, "weight"), aw_field(all, "marks[1]"))));
    for (uint64_t i = 0; i < n; i++) {
        set_number(AW_F16, &items[i].weight, 0, i % 100 + i % 7 * 2);
        items[i].marks[1] = (uint8_t)items[i].tag.small;
    }
    expect_items(t, "particles", all, items, n);
}

static void vectors(trial *t)
{
    const uint64_t n = long_length(t);
    const float *const points = random_items(t, AW_F32, 3 * n, SMALL_NUMBERS);
    const int16_t *const shifts = random_items(t, AW_I16, 4 * n, SMALL_NUMBERS);
    float *const expected = host_items(t, AW_F32, 3 * n);
    for (uint64_t i = 0; i < n; i++)
        for (uint64_t k = 0; k < 3; k++)
            expected[3 * i + k] = points[3 * i + 2 - k] * 2 + (float)shifts[4 * i + k];
    const cl_float3 twos = {{2, 2, 2}};
    const aw_function turn = aw_bind(aw_expr("a.zyx * scale + convert_float3(b)"), "scale",
                                     aw_host_const(AW_VECTOR(AW_F32, 3), &twos, 1));
    const aw_view out = device_output(t, AW_PACKED_F32X3, n);
    expect_ok(t, aw_copy(t->aw,
                         aw_map(AW_PACKED_F32X3, turn, device_items(t, AW_PACKED_F32X3, points, n),
                                device_items(t, AW_VECTOR(AW_I16, 3), shifts, n)),
                         out));
    expect_items(t, "out", out, expected, n);
}

static padded *random_padded(trial *t, uint64_t n)
{
    padded *const items = random_items(t, padded_type(), n, ANY_BITS);
    for (uint64_t i = 0; i < n; i++) {
        items[i].small = (int32_t)random_below(&t->random, 3) - 1;
        items[i].large = (int64_t)random_below(&t->random, 3) - 1;
    }
    return items;
}

static void operators_ignore_padding(trial *t)
{
    const uint64_t n = long_length(t);
    const aw_type type = padded_type();
    const padded *const a = random_padded(t, n), *const b = random_padded(t, n);
    const aw_view left = device_items(t, type, a, n), right = device_items(t, type, b, n);
    const aw_view tests = device_output(t, AW_VECTOR(AW_U8, 4), n);
    const aw_view differences = device_output(t, type, n);
    const aw_view tested =
        aw_zip(aw_map(AW_BOOL, AW_EQUAL, left, right), aw_map(AW_BOOL, AW_LESS, left, right),
               aw_map(AW_BOOL, AW_GREATER, left, right), aw_map(AW_BOOL, AW_NONZERO, left));
    expect_ok(t, aw_copy(t->aw, aw_zip(tested, aw_map(type, AW_MINUS, left, right)),
                         aw_zip(tests, differences)));
    const uint8_t *got = download(t, tests);
    const padded *const difference = download(t, differences);
    for (uint64_t i = 0; i < n; i++, got += 4) {
        const int64_t small = a[i].small - b[i].small, large = a[i].large - b[i].large;
        const int64_t order = small ? small : large;
        expect(t, got[0] == (order == 0) && got[1] == (order < 0) && got[2] == (order > 0));
        expect(t, got[3] == (a[i].small || a[i].large));
        expect(t, difference[i].small == small && difference[i].large == large);
    }
}

static void refuses_other_layouts(trial *t)
{
    const aw_member mistyped[] = {AW_MEMBER(padded, small, AW_I32),
                                  AW_MEMBER(padded, large, AW_I32)};
    const aw_member unaligned[] = {{"small", AW_I32, 0, 4, 0}, {"large", AW_I64, 4, 8, 0}};
    const struct {
        aw_layout layout;
        const char *words;
    } layouts[] = {
        {AW_LAYOUT(padded, mistyped), "padded.large has 8 bytes on the host, but 4"},
        {{"tight", 12, unaligned, 2}, "tight.large is at byte 4 on the host, but would be at 8"},
        {{"partial", sizeof(padded), mistyped, 1}, "list every member"},
        {{"struct padded", sizeof(padded), mistyped, 1}, "not an identifier"},
    };
    padded item = {0};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const aw_view view = aw_host(aw_struct(&layouts[i].layout), &item, 1);
        expect_error(t, aw_copy(t->aw, view, view), AW_ERROR_TYPE, layouts[i].words);
    }
    expect_error(t, aw_copy(t->aw, aw_host(padded_type(), &item, 1), aw_discard(affine_type(), 1)),
                 AW_ERROR_TYPE, "padded, which do not convert to affine");
}

static void bindings_and_helpers(trial *t)
{
    enum { WORDS = 64 };
    static const char helpers[] =
        "#define SHIFT 3\nuint twist(uint x) { return x ^ x >> SHIFT; } //";
    const uint64_t n = long_length(t);
    const uint32_t *const items = random_items(t, AW_U32, n, ANY_BITS);
    const uint32_t *const words = random_items(t, AW_U32, WORDS, ANY_BITS);
    const aw_view in = device_items(t, AW_U32, items, n), out = device_output(t, AW_U32, n);
    const padded pair = {-3, INT64_C(5) << 40};

    aw_function outer = aw_helpers(aw_body("const uint word = table[a % 64] + large.word[i % 64];\n"
                                           "return twist(word) * step + first + pair.small +\n"
                                           "       (pair.large >> 40); // the end"),
                                   helpers);
    outer = aw_bind_table(outer, "table", aw_host_const(AW_U32, words, WORDS));
    outer = aw_bind(outer, "large", aw_host_const(words_type(WORDS), words, 1));
    outer = aw_bind(outer, "pair", aw_host_const(padded_type(), &pair, 1));
    outer = aw_bind(outer, "first", aw_slice(in, 0, 1));
    const aw_view twisted = aw_map(AW_U32, aw_helpers(aw_expr("twist(a)"), helpers), in);
    uint32_t *const expected = host_items(t, AW_U32, n);
    for (uint32_t step = 1; step < 3; step++) {
        outer = aw_bind(outer, "step", aw_u32(step));
        for (uint64_t i = 0; i < n; i++) {
            const uint32_t word = words[(items[i] ^ items[i] >> 3) % WORDS] + words[i % WORDS];
            expected[i] = (word ^ word >> 3) * step + items[0] + 2;
        }
        expect_ok(t, aw_transform(t->aw, twisted, out, outer, NULL));
        expect_items(t, "out", out, expected, n);
    }
}

static void names_like_the_kernels_own(trial *t)
{
    typedef struct in_t {
        int32_t left, right;
    } in_t;
    const aw_member members[] = {AW_MEMBER(in_t, left, AW_I32), AW_MEMBER(in_t, right, AW_I32)};
    const aw_layout layout = AW_LAYOUT(in_t, members);
    const aw_function length = aw_helpers(
        aw_expr("in_length(a)"), "int in_length(in_t span) { return span.right - span.left; }");
    const aw_view out = device_output(t, AW_I32, 1);
    expect_ok(t, aw_transform(t->aw, aw_host_const(aw_struct(&layout), &(in_t){3, 10}, 1), out,
                              length, NULL));
    expect_number(t, "the length", out, 7);
}

/* Fields of one host array are read and written at once, and the bytes between stay as they are. */
static void host_views_that_overlap(trial *t)
{
    const uint64_t n = long_length(t);
    padded *const items = random_padded(t, n + 1);
    padded *const expected = host_items(t, padded_type(), n + 1);
    memcpy(expected, items, (n + 1) * sizeof *items);
    for (uint64_t i = 0; i < n; i++)
        expected[n - 1 - i].large = items[i + 1].small - items[i].small;

    const aw_view all = aw_host(padded_type(), items, n + 1), small = aw_field(all, "small");
    const aw_view large = aw_field(aw_slice(all, 0, n), "large");
    const aw_view steps = aw_map(AW_I64, AW_MINUS, aw_slice(small, 1, n), aw_slice(small, 0, n));
    expect_ok(t, aw_copy(t->aw, steps, aw_reverse(large)));
    expect_same(t, "items", padded_type(), items, expected, n + 1);
    expect_error(t, aw_copy(t->aw, aw_slice(all, 1, n), all), AW_ERROR_OVERLAP, "overlaps `in`");
    expect_same(t, "refused", padded_type(), items, expected, n + 1);
}

/* Every finite half, the midpoint above it, and the floats on either side of that. */
static void rounds_to_f16(trial *t)
{
    enum { FINITE = 0x7c00, EACH = 4, N = FINITE * EACH };
    float *const floats = host_items(t, AW_F32, N);
    for (int bits = 0; bits < FINITE; bits++) {
        const float sign = bits % 3 ? 1 : -1;
        const float low = (float)number_at(AW_F16, &(uint16_t){(uint16_t)bits}, 0);
        const float middle = low + ldexpf(1, (bits >> 10 ? bits >> 10 : 1) - 26);
        const float near[EACH] = {low, nextafterf(middle, 0), middle, nextafterf(middle, INFINITY)};
        for (size_t k = 0; k < EACH; k++)
            floats[(size_t)bits * EACH + k] = sign * near[k];
    }
    floats[1] = -1e30F;
    floats[2] = INFINITY;
    void *const expected = host_items(t, AW_F16, N);
    for (uint64_t i = 0; i < N; i++)
        set_number(AW_F16, expected, i, floats[i]);
    const aw_view out = device_output(t, AW_F16, N);
    expect_ok(t, aw_transform(t->aw, device_items(t, AW_F32, floats, N), out, aw_expr("a"), NULL));
    expect_items(t, "out", out, expected, N);
}

static const conformance_case cases[] = {
    {"item/field", fields_of_memory_and_of_maps, ANY_SETTING},
    {"item/vector", vectors, ANY_SETTING},
    {"item/f16-rounding", rounds_to_f16, FIRST_SETTING},
    {"item/padded-struct", operators_ignore_padding, ANY_SETTING},
    {"item/layout-mismatch", refuses_other_layouts, FIRST_SETTING},
    {"item/bindings", bindings_and_helpers, ANY_SETTING},
    {"item/names", names_like_the_kernels_own, FIRST_SETTING},
    {"item/host-overlap", host_views_that_overlap, FIRST_SETTING},
};
SUITE(item, cases);
