/* A scan among the work-items of a work-group that form *bands*: each is `across` consecutive
 * work-items, and each of those continues the one `across` before it. The including file has
 * included engine/carry.cl. */
#pragma once

#include <anywarp/device/engine/write.cl>

AW_STAGED_TYPE(bands_sum, carry_t);

typedef struct bands_storage {
    bands_sum sums[AW_GROUP_SIZE];
} bands_storage;

/* Each work-item that `holds` a `sum` is in a `band` below `bands`. Leaves in its place in the
 * storage the sum of its own and the `band` that it continues. */
AW_INLINE void bands_scan(const aw_env *env, local bands_storage *storage, uint across, uint bands,
                          bool holds, uint band, carry_t sum)
{
    enum { REACH = sizeof sum <= 16 ? 4 : 2 }; /* The sums that a step joins. */
    AW_ROLLED
    for (uint distance = 1;; distance *= REACH) {
        aw_group_sync(); /* The reads of the step or scan before come before these writes. */
        if (holds)
            storage->sums[aw_local_id()] = sum;
        aw_group_sync(); /* Every band's sum is there. */
        if (distance >= bands)
            break;
        AW_EACH(k, REACH - 1) {
            const uint back = holds && band >= (k + 1) * distance ? (k + 1) * distance : 0;
            /* Loaded outside the test, so that the loads overlap. */
            const carry_t earlier = storage->sums[aw_local_id() - back * across];
            if (back)
                sum = carry_op(env, earlier, sum);
        }
    }
}
