/* One pass of a radix sort on the multi-pass and serial paths. Slots: length, and those of
 * chunk.cl. */
#include "chunk.cl"

AW_KERNEL void radix_upsweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                             global radix_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_counter counts[radix_digits];
    radix_upsweep_chunk(env, counts, radix_own_chunk(length_load(env, 0)),
                        radix_field_of(pass, begin_bit, end_bit), table);
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, RADIX_BIT_PARAMETERS, uint pass,
                               global const radix_count *table)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_downsweep_storage storage;
    radix_downsweep_chunk(env, &storage, radix_own_chunk(length_load(env, 0)),
                          radix_field_of(pass, begin_bit, end_bit), table, 0);
}
