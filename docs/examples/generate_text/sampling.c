/* Runs sampling.h on made-up logits, for one row and for a batch. */
#include "../example.h"

#include "sampling_serial.h"

enum { MOST_ROWS = 64, MOST_LAUNCHES = 8 };

static uint64_t launches_so_far(aw_context *aw)
{
    aw_statistics statistics = {.size = sizeof statistics};
    require(aw_get_statistics(aw, &statistics) == AW_OK);
    return statistics.launches;
}

static void sample_and_check(aw_context *aw, size_t rows)
{
    static uint16_t logits[MOST_ROWS][PITCH];
    float uniform[MOST_ROWS];
    uint32_t drawn[MOST_ROWS];
    make_logits(*logits, uniform, rows, VOCABULARY, PITCH);
    const aw_view on_device = allocate(aw, AW_F16, rows * PITCH);
    aw_copy(aw, aw_host(AW_F16, logits, rows * PITCH), on_device);
    const sampler s =
        make_sampler(aw_row_major(on_device, rows, VOCABULARY, PITCH),
                     allocate(aw, AW_F32, rows * TOP_K), allocate(aw, AW_U32, rows * TOP_K));

    const uint64_t before = launches_so_far(aw);
    sample_tokens(aw, &s, aw_host(AW_F32, uniform, rows), aw_host(AW_U32, drawn, rows));
    require(aw_wait(aw) == AW_OK);
    const uint64_t launches = launches_so_far(aw) - before;

    require(launches <= MOST_LAUNCHES);
    for (size_t row = 0; row < rows; row++)
        require(is_right_token(logits[row], VOCABULARY, uniform[row], drawn[row]));
    printf("a batch of %zu takes %d launches, and draws token %u first\n", rows, (int)launches,
           drawn[0]);
}

int main(void)
{
    aw_context *aw;
    require(aw_open(&aw, NULL) == AW_OK);
    sample_and_check(aw, 1);
    sample_and_check(aw, MOST_ROWS);
    aw_close(aw);
    return EXIT_SUCCESS;
}
