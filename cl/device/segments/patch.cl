/* A *patch* is a rectangle of a matrix, held in local memory to be scanned. Slots: in and out, of
 * one type. If PATCH_WIDENS that is a short float, and the slots widen and narrow convert it.
 *
 * A patch is some *runs* of consecutive items: a piece of each of its rows or, if PATCH_IS_ONE_RUN,
 * all of them. An item has the same place within a packet there as in the matrix. So whatever the
 * rows' length, a run moves in aligned packets, but for a few items at its *edges*.
 */
#pragma once

#include <anywarp/device/engine/write.cl>
#include <anywarp/port/copies.cl>

#if !PATCH_WIDENS
#define widen_apply(env, item) (item)
#define narrow_apply(env, sum) (sum)
#endif

enum {
    PATCH_LINE = 8 * AW_PACKET, /* The items in a cache line. */
    PATCH_CELLS = AW_TILE_ITEMS + PATCH_LINE,
    /* What lies between a run's edges starts at a multiple of this. */
    PATCH_GRAIN = PATCH_IS_ONE_RUN ? PATCH_LINE : AW_PACKET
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
    union {
        patch_packet packets[PATCH_CELLS / AW_PACKET];
        in_t cells[PATCH_CELLS];
    } __attribute__((aligned(AW_BULK_ALIGNMENT)));
    ulong arrival;
} patch_storage;

typedef struct patch {
    local patch_storage *storage;
    patch_layout layout;
    ulong from, to; /* The first item's index in `in` and in `out`, */
    uint origin;    /* and its cell. */
    uint runs, length;
} patch;

/* `height` rows of `width` items, from the item at `row` and `column`. */
AW_INLINE patch patch_at(local patch_storage *storage, patch_layout layout, ulong row, ulong column,
                         uint height, uint width)
{
    const ulong to = row * layout.out_leading + column;
    return (patch){storage,
                   layout,
                   row * layout.in_leading + column,
                   to,
                   (uint)(to - layout.head) % PATCH_LINE,
                   PATCH_IS_ONE_RUN ? 1 : height,
                   PATCH_IS_ONE_RUN ? height * width : width};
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

/* The cells between the run's edges. */
AW_INLINE patch_run patch_inner(patch_run run)
{
    const uint begin = min(AW_DIVIDE_UP(run.begin, PATCH_GRAIN) * PATCH_GRAIN, run.end);
    return (patch_run){begin, max(run.end - run.end % AW_PACKET, begin), run.index};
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
    const bool drifts = !PATCH_IS_ONE_RUN && p->layout.stride % AW_PACKET;
    const uint before = drifts ? AW_PACKET - 1 : p->origin % PATCH_GRAIN;
    return p->length ? AW_DIVIDE_UP(before + p->length, AW_PACKET) : 0;
}

/* The first cell of the packet at a walk's place. */
AW_INLINE uint patch_packet_cell(patch_walk walk)
{
    return walk.run.begin - walk.run.begin % PATCH_GRAIN + walk.place * AW_PACKET;
}

AW_INLINE bool patch_is_inner(patch_run run, uint cell)
{
    return cell - cell % PATCH_GRAIN >= run.begin && cell + AW_PACKET <= run.end;
}

/* Moves the items at the edges, into the patch or out of it. */
AW_INLINE void patch_move_edges(const aw_env *env, const patch *p, bool stores)
{
    const bool has_edges =
        PATCH_IS_ONE_RUN || (p->origin | p->layout.stride | p->length) % AW_PACKET;
    const uint breadth = has_edges ? PATCH_GRAIN + AW_PACKET : 0;
    PATCH_EACH_WALK(walk, p, breadth, stores)
    {
        const patch_run inner = patch_inner(walk.run);
        uint cell = walk.run.begin + walk.place;
        cell += cell < inner.begin ? 0 : inner.end - inner.begin;
        if (cell < walk.run.end && stores)
            out_store(env, inner.index + cell, p->storage->cells[cell]);
        else if (cell < walk.run.end)
            p->storage->cells[cell] = in_load(env, inner.index + cell);
    }
}

AW_INLINE void patch_load_packets(const aw_env *env, const patch *p)
{
    enum { MOST = 16, HELD = AW_DIVIDE_UP(144, sizeof(patch_items)) };
    enum { BATCH = AW_IS_CPU ? 1 : HELD < MOST ? HELD : MOST };
    const uint breadth = patch_breadth(p);
    PATCH_EACH_WALK(walk, p, breadth, false)
    {
        patch_items held[BATCH];
        uint cells[BATCH];
        AW_EACH(k, BATCH) {
            if (k > 0)
                walk = patch_step(walk);
            cells[k] = patch_packet_cell(walk);
            if (patch_walks_on(p, walk, breadth) && patch_is_inner(walk.run, cells[k]))
                in_load_packet(env, walk.run.index + cells[k], held[k].of);
            else
                cells[k] = PATCH_CELLS;
        }
        aw_issue_loads();
        AW_EACH(k, BATCH)
            if (cells[k] < PATCH_CELLS)
                p->storage->packets[cells[k] / AW_PACKET] = held[k];
    }
}

#if AW_HAS_ASYNC_LOADS
enum { PATCH_WORD = AW_WORD_BYTES(sizeof(patch_items)) };

/* An edge is loaded with the rest of its packet. That is an aligned word, so it lies in the edge's
 * page, and the cells that it fills beside the run are no other run's. */
AW_INLINE void patch_start_loads(const aw_env *env, const patch *p)
{
    const bool is_bulk = AW_HAS_BULK_COPIES && PATCH_IS_ONE_RUN && PATCH_WORD == sizeof(uint4);
    const uint all = patch_breadth(p);
    const uint breadth = is_bulk ? min(all, (uint)PATCH_LINE / AW_PACKET) : all;
    PATCH_EACH_WALK(walk, p, breadth, false)
    {
        const uint cell = patch_packet_cell(walk);
        if (cell + AW_PACKET > walk.run.begin && cell < walk.run.end)
            AW_EACH(w, sizeof(patch_items) / PATCH_WORD)
                aw_start_load((local char *)(p->storage->cells + cell) + w * PATCH_WORD,
                              in_bytes(env, walk.run.index + cell) + w * PATCH_WORD, PATCH_WORD);
    }
#if AW_HAS_BULK_COPIES
    if (breadth < all && aw_local_id() == AW_GROUP_SIZE - 1)
        aw_bulk_load(&p->storage->arrival, p->storage->cells + PATCH_LINE,
                     in_bytes(env, p->from - p->origin + PATCH_LINE),
                     (all - breadth) * sizeof(patch_items));
#endif
}
#endif

/* aw_sync_after_loads() then shows the patch to the whole work-group. */
AW_INLINE void patch_load(const aw_env *env, const patch *p)
{
#if AW_HAS_ASYNC_LOADS
    const bool is_in_words = AW_PACKET == 1 ? in_word_bytes == PATCH_WORD
                                            : in_moves_packets && sizeof(patch_items) == PATCH_WORD;
    if (in_word_bytes && is_in_words && PATCH_WORD >= sizeof(uint)) {
        patch_start_loads(env, p);
        return;
    }
#endif
    patch_load_packets(env, p);
    patch_move_edges(env, p, false);
}

AW_INLINE void patch_store_packets(const aw_env *env, const patch *p)
{
#if AW_HAS_BULK_COPIES
    if (PATCH_HAS_LONG_RUNS && out_word_bytes && out_moves_packets &&
        sizeof(patch_items) % sizeof(uint4) == 0) {
        /* A warp starts its lanes' stores one by one, so the runs are dealt to warps first. */
        AW_ROLLED
        for (uint k = aw_lane() * AW_WARPS + aw_warp(); k < p->runs; k += AW_GROUP_SIZE) {
            const patch_run run = patch_inner(patch_run_of(p, k, true));
            if (run.begin < run.end)
                aw_start_bulk_store(out_bytes(env, run.index + run.begin),
                                    p->storage->cells + run.begin,
                                    (run.end - run.begin) * sizeof(in_t));
        }
        return;
    }
#endif
    const uint breadth = patch_breadth(p);
    PATCH_EACH_WALK(walk, p, breadth, true)
    {
        const uint cell = patch_packet_cell(walk);
        if (patch_is_inner(walk.run, cell)) {
            const patch_items packet = p->storage->packets[cell / AW_PACKET];
            out_store_packet(env, walk.run.index + cell, packet.of);
        }
    }
}

/* The whole work-group calls it. */
AW_INLINE void patch_store(const aw_env *env, const patch *p)
{
    aw_sync_for_bulk_stores(); /* Every cell is written before any is stored. */
    patch_store_packets(env, p);
    patch_move_edges(env, p, true);
    aw_finish_bulk_stores();
}
