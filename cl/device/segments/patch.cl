/* A *patch* is a rectangle of a matrix, held in local memory. Its *cells* are items of the slot
 * `in`. If PATCH_WIDENS, the slot `widen` converts one to the type of their sums.
 *
 * A patch is some *runs* of consecutive items: a piece of each of its rows or, if PATCH_IS_ONE_RUN,
 * all of them. An item has the same place within a packet there as in the matrix. So whatever the
 * rows' length, a run moves in aligned packets, but for a few items at its *edges*. Each store to
 * part of a sector is slow, so an edge takes all that the run has of one: PATCH_SECTOR items.
 */
#pragma once

#include <anywarp/device/engine/write.cl>
#include <anywarp/port/copies.cl>

#if !PATCH_WIDENS
#define widen_apply(env, item) (item)
#endif

enum {
    PATCH_LINE = 8 * AW_PACKET, /* The items in a cache line. */
    PATCH_CELLS = AW_TILE_ITEMS + PATCH_LINE,
    /* What lies between a run's edges starts at a multiple of this. */
    PATCH_GRAIN = PATCH_IS_ONE_RUN ? PATCH_LINE : PATCH_SECTOR
};

/* The host's side of this is in patch.h. */
typedef struct patch_layout {
    ulong in_leading, out_leading;
    uint stride; /* From one row's cells to the next's. */
    uint head;   /* The output's items before its first whole line. */
    uint each;   /* The steps that a work-item takes through the cells. */
    uint ahead;  /* The items that a work-group prefetches. */
} patch_layout;

typedef struct patch_items {
    in_t of[AW_PACKET];
} patch_items;

AW_STAGED_TYPE(patch_packet, patch_items);

typedef struct patch_storage {
    in_t cells[PATCH_CELLS] __attribute__((aligned(AW_BULK_ALIGNMENT)));
    ulong arrival;
} patch_storage;

typedef struct patch {
    local patch_storage *storage;
    patch_layout layout;
    ulong from, to; /* The first item's index in `in` and in `out`, */
    uint origin;    /* and its cell. */
    uint runs, length;
} patch;

/* The cells from the first of `height` rows of `width` items to their last. */
AW_INLINE uint patch_span(patch_layout layout, uint height, uint width)
{
    return height ? (height - 1) * layout.stride + width : 0;
}

/* `height` rows of `width` items, from the item at `row` and `column`. */
AW_INLINE patch patch_at(local patch_storage *storage, patch_layout layout, ulong row, ulong column,
                         uint height, uint width)
{
    const ulong from = row * layout.in_leading + column, to = row * layout.out_leading + column;
    const uint origin = (uint)(to - layout.head) % PATCH_LINE;
    return (patch){storage,
                   layout,
                   from,
                   to,
                   origin,
                   PATCH_IS_ONE_RUN ? 1 : height,
                   PATCH_IS_ONE_RUN ? patch_span(layout, height, width) : width};
}

/* A run's cells, and the index in a slot that the storage's first cell would have in that run. */
typedef struct patch_run {
    uint begin, end;
    ulong index;
} patch_run;

AW_INLINE patch_run patch_run_of(const patch *p, uint number, bool stores)
{
    const uint begin = p->origin + number * p->layout.stride;
    const ulong first =
        stores ? p->to + number * p->layout.out_leading : p->from + number * p->layout.in_leading;
    return (patch_run){begin, begin + p->length, first - begin};
}

AW_INLINE local patch_packet *patch_packet_at(const patch *p, uint cell)
{
    return (local patch_packet *)(p->storage->cells + cell);
}

/* The cells between the run's edges. */
AW_INLINE patch_run patch_inner(patch_run run)
{
    const uint begin = min(AW_DIVIDE_UP(run.begin, PATCH_GRAIN) * PATCH_GRAIN, run.end);
    return (patch_run){begin, max(run.end - run.end % PATCH_SECTOR, begin), run.index};
}

/* A work-item's way through the patch, in which it takes the same `place` of every so many runs; or
 * every so many places of the one run. */
typedef struct patch_walk {
    patch_run run;
    uint place, cell_step;
    ulong index_step;
} patch_walk;

/* Neighbouring work-items take neighbouring places, in teams of 2^bits that are a run's `breadth`
 * wide if they can be. */
AW_INLINE uint patch_team_bits(uint breadth)
{
    return min(32 - clz(max(breadth, 1U) - 1), 31 - clz((uint)AW_GROUP_SIZE));
}

AW_INLINE patch_walk patch_walk_from(const patch *p, uint bits, uint place, bool stores)
{
    if (PATCH_IS_ONE_RUN)
        return (patch_walk){patch_run_of(p, 0, stores), aw_local_id()};
    const uint team = aw_local_id() >> bits, teams = AW_GROUP_SIZE >> bits;
    const ulong leading = stores ? p->layout.out_leading : p->layout.in_leading;
    patch_run run = patch_run_of(p, team < teams ? team : p->runs, stores);
    /* Otherwise the compiler works the index out afresh in each step. */
    run.index = aw_opaque64(run.index);
    return (patch_walk){run, place + aw_local_id() - (team << bits), teams * p->layout.stride,
                        aw_opaque64(teams * (leading - p->layout.stride))};
}

AW_INLINE bool patch_walks_on(const patch *p, patch_walk walk, uint breadth)
{
    return PATCH_IS_ONE_RUN ? walk.place < breadth
                            : walk.run.begin < p->origin + p->runs * p->layout.stride;
}

AW_INLINE patch_walk patch_step(patch_walk walk)
{
    walk.place += PATCH_IS_ONE_RUN ? AW_GROUP_SIZE : 0;
    walk.run.begin += walk.cell_step;
    walk.run.end += walk.cell_step;
    walk.run.index += walk.index_step;
    return walk;
}

/* clang-format off */

/* Starts each `walk` that the work-item must make. Some pass the last place. */
#define PATCH_EACH_WALK(walk, p, breadth, stores) \
    AW_ROLLED \
    for (uint bits = patch_team_bits(breadth), place = 0; \
         place < (PATCH_IS_ONE_RUN ? 1 : breadth); place += 1U << bits) \
        for (patch_walk walk = patch_walk_from(p, bits, place, stores); \
             patch_walks_on(p, walk, breadth); walk = patch_step(walk))

/* clang-format on */

/* The most packets that a run touches, from the start of a grain. */
AW_INLINE uint patch_breadth(const patch *p)
{
    const bool drifts = !PATCH_IS_ONE_RUN && p->layout.stride % PATCH_GRAIN;
    const uint before = drifts ? PATCH_GRAIN - 1 : p->origin % PATCH_GRAIN;
    return p->length ? AW_DIVIDE_UP(before + p->length, AW_PACKET) : 0;
}

/* The first cell of the packet at a walk's place. */
AW_INLINE uint patch_packet_cell(patch_walk walk)
{
    return walk.run.begin - walk.run.begin % PATCH_GRAIN + walk.place * AW_PACKET;
}

AW_INLINE bool patch_is_inner(patch_run run, uint cell)
{
    const patch_run inner = patch_inner(run);
    return inner.begin <= cell && cell < inner.end;
}

/* The most items that a run has at its edges. */
AW_INLINE uint patch_edge_breadth(const patch *p)
{
    if (PATCH_IS_ONE_RUN || (p->origin | p->layout.stride) % PATCH_SECTOR)
        return PATCH_GRAIN + PATCH_SECTOR;
    return p->length % PATCH_SECTOR;
}

/* The cell of the one at a walk's place; the run's end or more if there are fewer. */
AW_INLINE uint patch_edge_cell(patch_walk walk)
{
    const patch_run inner = patch_inner(walk.run);
    const uint cell = walk.run.begin + walk.place;
    return cell < inner.begin ? cell : cell + inner.end - inner.begin;
}
