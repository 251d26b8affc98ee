/* Merges all the sorted runs of `run_items` keys at once: each work-item takes one key, and
 * searches every other run for the number that go before it. Neighbouring lanes have neighbouring
 * keys, so they mostly read the same words. Slots: length, and those of entry.cl.
 */
#include "entry.cl"
#include "key.cl"

typedef struct interleave_key {
    radix_bits bits, mask; /* Those that are sorted by. */
    uint run;
} interleave_key;

/* The keys before `own` in AW_ROWS of the other runs, after `skipped` of them. The searches go side
 * by side, so that their loads overlap. Past the end, they see the last key repeated. */
AW_INLINE uint interleave_search(const aw_env *env, uint length, uint run_items, uint skipped,
                                 interleave_key own)
{
    uint ends[AW_ROWS], count = 0; /* Of the keys that are known to go before. */
    AW_EACH(row, AW_ROWS) {
        ends[row] = (skipped + row + (skipped + row >= own.run)) * run_items;
        count -= min(ends[row], length);
    }
    AW_ROLLED
    for (uint choices = run_items + 1; choices > 1; choices -= choices / 2)
        AW_EACH(row, AW_ROWS) {
            const uint end = ends[row] + choices / 2;
            const radix_bits other = radix_bits_of(keys_load(env, min(end, length) - 1)) & own.mask;
            if ((other < own.bits) | ((other == own.bits) & (skipped + row < own.run)))
                ends[row] = end;
        }
    AW_EACH(row, AW_ROWS)
        count += min(ends[row], length);
    return count;
}

AW_KERNEL void radix_interleave(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint run_items)
{
    AW_OPEN_ENVIRONMENT(env);
    const uint length = length_load(env, 0), index = get_global_id(0);
    if (index >= length)
        return;
    const radix_entry entry = radix_entry_at(env, index);
    const radix_bits mask = radix_sorted_mask(begin_bit, end_bit);
    const interleave_key own = {radix_bits_of(entry.key) & mask, mask, index / run_items};
    uint place = index % run_items;
    for (uint skipped = 0; (skipped + 1) * run_items < length; skipped += AW_ROWS)
        place += interleave_search(env, length, run_items, skipped, own);
    radix_store(env, place, entry);
}
