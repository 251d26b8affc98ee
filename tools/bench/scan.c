#include "cliffs.h"
#include "exact_floats.h"
#include "peers.h"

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

#define SCAN prepare_words, run_scan, check_scan_u32

static void prepare_reproducible_scan(job *j)
{
    add_small_floats(j);
    add_output(j, AW_F32, j->n);
}

static aw_status run_reproducible_scan(job *j)
{
    return aw_scan(j->aw, j->in[0], j->out[0], AW_SCAN(.reproducible = true));
}

static const row rows[] = {
    {"scan/u32", SCAN, "CUB", PEER(cub_scan_u32), 1.13, .streams = true},
    {"scan/f32", prepare_floats, run_scan, check_scan_f32, "CUB", PEER(cub_scan_f32), 1.13,
     .streams = true},
    {"scan/u8", prepare_bytes, run_scan, check_scan_u8, "CUB", PEER(cub_scan_u8), 1.5,
     .streams = true},
    {"cliff/scan-odd", SCAN, .parameter = ODD_LENGTH},
    {"cliff/scan-offset", SCAN, .parameter = OFFSET},
    {"cliff/scan-own-operator", SCAN, .parameter = OWN_OPERATOR},
    {"limits/reproducible-scan", prepare_reproducible_scan, run_reproducible_scan, check_sums},
};
ROWS(scan, rows);
