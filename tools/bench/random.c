/* Fills with random numbers, beside cuRAND's Philox. */
#include "peers.h"
#include "random/serial.h"
#include "row.h"

enum { BITS, DICE, UNIFORM_F32, UNIFORM_F64, NORMAL_F32, NORMAL_F64, UNALIGNED };

/* Checking every number on the host would take minutes. A prime step meets every place in a tile.
 */
enum { CHECKED_STEP = 251 };

#define OPTIONS(...)                                              \
    {                                                             \
        .size = sizeof(aw_random_options), .seed = 1, __VA_ARGS__ \
    }

static const struct {
    aw_type type;
    aw_random_options options;
} fills[] = {
    [BITS] = {AW_U32, OPTIONS()},
    [DICE] = {AW_U32, OPTIONS(.least = 1, .choices = 6)},
    [UNIFORM_F32] = {AW_F32, OPTIONS()},
    [UNIFORM_F64] = {AW_F64, OPTIONS()},
    [NORMAL_F32] = {AW_F32, OPTIONS(.normal = true)},
    [NORMAL_F64] = {AW_F64, OPTIONS(.normal = true)},
    [UNALIGNED] = {AW_U32, OPTIONS(.offset = 1)},
};

static void prepare(job *j)
{
    add_output(j, fills[j->parameter].type, j->n);
}

static aw_status run_fill(job *j)
{
    return aw_random(j->aw, j->out[0], &fills[j->parameter].options);
}

static aw_status run_view(job *j)
{
    const aw_view numbers =
        aw_random_view(fills[j->parameter].type, j->n, &fills[j->parameter].options);
    return aw_copy(j->aw, numbers, j->out[0]);
}

static bool check(const job *j)
{
    for (uint64_t i = 0; i<j->n; i += j->n - i> CHECKED_STEP ? CHECKED_STEP : 1)
        if (!is_right_random(fills[j->parameter].type, &fills[j->parameter].options, j->host_out[0],
                             i))
            return false;
    return true;
}

#define BESIDE(peer) prepare, run_fill, check, "cuRAND", PEER(peer), .peer_differs = true

static const row rows[] = {
    {"random/u32", BESIDE(curand_bits), .parameter = BITS},
    {"random/uniform-f32", BESIDE(curand_uniform_f32), .parameter = UNIFORM_F32},
    {"random/uniform-f64", BESIDE(curand_uniform_f64), .parameter = UNIFORM_F64},
    {"random/normal-f32", BESIDE(curand_normal_f32), .parameter = NORMAL_F32},
    {"random/normal-f64", BESIDE(curand_normal_f64), .parameter = NORMAL_F64},
    {"random/range", prepare, run_fill, check, .parameter = DICE},
    {"random/odd-offset", prepare, run_fill, check, .parameter = UNALIGNED},
    {"random/view", prepare, run_view, check, .parameter = UNIFORM_F32},
};
ROWS(random, rows);
