#include "scene.h"

/* When few items go, each tile overwrites the input of one that started just before it. */
const distribution distributions[] = {
    {"first-zeros", "i < scale ? 0 : 2 * i + 1", 1 << 12},
    {"rare-zeros", "a % scale ? a | 1 : 0", 1},
    {"mostly-zeros", "a % scale ? 0 : a", 1},
    {"uniform", "a", 1},
    {"few-values", "a % scale", 1},
    {"runs", "i / scale", 1},
    {"falling", "-i * scale", 1},
    {"low-entropy", "a & rotate(a, 21UL) & rotate(a, 42UL)", 1},
    {"bell", "(a & 0xfffff) + (a >> 20 & 0xfffff) + (a >> 44) << scale % 40", 1},
    {"crowd", "a % (scale + 1) ? a : 0x1234567800000000 >> scale % 2 * 32 | a >> 54", 1 << 8},
};
const size_t distribution_count = sizeof distributions / sizeof *distributions;

/* Each column is kept as words, so that one program copies, and one compares, every type. */
typedef struct stage {
    const scene *scene;
    aw_view initial[COLUMN_COUNT], actual[COLUMN_COUNT], expected[COLUMN_COUNT];
    aw_view length; /* One u64. */
    aw_view wrong;  /* For each repeat, how many words of each column differ. */
} stage;

static aw_type type_of(const draw *d, column c)
{
    return c == KEYS ? d->key_type : c == PLACES ? AW_U32 : c == COUNTS ? AW_U64 : d->value_type;
}

static uint64_t items_in(const scene *s, column c)
{
    return c == COUNTS ? 2 : s->length;
}

static uint64_t device_length(const scene *s)
{
    return s->length - s->seed % (s->length / 8 + 1);
}

static bool is_written(const scene *s, column c)
{
    return s->draw.form->writes >> c & 1;
}

static aw_view items_of(const scene *s, const aw_view words[COLUMN_COUNT], column c)
{
    const uint64_t offset = s->draw.offset, count = items_in(s, c);
    return aw_slice(aw_buffer(type_of(&s->draw, c), aw_view_buffer(words[c], NULL), offset + count),
                    offset, count);
}

/* An error sticks to the context until its next wait, so the helpers below return none. */
static void allocate(aw_context *aw, stage *st)
{
    const scene *const s = st->scene;
    for (column c = 0; c < COLUMN_COUNT; c++) {
        const uint64_t bytes =
            (s->draw.offset + items_in(s, c)) * aw_type_size(type_of(&s->draw, c));
        const uint64_t words = bytes / sizeof(uint32_t) + 1;
        aw_alloc(aw, AW_U32, words, &st->initial[c]);
        aw_alloc(aw, AW_U32, is_written(s, c) ? words : 0, &st->actual[c]);
        aw_alloc(aw, AW_U32, is_written(s, c) ? words : 0, &st->expected[c]);
    }
    aw_alloc(aw, AW_U64, 1, &st->length);
    aw_alloc(aw, AW_U64, (uint64_t)s->repeats * COLUMN_COUNT, &st->wrong);
}

static void release(aw_context *aw, const stage *st)
{
    for (column c = 0; c < COLUMN_COUNT; c++) {
        aw_free(aw, st->initial[c]);
        aw_free(aw, st->actual[c]);
        aw_free(aw, st->expected[c]);
    }
    aw_free(aw, st->length);
    aw_free(aw, st->wrong);
}

static void fill(aw_context *aw, const stage *st)
{
    const scene *const s = st->scene;
    for (column c = 0; c < COLUMN_COUNT; c++)
        aw_random(aw, st->initial[c], AW_RANDOM(.seed = s->seed, .stream = c));
    const aw_view bits = aw_random_view(AW_U64, s->length, AW_RANDOM(.seed = s->seed));
    const aw_view keys = items_of(s, st->initial, KEYS);
    const aw_function key = aw_bind(aw_expr(s->distribution->key), "scale", aw_u64(s->scale));
    /* Keys pass through memory, so that each distribution is compiled once for all types. */
    aw_view wide;
    aw_alloc(aw, AW_I64, s->length, &wide);
    aw_transform(aw, bits, wide, key, NULL);
    aw_copy(aw, wide, keys);
    aw_free(aw, wide);
    /* Values are small, so that no float sum overflows. */
    aw_transform(aw, bits, items_of(s, st->initial, VALUES), aw_expr("(int)(a >> 32) >> 12"), NULL);
    if (s->draw.form->traits & NEEDS_ORDER)
        aw_sort(aw, keys, keys, NULL);
    aw_copy(aw, aw_u64(device_length(s)), st->length);
}

/* Makes the call, with `outputs` as they were at first. */
static void perform(aw_context *aw, aw_context *caller, const stage *st,
                    const aw_view outputs[COLUMN_COUNT], bool in_place)
{
    const scene *const s = st->scene;
    operands o = {caller, .length = s->length, .least_length = device_length(s), .scale = s->scale,
                  .flips = s->draw.flips};
    for (column c = 0; c < COLUMN_COUNT; c++)
        if (is_written(s, c)) {
            aw_copy(aw, st->initial[c], outputs[c]);
            o.out[c] = items_of(s, outputs, c);
        }
    o.keys = items_of(s, in_place && is_written(s, KEYS) ? outputs : st->initial, KEYS);
    o.values = items_of(s, in_place && is_written(s, VALUES) ? outputs : st->initial, VALUES);
    o.all_values = o.values;
    if (s->draw.has_device_length) {
        const aw_view length = aw_buffer(AW_U64, aw_view_buffer(st->length, NULL), 1);
        o.keys = aw_take(o.keys, length);
        o.values = aw_take(o.values, length);
    }
    s->draw.form->call(&o);
}

static void repeat(aw_context *aw, const stage *st, bool in_place, uint32_t *wrong_calls)
{
    const scene *const s = st->scene;
    aw_copy(aw, aw_constant(aw_u64(0), aw_view_capacity(st->wrong)), st->wrong);
    for (uint64_t turn = 0; turn < s->repeats; turn++) {
        perform(aw, aw, st, st->actual, in_place);
        for (column c = 0; c < COLUMN_COUNT; c++)
            if (is_written(s, c))
                aw_count(aw, aw_map(AW_U32, AW_XOR, st->actual[c], st->expected[c]),
                         aw_slice(st->wrong, turn * COLUMN_COUNT + c, 1), AW_NONZERO, NULL);
    }
    uint64_t wrong[MOST_REPEATS * COLUMN_COUNT] = {0};
    aw_copy(aw, st->wrong, aw_host(AW_U64, wrong, aw_view_capacity(st->wrong)));
    for (uint64_t turn = 0; turn < s->repeats; turn++) {
        uint64_t words = 0;
        for (column c = 0; c < COLUMN_COUNT; c++)
            words += wrong[turn * COLUMN_COUNT + c];
        *wrong_calls += words > 0;
    }
}

aw_status play_scene(aw_context *aw, aw_context *witness, const scene *s, mismatches *found)
{
    const aw_type value_type = s->draw.value_type;
    const bool has_floats = value_type == AW_BF16 || value_type == AW_F32 || value_type == AW_F64 ||
                            value_type == AW_PACKED_F32X3;
    const bool rounds = s->draw.form->traits & ROUNDS && has_floats;
    stage st = {.scene = s};
    *found = (mismatches){0};
    allocate(aw, &st);
    fill(aw, &st);
    perform(aw, rounds ? aw : witness, &st, st.expected, false);
    aw_status status = aw_wait(aw);
    if (status == AW_OK)
        status = aw_wait(witness);
    if (status != AW_OK)
        return status;
    repeat(aw, &st, false, &found->apart);
    if (!(s->draw.form->traits & ONLY_APART))
        repeat(aw, &st, true, &found->in_place);
    release(aw, &st);
    return aw_wait(aw);
}
