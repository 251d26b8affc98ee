#include "layouts.h"

#include <string.h>

enum { EMPTY_ROW = 3000, SPARE_SEGMENTS = 4 * EMPTY_ROW };

static uint64_t next_size(trial *t, layout_kind kind, uint64_t number, uint64_t n)
{
    switch (kind) {
    case ONE_SEGMENT:
        return n;
    case TINY_SEGMENTS:
        return random_below(&t->random, 3);
    case ALIGNED_SEGMENTS:
        return number ? UINT64_C(1) << (number < 16 ? number - 1 : number / 64 % 12) : 1;
    default:
        if (number >= 9 && number < 9 + EMPTY_ROW)
            return 0;
        return number == 3 ? n / 3 : random_below(&t->random, 2U << random_below(&t->random, 13));
    }
}

layout make_layout(trial *t, layout_kind kind, uint64_t n)
{
    const uint64_t room = 2 * n + SPARE_SEGMENTS, margin = kind == MIXED_SEGMENTS ? n / 50 : 0;
    layout made = {.offsets = host_items(t, AW_U32, room + 1)};
    made.offsets[0] = (uint32_t)margin;
    do {
        const uint64_t end = made.offsets[made.count] + next_size(t, kind, made.count, n);
        made.offsets[++made.count] = (uint32_t)(end < n - margin ? end : n - margin);
    } while (made.offsets[made.count] < n - margin && made.count < room);
    for (int empty = 0; empty < 2 && kind != ONE_SEGMENT && made.count < room;
         empty++, made.count++)
        made.offsets[made.count + 1] = made.offsets[made.count];
    made.view = device_items(t, AW_U32, made.offsets, made.count + 1);
    return made;
}

layout make_bad_layout(trial *t, int which, uint64_t n)
{
    layout made = make_layout(t, ALIGNED_SEGMENTS, n);
    uint32_t *const offsets = made.offsets;
    if (which == 0)
        offsets[made.count] = (uint32_t)n + 1;
    if (which == 1)
        offsets[made.count / 2] = offsets[made.count / 2 + 1] + 1;
    if (which == 2)
        offsets[0] = UINT32_MAX;
    for (uint64_t k = 1; which == 3 && k < made.count; k++)
        offsets[k] = (uint32_t)random_below(&t->random, n + n / 8);
    made.view = device_items(t, AW_U32, offsets, made.count + 1);
    return made;
}

uint64_t launches_of_a_sum(const trial *t)
{
    return t->device.path == AW_PATH_SINGLE_PASS ? 1 : 2;
}

void *guard_items(trial *t, aw_type type, uint64_t count)
{
    return memset(host_items(t, type, count), GUARD_BYTE, count * aw_type_size(type));
}
