#include "peers.h"
#include "row.h"

#include <math.h>

enum { UNIFORM, ZIPF, SIXTEEN_VALUES, SORTED, ALL_EQUAL, OFFSET };
enum { PAIRS = 80000000, UNLIMITED = 0, HALF = 2 };

static double random_fraction(job *j)
{
    return (double)(random_bits(&j->random) >> 11) * 0x1p-53;
}

static uint32_t make_key(job *j, uint64_t i)
{
    switch (j->parameter) {
    case ZIPF: /* Value k of n has a chance in proportion to 1 / k. */
        return (uint32_t)scramble((uint64_t)exp2(random_fraction(j) * log2((double)j->n)));
    case SIXTEEN_VALUES:
        return (uint32_t)scramble(random_bits(&j->random) % 16);
    case SORTED:
        return (uint32_t)(((double)i + random_fraction(j)) / (double)j->n * UINT32_MAX);
    case ALL_EQUAL:
        return (uint32_t)scramble(0);
    default:
        return (uint32_t)random_bits(&j->random);
    }
}

static void prepare_u32(job *j)
{
    uint32_t *const keys = add_input(j, AW_U32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        keys[i] = make_key(j, i);
    add_output(j, AW_U32, j->n);
}

static void prepare_u64(job *j)
{
    add_random_input(j, AW_U64, j->n, ANY_BITS);
    add_output(j, AW_U64, j->n);
}

/* By Box and Muller's method. */
static void prepare_normal(job *j)
{
    float *const keys = add_input(j, AW_F32, j->n);
    for (uint64_t i = 0; i + 1 < j->n; i += 2) {
        const float radius = sqrtf(-2 * logf((float)(1 - random_fraction(j))));
        const float angle = (float)(6.283185307179586 * random_fraction(j));
        keys[i] = radius * cosf(angle);
        keys[i + 1] = radius * sinf(angle);
    }
    add_output(j, AW_F32, j->n);
}

static void prepare_pairs(job *j)
{
    prepare_words(j);
    uint32_t *const values = add_input(j, AW_U32, j->n);
    for (uint32_t i = 0; i < j->n; i++)
        values[i] = i;
    add_output(j, AW_U32, j->n);
}

static aw_status run_keys(job *j)
{
    const uint64_t first = j->parameter == OFFSET, count = j->n - first;
    return aw_sort(j->aw, aw_slice(j->in[0], first, count), aw_slice(j->out[0], first, count),
                   NULL);
}

static aw_status run_pairs(job *j)
{
    return aw_sort(j->aw, j->in[0], j->out[0],
                   AW_SORT(.values_in = j->in[1], .values_out = j->out[1]));
}

/* The output is in order, and a sum of hashes shows that it holds the input's keys. */
#define DEFINE_KEY_CHECK(name, type, bits_type)                                           \
    static bool name(const job *j)                                                        \
    {                                                                                     \
        const type *const out = j->host_out[0];                                           \
        const bits_type *const bits_in = j->host_in[0], *const bits_out = j->host_out[0]; \
        const uint64_t first = j->parameter == OFFSET;                                    \
        uint64_t difference = 0;                                                          \
        for (uint64_t i = first; i < j->n; i++) {                                         \
            if (i > first && out[i] < out[i - 1])                                         \
                return false;                                                             \
            difference += scramble(bits_in[i]) - scramble(bits_out[i]);                   \
        }                                                                                 \
        return difference == 0;                                                           \
    }
DEFINE_KEY_CHECK(check_u32, uint32_t, uint32_t)
DEFINE_KEY_CHECK(check_u64, uint64_t, uint64_t)
DEFINE_KEY_CHECK(check_f32, float, uint32_t)

static bool check_pairs(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const keys = j->host_out[0],
                          *const values = j->host_out[1];
    uint64_t difference = 0, previous = 0;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint64_t pair = (uint64_t)keys[i] << 32 | values[i];
        if (pair < previous)
            return false;
        previous = pair;
        difference += scramble(pair) - scramble((uint64_t)in[i] << 32 | i);
    }
    return difference == 0;
}

#define U32_KEYS prepare_u32, run_keys, check_u32, "CUB", PEER(cub_sort_u32)

/* The parameter is the share of the data's size that scratch memory may take. */
static aw_status run_limited_pairs(job *j)
{
    const uint64_t bytes = j->n * 2 * sizeof(uint32_t);
    aw_limit_scratch(j->aw, j->parameter ? bytes / (uint64_t)j->parameter : 0);
    const aw_status status = aw_sort(j->aw, j->in[0], j->out[0],
                                     AW_SORT(.values_in = j->in[1], .values_out = j->out[1]));
    aw_limit_scratch(j->aw, 0);
    return status;
}

static aw_status run_comparator(job *j)
{
    return aw_sort(j->aw, j->in[0], j->out[0], AW_SORT(.less = aw_expr("a < b")));
}

static const row rows[] = {
    {"sort/u32", U32_KEYS, 1.7},
    {"sort/u64", prepare_u64, run_keys, check_u64, "CUB", PEER(cub_sort_u64), 2.2},
    {"sort/normal-f32", prepare_normal, run_keys, check_f32, "CUB", PEER(cub_sort_f32), 1.0},
    {"sort/zipf", U32_KEYS, 1.0, ZIPF},
    {"sort/16-values", U32_KEYS, 1.0, SIXTEEN_VALUES},
    {"sort/sorted", U32_KEYS, 1.0, SORTED},
    {"sort/all-equal", U32_KEYS, 1.0, ALL_EQUAL},
    {"sort/pairs", prepare_pairs, run_pairs, check_pairs, "CUB", PEER(cub_sort_pairs), 1.1},
    {"cliff/sort-offset", prepare_u32, run_keys, check_u32, .parameter = OFFSET},
    {"limits/sort-pairs", prepare_pairs, run_limited_pairs, check_pairs, .parameter = UNLIMITED,
     .items = PAIRS},
    {"limits/sort-pairs-half-scratch", prepare_pairs, run_limited_pairs, check_pairs,
     .parameter = HALF, .items = PAIRS},
    {"sort/comparator", prepare_words, run_comparator, check_u32, "CUB", PEER(cub_merge_sort), 1.3},
};
ROWS(sort, rows);
