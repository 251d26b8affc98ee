/* Transform, reduce, scan and select, and the same with what often makes a library slower. */
#include "peers.h"
#include "row.h"

enum { PLAIN, ODD_LENGTH, OFFSET, OWN_OPERATOR };

static uint64_t first_item(const job *j)
{
    return j->parameter == OFFSET;
}

static uint64_t item_count(const job *j)
{
    return j->n - (j->parameter == OFFSET || j->parameter == ODD_LENGTH);
}

static aw_view part(const job *j, aw_view view)
{
    return aw_slice(view, first_item(j), item_count(j));
}

static aw_function plus(const job *j)
{
    return j->parameter == OWN_OPERATOR ? aw_expr("a + b") : AW_PLUS;
}

static void prepare_words(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, j->n);
}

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

static void prepare_reduce(job *j)
{
    add_random_input(j, AW_U32, j->n, ANY_BITS);
    add_output(j, AW_U32, 1);
}

static aw_status run_reduce(job *j)
{
    return aw_reduce(j->aw, part(j, j->in[0]), j->out[0], AW_REDUCE(.op = plus(j)));
}

static aw_status run_sum_of_squares(job *j)
{
    return aw_reduce(j->aw, aw_map(AW_U32, aw_expr("a * a"), j->in[0]), j->out[0], NULL);
}

static bool check_sum(const job *j, bool squares)
{
    const uint32_t *const in = (const uint32_t *)j->host_in[0] + first_item(j);
    uint32_t sum = 0;
    for (uint64_t i = 0; i < item_count(j); i++)
        sum += squares ? in[i] * in[i] : in[i];
    return sum == *(const uint32_t *)j->host_out[0];
}

static bool check_reduce(const job *j)
{
    return check_sum(j, false);
}

static bool check_sum_of_squares(const job *j)
{
    return check_sum(j, true);
}

static void prepare_bytes(job *j)
{
    add_random_input(j, AW_U8, j->n, ANY_BITS);
    add_output(j, AW_U8, j->n);
}

/* Whole numbers that keep every sum exact. */
static void prepare_floats(job *j)
{
    float *const items = add_input(j, AW_F32, j->n);
    for (uint64_t i = 0; i < j->n; i++)
        items[i] = (float)(random_bits(&j->random) % 16) * 2 - 15;
    add_output(j, AW_F32, j->n);
}

static aw_status run_scan(job *j)
{
    aw_scan_options options = {sizeof options, .op = plus(j), .exclusive = true};
    if (j->parameter == OWN_OPERATOR)
        options.init = aw_u32(0);
    return aw_scan(j->aw, part(j, j->in[0]), part(j, j->out[0]), &options);
}

#define DEFINE_SCAN_CHECK(name, type)                                                       \
    static bool name(const job *j)                                                          \
    {                                                                                       \
        const type *const in = j->host_in[0], *const out = j->host_out[0];                  \
        type sum = 0;                                                                       \
        for (uint64_t i = first_item(j); i < first_item(j) + item_count(j); sum += in[i++]) \
            if (out[i] != sum)                                                              \
                return false;                                                               \
        return true;                                                                        \
    }
DEFINE_SCAN_CHECK(check_scan_u8, uint8_t)
DEFINE_SCAN_CHECK(check_scan_u32, uint32_t)
DEFINE_SCAN_CHECK(check_scan_f32, float)

static void prepare_select(job *j)
{
    prepare_words(j);
    add_output(j, AW_U32, 1);
    j->bytes = j->n * sizeof(uint32_t) * 3 / 2;
}

static aw_status run_select(job *j)
{
    return aw_select(j->aw, part(j, j->in[0]), part(j, j->out[0]), j->out[1], aw_expr("a & 1"),
                     NULL);
}

static bool check_select(const job *j)
{
    const uint32_t *const in = (const uint32_t *)j->host_in[0] + first_item(j);
    const uint32_t *const out = (const uint32_t *)j->host_out[0] + first_item(j);
    uint32_t kept = 0, wrong = 0;
    for (uint64_t i = 0; i < item_count(j); kept += in[i++] & 1)
        wrong |= in[i] & (out[kept] != in[i]);
    return !wrong && kept == *(const uint32_t *)j->host_out[1];
}

#define TRANSFORM prepare_words, run_transform, check_transform
#define REDUCE prepare_reduce, run_reduce, check_reduce
#define SCAN prepare_words, run_scan, check_scan_u32
#define SELECT prepare_select, run_select, check_select

static const row rows[] = {
    {"transform/u32", TRANSFORM, "CUB", PEER(cub_transform), 1.0, .streams = true},
    {"reduce/u32", REDUCE, "CUB", PEER(cub_sum), 1.0, .streams = true},
    {"reduce/fused", prepare_reduce, run_sum_of_squares, check_sum_of_squares, "CUB",
     PEER(cub_sum_of_squares), 1.0, .streams = true},
    {"scan/u32", SCAN, "CUB", PEER(cub_scan_u32), 1.13, .streams = true},
    {"scan/f32", prepare_floats, run_scan, check_scan_f32, "CUB", PEER(cub_scan_f32), 1.13,
     .streams = true},
    {"scan/u8", prepare_bytes, run_scan, check_scan_u8, "CUB", PEER(cub_scan_u8), 1.5,
     .streams = true},
    {"select/half", SELECT, "CUB", PEER(cub_select_odd), 1.2, .streams = true},
    {"cliff/transform-offset", TRANSFORM, .parameter = OFFSET},
    {"cliff/reduce-odd", REDUCE, .parameter = ODD_LENGTH},
    {"cliff/reduce-offset", REDUCE, .parameter = OFFSET},
    {"cliff/reduce-own-operator", REDUCE, .parameter = OWN_OPERATOR},
    {"cliff/scan-odd", SCAN, .parameter = ODD_LENGTH},
    {"cliff/scan-offset", SCAN, .parameter = OFFSET},
    {"cliff/scan-own-operator", SCAN, .parameter = OWN_OPERATOR},
    {"cliff/select-odd", SELECT, .parameter = ODD_LENGTH},
    {"cliff/select-offset", SELECT, .parameter = OFFSET},
};
ROWS(streams, rows);
