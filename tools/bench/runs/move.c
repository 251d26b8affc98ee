/* Partitions, and other moves of every item. */
#include "peers.h"
#include "row.h"

/* The layout of CUB's partition, and the stable one that it lacks. */
enum { REST_REVERSED, STABLE };

static void prepare_words(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
}

static void prepare_partition(job *j)
{
    prepare_words(j);
    add_output(j, AW_U32, 1);
}

static aw_status run_partition(job *j)
{
    return aw_partition(j->aw, j->in[0], j->out[0], j->out[1], aw_expr("a & 1"),
                        AW_PARTITION(.reverse_rest = j->parameter == REST_REVERSED));
}

static bool check_partition(const job *j)
{
    const uint32_t *const in = j->host_in[0], *const out = j->host_out[0];
    const uint32_t count = *(const uint32_t *)j->host_out[1];
    uint64_t next[] = {j->parameter == STABLE ? count : j->n - 1, 0};
    const uint64_t step[] = {j->parameter == STABLE ? 1 : UINT64_MAX, 1};
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t part = in[i] & 1;
        if (next[part] >= j->n || out[next[part]] != in[i])
            return false;
        next[part] += step[part];
    }
    return next[1] == count;
}

static void prepare_three_ways(job *j)
{
    prepare_words(j);
    add_output(j, AW_U32, 2);
    add_output(j, AW_U32, j->n);
    add_output(j, AW_U32, j->n);
    j->bytes = 2 * j->n * sizeof(uint32_t);
}

static aw_status run_three_ways(job *j)
{
    return aw_partition(
        j->aw, j->in[0], j->out[0], j->out[1], aw_expr("a & 1"),
        AW_PARTITION(.second = aw_expr("a & 2"), .middle = j->out[2], .rest = j->out[3]));
}

static bool check_three_ways(const job *j)
{
    static const size_t part_of_low_bits[] = {2, 0, 1, 0};
    const uint32_t *const in = j->host_in[0], *const counts = j->host_out[1];
    const uint32_t *const parts[] = {j->host_out[0], j->host_out[2], j->host_out[3]};
    uint32_t sizes[COUNT_OF(parts)] = {0};
    for (uint64_t i = 0; i < j->n; i++) {
        const size_t part = part_of_low_bits[in[i] % 4];
        if (parts[part][sizes[part]++] != in[i])
            return false;
    }
    return counts[0] == sizes[0] && counts[1] == sizes[1];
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

#define PARTITION prepare_partition, run_partition, check_partition, "CUB", PEER(cub_partition_odd)

static const row rows[] = {
    {"partition/half", PARTITION, 1.25, REST_REVERSED, .streams = true},
    {"partition/stable", PARTITION, 0, STABLE, .peer_differs = true},
    {"partition/three-ways", prepare_three_ways, run_three_ways, check_three_ways, "CUB",
     PEER(cub_partition_three_ways), .streams = true},
    {"differences/u32", prepare_words, run_differences, check_differences, "CUB",
     PEER(cub_differences), .streams = true},
    {"copy/fill", prepare_fill, run_fill, check_fill, "Thrust", PEER(thrust_fill), .parameter = 7,
     .streams = true},
    {"copy/reverse", prepare_words, run_reverse, check_reverse, "Thrust", PEER(thrust_reverse),
     .streams = true},
    {"copy/gather", prepare_gather, run_gather, check_gather, "Thrust", PEER(thrust_gather),
     .items = 1 << 25},
};
ROWS(move, rows);
