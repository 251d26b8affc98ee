#include "fixtures.h"

#include <math.h>
#include <string.h>

aw_type affine_type(void)
{
    static const aw_member members[] = {AW_MEMBER(affine, scale, AW_U32),
                                        AW_MEMBER(affine, shift, AW_U32)};
    static const aw_layout layout = AW_LAYOUT(affine, members);
    return aw_struct(&layout);
}

affine compose(affine first, affine second)
{
    return (affine){first.scale * second.scale, first.shift * second.scale + second.shift};
}

affine *random_affines(trial *t, uint64_t count)
{
    affine *const maps = random_items(t, affine_type(), count, ANY_BITS);
    for (uint64_t i = 0; i < count; i++)
        maps[i].scale |= 1;
    return maps;
}

aw_function with_flag(aw_function function, aw_view flag)
{
    return aw_bind_table(aw_helpers(function, "#define RAISE(flag) (*(global uint *)(flag) = 1)"),
                         "flag", flag);
}

aw_function compose_function(aw_view flag)
{
    return with_flag(aw_body("if (!(a.scale & b.scale & 1)) RAISE(flag);"
                             "return (affine){a.scale * b.scale, a.shift * b.scale + b.shift};"),
                     flag);
}

#define WORDS_LAYOUT(name, count)                                                          \
    {                                                                                      \
        name, (count) * sizeof(uint32_t),                                                  \
            (const aw_member[]){{"word", AW_U32, 0, (count) * sizeof(uint32_t), count}}, 1 \
    }
static const aw_layout words_layouts[] = {WORDS_LAYOUT("words3", 3), WORDS_LAYOUT("words4", 4),
                                          WORDS_LAYOUT("words25", 25), WORDS_LAYOUT("words33", 33),
                                          WORDS_LAYOUT("words64", 64)};

aw_type words_type(uint32_t words)
{
    for (size_t i = 0; i < COUNT_OF(words_layouts); i++)
        if (words_layouts[i].members[0].count == words)
            return aw_struct(&words_layouts[i]);
    return 0;
}

uint32_t *index_items(trial *t, uint64_t count)
{
    uint32_t *const indices = host_items(t, AW_U32, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = i;
    return indices;
}

/* A whole number that rises as the key does, and is the same for both zeros. */
static uint64_t ordinal(aw_type type, const void *keys, uint64_t index, bool descending)
{
    const uint64_t middle = UINT64_C(1) << 63;
    const long double key = number_at(type, keys, index);
    if (isnan(key))
        return UINT64_MAX;
    const double size = fabs((double)key);
    const uint64_t distance = is_float(type) ? bits_at(AW_F64, &size, 0) : (uint64_t)fabsl(key);
    const uint64_t rising = !is_signed(type) ? distance
                            : key < 0        ? middle - distance
                                             : middle + distance;
    return descending ? ~rising : rising;
}

typedef struct ranked {
    uint64_t ordinal;
    uint32_t index;
} ranked;

static void merge_runs(const ranked *from, ranked *to, uint64_t middle, uint64_t end)
{
    uint64_t left = 0, right = middle;
    while (left < middle && right < end) {
        const bool takes_right = from[right].ordinal < from[left].ordinal;
        *to++ = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    memcpy(to, from + (left < middle ? left : right), (middle - left + end - right) * sizeof *to);
}

uint32_t *stable_order(trial *t, aw_type type, const void *keys, uint64_t count, bool descending)
{
    ranked *from = host_memory(t, count, sizeof *from), *to = host_memory(t, count, sizeof *to);
    for (uint32_t i = 0; i < count; i++)
        from[i] = (ranked){ordinal(type, keys, i, descending), i};
    for (uint64_t run = 1; run < count; run *= 2) {
        for (uint64_t at = 0; at < count; at += 2 * run) {
            const uint64_t rest = count - at;
            merge_runs(from + at, to + at, rest < run ? rest : run,
                       rest < 2 * run ? rest : 2 * run);
        }
        ranked *const merged = to;
        to = from;
        from = merged;
    }
    uint32_t *const order = host_items(t, AW_U32, count);
    for (uint64_t i = 0; i < count; i++)
        order[i] = from[i].index;
    return order;
}

void *reordered(trial *t, aw_type type, const void *items, const uint32_t *order, uint64_t count)
{
    const size_t size = aw_type_size(type);
    char *const result = host_items(t, type, count);
    for (uint64_t i = 0; i < count; i++)
        memcpy(result + i * size, (const char *)items + order[i] * size, size);
    return result;
}
