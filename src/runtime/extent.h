/* Sets of bytes within one buffer, or within host memory: a stretch, or evenly spaced items. */
#ifndef AWI_RUNTIME_EXTENT_H
#define AWI_RUNTIME_EXTENT_H

#include "support/numbers.h"

/* Of the bytes from `begin` to `end`, the first `size` of every `period`, counted from `phase`. */
typedef struct awi_extent {
    uint64_t begin, end;
    uint64_t period, phase, size;
} awi_extent;

static inline awi_extent awi_stretch_extent(uint64_t begin, uint64_t end)
{
    return (awi_extent){begin, end, .period = 1, .size = 1};
}

/* `count` items, at least one, of `size` bytes: from byte `start`, in steps of `step` bytes. */
static inline awi_extent awi_items_extent(uint64_t start, int64_t step, uint64_t count,
                                          uint64_t size)
{
    const uint64_t last = start + (count - 1) * (uint64_t)step;
    const uint64_t begin = awi_min(start, last), end = awi_max(start, last) + size;
    const uint64_t period = step < 0 ? -(uint64_t)step : (uint64_t)step;
    return count > 1 && period > size ? (awi_extent){begin, end, period, begin % period, size}
                                      : awi_stretch_extent(begin, end);
}

/* How far after an item of `a` the next item of `b` starts. They have the same period. */
static inline uint64_t awi_extent_lag(awi_extent a, awi_extent b)
{
    return (b.phase + a.period - a.phase) % a.period;
}

/* Only items with the same period are known to interleave without meeting. */
static inline bool awi_extents_meet(awi_extent a, awi_extent b)
{
    return a.begin < b.end && b.begin < a.end &&
           (a.period != b.period || awi_extent_lag(a, b) < a.size || awi_extent_lag(b, a) < b.size);
}

/* Whether `a` has every byte of `b` that lies between its own ends. */
static inline bool awi_extent_masks(awi_extent a, awi_extent b)
{
    return a.period == 1 || (a.period == b.period && awi_extent_lag(a, b) + b.size <= a.size);
}

#endif
