/* A radix sort on the single-pass path: it counts the digits, and then makes a pass for each one on
 * which the keys do not all agree. Slots: length, those of onesweep.cl, and if
 * RADIX_MAY_STOP_EARLY, needed_digits.
 *
 * If RADIX_HAS_PHASES all of that is one launch, which fits its work to the length that it finds:
 * up to RADIX_RUN_ROWS rows, one work-group sorts the keys by itself. Otherwise each phase is a
 * launch, and the host zeroes the state. */
#include "digit_histogram.cl"
#include "onesweep.cl"
#include "schedule.cl"

/* `keeps_parity` says that the input overlaps a stop which the first pass would write, if an odd
 * number of passes were left out. */
#define SORT_PARAMETERS \
    RADIX_BIT_PARAMETERS, uint keeps_parity, global onesweep_state *state, global radix_count *posts

typedef struct sort_job {
    ulong length;
    uint tile_items, tiles;
    uint begin_bit, end_bit, keeps_parity;
    global onesweep_state *state;
    global radix_count *posts;
} sort_job;

/* The length is not 0. */
AW_INLINE sort_job sort_job_of(ulong length, SORT_PARAMETERS)
{
    const uint items = onesweep_fitted_items(length);
    return (sort_job){length, items, AW_DIVIDE_UP(length, items), begin_bit, end_bit, keeps_parity,
                      state,  posts};
}

AW_INLINE void sort_count_share(const aw_env *env, local digit_storage *storage, sort_job job,
                                uint share, uint shares)
{
    for (uint tile = share; tile < job.tiles; tile += shares)
        AW_EACH_OWN_DIGIT(radix, k, digit)
            job.posts[(size_t)tile * RADIX_DIGITS + digit] = 0;
    digit_count_share(env, storage, share, shares, job.length, job.begin_bit, job.end_bit);
}

AW_INLINE uint sort_digits(const aw_env *env, sort_job job)
{
    uint digits = job.state->varying_digits;
#if RADIX_MAY_STOP_EARLY
    digits &= (1 << needed_digits_load(env, 0)) - 1;
#endif
    return radix_digits_to_sort(digits, 1, job.keeps_parity, job.begin_bit, job.end_bit);
}

AW_INLINE radix_stop sort_stop_before(uint passes_left)
{
    return passes_left == 0 ? RADIX_END : passes_left % 2 ? RADIX_SPARE : RADIX_REST;
}

/* Returns how many tiles this work-group moved. */
AW_INLINE uint sort_pass(const aw_env *env, local onesweep_storage *storage, sort_job job,
                         uint digits, uint pass)
{
    const uint digit = radix_digit_of_pass(digits, pass), left = popcount(digits) - pass;
    const onesweep s = {storage,
                        job.state,
                        job.posts,
                        pass,
                        job.state->histograms[digit],
                        radix_field_of(digit, job.begin_bit, job.end_bit),
                        pass ? sort_stop_before(left) : RADIX_END,
                        sort_stop_before(left - 1),
                        AW_TILE_ITEMS - job.tile_items};
    return onesweep_run(env, &s, job.length);
}

#if RADIX_HAS_PHASES
#include <anywarp/device/engine/phases.cl>
#if RADIX_RUN_ROWS
#include "run_sort.cl"
#endif

typedef union sort_storage {
#if RADIX_RUN_ROWS
    run_storage run;
#endif
    digit_storage count;
    onesweep_storage pass;
} sort_storage;

/* Finishes `tasks` that the work-group did not take from the phases' own tickets. */
AW_INLINE void sort_finish(global phase_state *phases, uint tasks)
{
    aw_group_sync_device(); /* The tasks' accesses come before the release. */
    if (aw_local_id() == 0 && tasks > 0) {
        if (tasks > 1)
            atom_add(&phases->finished, tasks - 1);
        aw_release_increment64(&phases->finished);
    }
}

/* The first share also zeroes the state, which the others need only once they have counted. Returns
 * how many tasks that makes. */
AW_INLINE uint sort_count_digits(const aw_env *env, local digit_storage *storage, sort_job job,
                                 global phase_state *phases, local uint *ticket)
{
    const uint shares = min(job.tiles, (uint)get_num_groups(0));
    for (uint share = phase_first_task(phases, ticket); share < shares;
         share = phase_next_task(phases, ticket)) {
        if (share == 0) {
            for (uint i = aw_local_id(); i < sizeof *job.state / sizeof(uint); i += AW_GROUP_SIZE)
                ((global uint *)job.state)[i] = 0;
            sort_finish(phases, 1);
        }
        sort_count_share(env, storage, job, share, shares);
        phase_await(phases, 1);
        digit_add_counts(env, storage, job.state, job.begin_bit, job.end_bit);
    }
    return 1 + shares;
}

AW_KERNEL void radix_sort_in_phases(AW_BINDINGS, SORT_PARAMETERS, global phase_state *phases)
{
    AW_OPEN_ENVIRONMENT(env);
    local sort_storage storage;
    local uint ticket;
    const ulong length = length_load(env, 0);
    if (length <= RADIX_RUN_ROWS * AW_GROUP_SIZE) {
#if RADIX_RUN_ROWS
        if (length > 0 && get_group_id(0) == 0)
            radix_sort_run(env, &storage.run, 0, length, begin_bit, end_bit);
#endif
        return;
    }
    const sort_job job = sort_job_of(length, begin_bit, end_bit, keeps_parity, state, posts);
    if (get_group_id(0) < job.tiles) {
        const uint counting_tasks = sort_count_digits(env, &storage.count, job, phases, &ticket);
        phase_await(phases, counting_tasks);
        const uint digits = sort_digits(env, job);
        for (uint pass = 0;; pass++) {
            const uint moved = sort_pass(env, &storage.pass, job, digits, pass);
            if (pass + 1 == popcount(digits))
                break;
            sort_finish(phases, moved);
            phase_await(phases, counting_tasks + (pass + 1) * job.tiles);
        }
    }
    phase_leave(phases);
}
#else
AW_KERNEL void radix_count_digits(AW_BINDINGS, SORT_PARAMETERS)
{
    AW_OPEN_ENVIRONMENT(env);
    local digit_storage storage;
    const ulong length = length_load(env, 0);
    if (length == 0)
        return;
    const sort_job job = sort_job_of(length, begin_bit, end_bit, keeps_parity, state, posts);
    sort_count_share(env, &storage, job, get_group_id(0), get_num_groups(0));
    digit_add_counts(env, &storage, state, begin_bit, end_bit);
}

AW_KERNEL void radix_onesweep(AW_BINDINGS, SORT_PARAMETERS, uint pass)
{
    AW_OPEN_ENVIRONMENT(env);
    local onesweep_storage storage;
    const ulong length = length_load(env, 0);
    if (length == 0)
        return;
    const sort_job job = sort_job_of(length, begin_bit, end_bit, keeps_parity, state, posts);
    const uint digits = sort_digits(env, job);
    if (pass < popcount(digits))
        sort_pass(env, &storage, job, digits, pass);
}
#endif
