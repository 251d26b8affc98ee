#include "cliffs.h"
#include "peers.h"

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

#define SELECT prepare_select, run_select, check_select

static const row rows[] = {
    {"select/half", SELECT, "CUB", PEER(cub_select_odd), 1.2, .streams = true},
    {"cliff/select-odd", SELECT, .parameter = ODD_LENGTH},
    {"cliff/select-offset", SELECT, .parameter = OFFSET},
};
ROWS(select, rows);
