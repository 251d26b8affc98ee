/* Where each bucket of a multisplit starts. Slots: numbers, the items' buckets in rising order, and
 * offsets. */
#include "each.cl"

AW_KERNEL void bucket_offsets(AW_BINDINGS, ulong count)
{
    AW_OPEN_ENVIRONMENT(env);
    AW_EACH_OWN(bucket, count) {
        ulong low = 0, high = numbers_length(env);
        while (low < high) {
            const ulong middle = low + (high - low) / 2;
            if (numbers_load(env, middle) < bucket)
                low = middle + 1;
            else
                high = middle;
        }
        offsets_store(env, bucket, low);
    }
}
