#include "offsets.h"

#include "peers.h"

enum { LONGEST = 1 << 22 };

/* Returns the count, and writes the offsets unless they are NULL. */
static uint64_t cut(const job *j, int64_t length, int32_t *offsets)
{
    uint64_t random = j->n, count = 0;
    for (uint64_t end = 0; end < j->n; count++) {
        const uint64_t drawn = UINT32_MAX / ((random_bits(&random) >> 32) + 1);
        end += length != POWER_LAW ? (uint64_t)length : drawn < LONGEST ? drawn : LONGEST;
        if (offsets)
            offsets[count + 1] = (int32_t)(end < j->n ? end : j->n);
    }
    return count;
}

const int32_t *add_offsets(job *j, int64_t length)
{
    j->numbers[SEGMENT_COUNT] = cut(j, length, NULL);
    int32_t *const offsets = add_input(j, AW_I32, j->numbers[SEGMENT_COUNT] + 1);
    cut(j, length, offsets);
    return offsets;
}
