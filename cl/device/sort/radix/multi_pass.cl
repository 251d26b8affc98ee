/* One pass of a radix sort on the multi-pass and serial paths. Slots: length, varying (a set of
 * digits that has all on which the keys differ), and those of chunk.cl.
 *
 * The host queues a launch for each digit. The first reads the input and the last writes the
 * output, so both always run. Those between alternate between two buffers, and drop out in pairs.
 */
#include "chunk.cl"
#include "schedule.cl"

#define PASS_PARAMETERS RADIX_BIT_PARAMETERS, uint launch, global radix_count *table

typedef struct pass_job {
    ulong length, chunks;
    radix_field field;
} pass_job;

AW_INLINE pass_job pass_job_of(const aw_env *env, RADIX_BIT_PARAMETERS, uint launch)
{
    const uint digits = radix_digits_to_sort(varying_load(env, 0), 2, true, begin_bit, end_bit);
    const uint last = popcount(digits) - 1;
    const bool is_idle = launch >= last && launch + 1 < radix_pass_count(begin_bit, end_bit);
    const ulong length = length_load(env, 0);
    return (pass_job){
        length,
        is_idle              ? 0
        : AW_GROUP_SIZE == 1 ? get_num_groups(0)
                             : AW_DIVIDE_UP(length, AW_TILE_ITEMS),
        radix_field_of(radix_digit_of_pass(digits, min(launch, last)), begin_bit, end_bit)};
}

/* On a GPU a chunk is one tile, so that runs which are neighbours in the output are written at
 * about the same time. */
AW_INLINE radix_chunk pass_chunk(pass_job job)
{
    const ulong number = get_group_id(0);
    return AW_GROUP_SIZE == 1
               ? radix_own_chunk(job.length)
               : (radix_chunk){0, job.length, {number, number + 1}, number, job.chunks};
}

AW_KERNEL void radix_upsweep(AW_BINDINGS, PASS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_counter counts[radix_digits];
    const pass_job job = pass_job_of(env, begin_bit, end_bit, launch);
    if (get_group_id(0) < job.chunks)
        radix_upsweep_chunk(env, counts, pass_chunk(job), job.field, table);
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, PASS_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_downsweep_storage storage;
    const pass_job job = pass_job_of(env, begin_bit, end_bit, launch);
    if (get_group_id(0) < job.chunks)
        radix_downsweep_chunk(env, &storage, pass_chunk(job), job.field, table, 0);
}
