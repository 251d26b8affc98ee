#include "tune.h"

enum { FIELDS = 4, MOST_STEPS = 4, MOST_ENTRIES = 4096 };

/* A smaller gain may be noise. */
static const double worthwhile = 0.98;

/* The values that each of aw_tile_shape's fields goes through. */
static const uint32_t ladders[FIELDS][16] = {
    {64, 128, 256, 384, 512, 1024},
    {1, 2, 4, 6, 8, 12, 17, 20, 24, 33, 40, 48},
    {4, 8, 16, 32, 64, 128, 256},
    {1, 2, 3, 4, 6, 8, 16, 32, 128, 1024},
};

/* Moves a field to its next value up or down. Returns whether there is one. */
static bool step(aw_tile_shape *shape, size_t field, bool up)
{
    uint32_t *const fields[FIELDS] = {&shape->group_size, &shape->rows, &shape->packet_bytes,
                                      &shape->groups_per_unit};
    uint32_t next = 0;
    for (const uint32_t *rung = ladders[field]; *rung; rung++)
        if (up ? *rung > *fields[field] && !next : *rung < *fields[field])
            next = *rung;
    *fields[field] = next;
    return next != 0;
}

static bool try_shape(job *j, const row *r, aw_tuning_entry *best, aw_tile_shape shape,
                      timing *time)
{
    aw_set_tile_shape(j->aw, best->family, best->item_bytes, shape);
    timing tried = time_row(j, r, false, NULL);
    if (tried.seconds > 0 && tried.seconds < worthwhile * time->seconds)
        tried = time_row(j, r, true, NULL);
    const bool is_better = tried.seconds > 0 && tried.seconds < worthwhile * time->seconds;
    if (is_better) {
        best->shape = shape;
        *time = tried;
    }
    aw_set_tile_shape(j->aw, best->family, best->item_bytes, best->shape);
    return is_better;
}

/* Walks each field in turn, either way, for as long as that gains. */
static void tune_entry(job *j, const row *r, aw_tuning_entry entry, timing *time)
{
    for (size_t field = entry.shape.group_size == 1; field < FIELDS; field++) {
        size_t gains = 0;
        for (int up = 1; up >= 0 && !gains; up--)
            for (aw_tile_shape shape = entry.shape; gains < MOST_STEPS && step(&shape, field, up) &&
                                                    try_shape(j, r, &entry, shape, time);)
                gains++;
    }
}

timing tune_row(job *j, const row *r, timing untuned)
{
    static bool is_tuned[MOST_ENTRIES];
    aw_tuning_info info = {.size = sizeof info};
    aw_describe_tuning(j->aw, &info);
    for (uint64_t i = 0; i < info.entry_count && i < MOST_ENTRIES; i++) {
        aw_tuning_entry entry = {.size = sizeof entry};
        if (aw_get_tuning_entry(j->aw, i, &entry) != AW_OK || !entry.uses || is_tuned[i])
            continue;
        is_tuned[i] = true;
        tune_entry(j, r, entry, &untuned);
    }
    return untuned;
}
