#include "offsets.h"

#include "peers.h"

enum { LONGEST = 1 << 22 };

static uint64_t next_length(const job *j, uint64_t length, uint64_t *random)
{
    if (length != POWER_LAW)
        return j->drawn.of[SET_RAGGED] ? random_below(random, 2 * length + 1) : length;
    const uint64_t drawn = UINT32_MAX / ((random_bits(random) >> 32) + 1);
    return drawn < LONGEST ? drawn : LONGEST;
}

/* Returns the count, and writes the offsets unless they are NULL. */
static uint64_t cut(const job *j, uint64_t length, int32_t *offsets)
{
    uint64_t random = j->n, count = 0;
    for (uint64_t end = 0; end < j->n; count++) {
        end += next_length(j, length, &random);
        if (offsets)
            offsets[count + 1] = (int32_t)(end < j->n ? end : j->n);
    }
    return count;
}

const int32_t *add_offsets(job *j, uint64_t length)
{
    j->numbers[SEGMENT_COUNT] = cut(j, length, NULL);
    int32_t *const offsets = add_input(j, AW_I32, j->numbers[SEGMENT_COUNT] + 1);
    cut(j, length, offsets);
    return offsets;
}
