#include "cliffs.h"
#include "peers.h"

static aw_status run_transform(job *j)
{
    return aw_transform(j->aw, part(j, j->in[0]), part(j, j->out[0]), aw_expr("a * a"), NULL);
}

static bool check_transform(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const out = j->host_out[0];
    for (uint64_t i = first_item(j); i < first_item(j) + item_count(j); i++)
        if (out[i] != in[i] * in[i])
            return false;
    return true;
}

/* Defines a check that `out[i]` is `expected`, an expression in `in` and `i`. */
#define DEFINE_CHECK(name, expected)                                           \
    static bool name(const job *j)                                             \
    {                                                                          \
        const uint32_t *const in = j->host_in[0], *const out = j->host_out[0]; \
        (void)in;                                                              \
        for (uint64_t i = 0; i < j->n; i++)                                    \
            if (out[i] != (expected))                                          \
                return false;                                                  \
        return true;                                                           \
    }
DEFINE_CHECK(check_differences, in[i] - (i ? in[i - 1] : 0))
DEFINE_CHECK(check_fill, j->parameter)
DEFINE_CHECK(check_reverse, in[j->n - 1 - i])
DEFINE_CHECK(check_gather, in[((const uint32_t *)j->host_in[1])[i]])

static aw_status run_differences(job *j)
{
    return aw_differences(j->aw, j->in[0], j->out[0], NULL);
}

static void prepare_fill(job *j)
{
    add_output(j, AW_U32, j->n);
}

static aw_status run_fill(job *j)
{
    return aw_copy(j->aw, aw_constant(aw_u32((uint32_t)j->parameter), j->n), j->out[0]);
}

static aw_status run_reverse(job *j)
{
    return aw_copy(j->aw, aw_reverse(j->in[0]), j->out[0]);
}

static void prepare_gather(job *j)
{
    prepare_words(j);
    uint32_t *const indices = add_input(j, AW_U32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        indices[i] = (uint32_t)random_below(&j->random, j->n);
}

static aw_status run_gather(job *j)
{
    return aw_copy(j->aw, aw_gather(j->in[0], j->in[1]), j->out[0]);
}

#define TRANSFORM prepare_words, run_transform, check_transform

static const row rows[] = {
    {"transform/u32", TRANSFORM, "CUB", PEER(cub_transform), 1.0, .streams = true},
    {"cliff/transform-offset", TRANSFORM, .parameter = OFFSET},
    {"differences/u32", prepare_words, run_differences, check_differences, "CUB",
     PEER(cub_differences), .streams = true},
    {"copy/fill", prepare_fill, run_fill, check_fill, "Thrust", PEER(thrust_fill), .parameter = 7,
     .streams = true},
    {"copy/reverse", prepare_words, run_reverse, check_reverse, "Thrust", PEER(thrust_reverse),
     .streams = true},
    {"copy/gather", prepare_gather, run_gather, check_gather, "Thrust", PEER(thrust_gather),
     .items = 1 << 25},
};
ROWS(transform, rows);
