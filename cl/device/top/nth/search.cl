/* One work-group finds one result. Slots: those of ranks.cl. */
#pragma once

#include <anywarp/device/top/select.cl>
#include "ranks.cl"

/* Emits the source's k-th entry, counting from 1, as the result `number`. */
AW_INLINE void nth_search(local top_storage *storage, top_source source, top_index k, ulong number)
{
    const top_window last = top_search(storage, &source, k, false);
    if (aw_local_id() == 0)
        top_emit(source.row, top_results_at(source.row.env, number), 0,
                 top_block_ranked(&storage->pool, k - 1 - last.counts.before));
}
