/* Stores a patch to the slot `out`, of the cells' type. If PATCH_WIDENS, the slot `narrow` converts
 * a sum to that. */
#pragma once

#include "patch.cl"

#if !PATCH_WIDENS
#define narrow_apply(env, sum) (sum)
#endif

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
    PATCH_EACH_WALK(walk, p, breadth, true) {
        const uint cell = patch_packet_cell(walk);
        if (patch_is_inner(walk.run, cell)) {
            const patch_items packet = *patch_packet_at(p, cell);
            out_store_packet(env, walk.run.index + cell, packet.of);
        }
    }
}

/* The whole work-group calls it. */
AW_INLINE void patch_store(const aw_env *env, const patch *p)
{
    aw_sync_for_bulk_stores(); /* Every cell is written before any is stored. */
    patch_store_packets(env, p);
    const uint breadth = patch_edge_breadth(p);
    PATCH_EACH_WALK(walk, p, breadth, true) {
        const uint cell = patch_edge_cell(walk);
        if (cell < walk.run.end)
            out_store(env, walk.run.index + cell, p->storage->cells[cell]);
    }
    aw_finish_bulk_stores();
}
