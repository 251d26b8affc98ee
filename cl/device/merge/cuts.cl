/* Each work-item finds where one tile of `tile_items` starts. Slots: those of sides.cl. */
#include "sides.cl"

AW_KERNEL void merge_find_cuts(AW_BINDINGS, uint tile_items)
{
    AW_OPEN_ENVIRONMENT(env);
    const ulong tile = get_global_id(0) + 1;
    if (tile * tile_items < merge_length(env)) {
        const merge_cut cut = merge_cut_window(env, merge_whole_sides(env), tile * tile_items);
        cuts_store(env, tile, (cuts_t)(cut.a, cut.b));
    }
}
