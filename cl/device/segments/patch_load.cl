/* Loads a patch from the slot `in`. */
#pragma once

#include "patch.cl"

AW_INLINE void patch_load_packets(const aw_env *env, const patch *p)
{
    /* An item takes at least a register, and a packet's address some more. */
    enum { PACKET_REGISTERS = AW_PACKET * AW_DIVIDE_UP(sizeof(in_t), sizeof(uint)) + 6 };
    enum { HELD = AW_DIVIDE_UP(AW_IS_CPU ? 1 : 64, PACKET_REGISTERS) };
    enum { BATCH = HELD < AW_ROWS ? HELD : AW_ROWS };
    const uint breadth = patch_breadth(p);
    PATCH_EACH_WALK(walk, p, breadth, false) {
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
                *patch_packet_at(p, cells[k]) = held[k];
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
    PATCH_EACH_WALK(walk, p, breadth, false) {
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
    const uint breadth = patch_edge_breadth(p);
    PATCH_EACH_WALK(walk, p, breadth, false) {
        const uint cell = patch_edge_cell(walk);
        if (cell < walk.run.end)
            p->storage->cells[cell] = in_load(env, walk.run.index + cell);
    }
}
