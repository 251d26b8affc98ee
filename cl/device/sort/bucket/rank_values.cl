/* Puts the dictionary's values in order, and finds where the keys of each start. They are few, so
 * each is compared with all the others: a lane takes a value, and the warps share out the others.
 */
#pragma once

#include "dictionary.cl"

typedef struct rank_values_storage {
    radix_bits values[DICTIONARY_LIMIT];
    uint counts[DICTIONARY_LIMIT], ranks[DICTIONARY_LIMIT], starts[DICTIONARY_LIMIT];
} rank_values_storage;

/* There are as many shares as work-groups. */
AW_INLINE void rank_values(local rank_values_storage *storage, global bucket_plan *plan,
                           global uint4 *counts, global uint *starts, uint share, uint length)
{
    const dictionary table = dictionary_of(plan, counts);
    const uint first = share * AW_LANES, stride = get_num_groups(0) * AW_LANES;
    const bool has_work = plan->method == BUCKET_BY_COUNTING && first < plan->value_count;
    const uint count = has_work ? plan->value_count : 0;
#pragma unroll 4
    for (uint i = aw_local_id(); i < count; i += AW_GROUP_SIZE) {
        const uint slot = table.taken[i];
        storage->values[i] = dictionary_code(((global radix_bits *)table.words)[slot]);
        storage->counts[i] = table.counts[slot];
        storage->ranks[i] = storage->starts[i] = 0;
    }
    aw_group_sync(); /* The values are there, and the sums are zero. */
    AW_ROLLED
    for (uint own = first + aw_lane(); own < count; own += stride) {
        const radix_bits value = storage->values[own];
        uint rank = 0, start = 0;
#pragma unroll 4
        for (uint other = aw_warp(); other < count; other += AW_WARPS) {
            const uint is_less = storage->values[other] < value;
            rank += is_less;
            start += is_less * storage->counts[other];
        }
        atomic_add(&storage->ranks[own], rank);
        atomic_add(&storage->starts[own], start);
    }
    aw_group_sync(); /* The sums are final. */
    AW_ROLLED
    for (uint own = first + aw_lane(); aw_warp() == 0 && own < count; own += stride) {
        starts[storage->ranks[own]] = storage->starts[own];
        bucket_listed_values(starts, count)[storage->ranks[own]] = storage->values[own];
        if (own == 0)
            starts[count] = length;
    }
}
