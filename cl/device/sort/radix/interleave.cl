/* Merges all the sorted runs of RADIX_RUN_ITEMS keys at once: each work-item takes one key, and
 * searches every run for the number that go before it. Neighbouring lanes have neighbouring keys,
 * so they mostly read the same words. Slots: length, and those of entry.cl.
 */
#include "entry.cl"
#include "key.cl"

/* The keys before the one at `index`, in AW_ROWS runs from `first` on. The searches go side by
 * side, so that their loads overlap. */
AW_INLINE uint interleave_search(const aw_env *env, uint first, uint length, uint index,
                                 radix_bits own, RADIX_BIT_PARAMETERS)
{
    uint ends[AW_ROWS]; /* Of the keys that are known to go before. */
    AW_EACH(run, AW_ROWS)
        ends[run] = first + run * RADIX_RUN_ITEMS;
    AW_ROLLED
    for (uint choices = RADIX_RUN_ITEMS + 1; choices > 1; choices -= choices / 2)
        AW_EACH(run, AW_ROWS) {
            const uint probe = ends[run] + choices / 2 - 1;
            const radix_bits other =
                radix_sorted_bits(keys_load(env, min(probe, length - 1)), begin_bit, end_bit);
            const bool goes_before = (other < own) | ((other == own) & (probe < index));
            ends[run] = goes_before & (probe < length) ? probe + 1 : ends[run];
        }
    uint count = 0;
    AW_EACH(run, AW_ROWS)
        count += ends[run] - (first + run * RADIX_RUN_ITEMS);
    return count;
}

AW_KERNEL void radix_interleave(AW_BINDINGS, RADIX_BIT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint length = length_load(env, 0), index = get_global_id(0);
    if (index >= length)
        return;
    const radix_entry entry = radix_entry_at(env, index);
    const radix_bits own = radix_sorted_bits(entry.key, begin_bit, end_bit);
    uint place = 0;
    for (uint first = 0; first < length; first += AW_ROWS * RADIX_RUN_ITEMS)
        place += interleave_search(env, first, length, index, own, begin_bit, end_bit);
    radix_store(env, place, entry);
}
