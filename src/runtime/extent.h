/* Sets of bytes within one buffer, or within host memory: evenly spaced items. */
#ifndef AWI_RUNTIME_EXTENT_H
#define AWI_RUNTIME_EXTENT_H

#include "support/numbers.h"

/* The bytes from `begin` to `end` that lie in items of `size` bytes, `period` apart, of which one
 * starts at byte `phase`. A single item has a period of 0. */
typedef struct awi_extent {
    uint64_t begin, end;
    uint64_t period, phase, size;
} awi_extent;

/* Every byte from `begin` to `end`. */
static inline awi_extent awi_stretch_extent(uint64_t begin, uint64_t end)
{
    return (awi_extent){begin, end, .period = 1, .size = 1};
}

/* `count` items, at least one, of `size` bytes: from byte `start`, in steps of `step` bytes. */
static inline awi_extent awi_items_extent(uint64_t start, int64_t step, uint64_t count,
                                          uint64_t size)
{
    const uint64_t last = start + (count - 1) * (uint64_t)step;
    const uint64_t period = step < 0 ? -(uint64_t)step : (uint64_t)step;
    return (awi_extent){awi_min(start, last), awi_max(start, last) + size, count > 1 ? period : 0,
                        start, size};
}

/* How far after an item of `a` one of `b` starts, modulo `period`. */
static inline uint64_t awi_extent_lag(awi_extent a, awi_extent b, uint64_t period)
{
    return (b.phase % period + period - a.phase % period) % period;
}

/* Whether they may share a byte. Interleaved fields and strides do not. */
static inline bool awi_extents_meet(awi_extent a, awi_extent b)
{
    if (a.begin >= b.end || b.begin >= a.end)
        return false;
    /* Modulo a common divisor of the periods, each has all its items in one place. */
    const uint64_t period = awi_greatest_common_divisor(a.period, b.period);
    return !period || awi_extent_lag(a, b, period) < a.size ||
           awi_extent_lag(b, a, period) < b.size;
}

/* Whether `a` is sure to have every byte of `b` that lies between its own ends. */
static inline bool awi_extent_masks(awi_extent a, awi_extent b)
{
    return a.period <= a.size ||
           (a.period == b.period && awi_extent_lag(a, b, a.period) + b.size <= a.size);
}

#endif
