/* Drawing a language model's next tokens. Its items are the logits of one row. */
#include "apps.h"
#include "row.h"

#include "examples/generate_text/sampling_serial.h"

static void prepare(job *j)
{
    j->n = j->n > TOP_K ? j->n : TOP_K;
    const uint64_t rows = j->numbers[SAMPLING_ROWS] = (uint64_t)j->parameter;
    const uint64_t pitch = j->numbers[SAMPLING_PITCH] = j->n + (PITCH - VOCABULARY);
    uint16_t *const logits = add_input(j, AW_F16, rows * pitch);
    make_logits(logits, add_input(j, AW_F32, rows), rows, j->n, pitch);
    add_output(j, AW_U32, rows);
    sampler *const s = j->state = must_allocate(1, sizeof *s);
    const aw_view best = add_scratch(j, AW_F32, rows * TOP_K);
    *s = make_sampler(aw_row_major(j->in[SAMPLING_LOGITS], rows, j->n, pitch), best,
                      add_scratch(j, AW_U32, rows * TOP_K));
}

static aw_status run(job *j)
{
    return sample_tokens(j->aw, j->state, j->in[SAMPLING_UNIFORM], j->out[0]);
}

static bool check(const job *j)
{
    const uint16_t *const logits = j->host_in[SAMPLING_LOGITS];
    const float *const uniform = j->host_in[SAMPLING_UNIFORM];
    const uint32_t *const drawn = j->host_out[0];
    bool is_right = true;
    for (uint64_t k = 0; k < j->numbers[SAMPLING_ROWS]; k++)
        is_right &=
            is_right_token(logits + k * j->numbers[SAMPLING_PITCH], j->n, uniform[k], drawn[k]);
    return is_right;
}

#define BESIDE_CUB prepare, run, check, "CUB", PEER(cub_sampling), .items = VOCABULARY

static const row rows[] = {
    {"app/sampling-1-row", BESIDE_CUB, .parameter = 1},
    {"app/sampling-64-rows", BESIDE_CUB, .parameter = 64},
};
ROWS(app_sampling, rows);
