/* Counts each distinct non-zero value among a million integers, nine in ten of them zero.
 * Each step takes its length from the one before, so nothing comes back until the end. */
#include <anywarp/anywarp.h>

#include <stdio.h>

enum { ITEMS = 1000000, VALUES = 1000 };

static int32_t items[ITEMS], values[VALUES];
static uint32_t counts[VALUES], distinct;

static aw_status count_distinct(aw_context *aw)
{
    aw_view room, length;
    aw_alloc(aw, AW_I32, ITEMS, &room);
    aw_alloc(aw, AW_U32, 1, &length);
    const aw_view nonzero = aw_take(room, length);

    aw_select(aw, aw_host_const(AW_I32, items, ITEMS), room, length, AW_NONZERO, NULL);
    aw_sort(aw, nonzero, room, NULL);
    aw_unique(aw, nonzero, aw_host(AW_I32, values, VALUES), aw_host(AW_U32, &distinct, 1),
              AW_UNIQUE(.lengths = aw_host(AW_U32, counts, VALUES)));

    aw_free(aw, room);
    aw_free(aw, length);
    return aw_wait(aw);
}

int main(void)
{
    uint32_t tally[VALUES] = {0}, random = 1;
    for (size_t i = 0; i < ITEMS; i++) {
        random = random * 1664525 + 1013904223;
        items[i] = (random >> 8) % 10 ? 0 : (int32_t)((random >> 16) % VALUES);
        tally[items[i]]++;
    }

    aw_context *aw = NULL;
    const bool ran = aw_open(&aw, NULL) == AW_OK && count_distinct(aw) == AW_OK;
    aw_close(aw);
    if (!ran) {
        fprintf(stderr, "count-distinct: %s\n", aw_last_error());
        return 1;
    }
    printf("%u distinct values; %d comes %u times\n", distinct, values[0], counts[0]);

    uint32_t seen = 0;
    bool right = true;
    for (int32_t value = 1; value < VALUES; value++)
        if (tally[value]) {
            right &= values[seen] == value && counts[seen] == tally[value];
            seen++;
        }
    return right && seen == distinct ? 0 : 1;
}
