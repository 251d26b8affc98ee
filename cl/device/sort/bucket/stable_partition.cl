/* Moves entries to their buckets stably, by two radix passes over the buckets' numbers.
 * Slots: length, and those of radix/tile_sort.cl. */
#include "plan.cl"

#define RADIX_USERS_DIGIT

typedef struct radix_field {
    bucket_map map;
    local const bucket_cell *cells;
    uint shift, mask;
} radix_field;

AW_INLINE uint radix_digit_at(radix_field field, keys_t key, ulong index)
{
    return bucket_of(field.map, field.cells, key) >> field.shift & field.mask;
}

AW_INLINE radix_count radix_confine(radix_field field, radix_count place)
{
    return place;
}

/* The caller's next barrier makes the field ready. */
AW_INLINE radix_field stable_field_of(global const bucket_plan *plan, local bucket_cell *cells,
                                      uint pass)
{
    bucket_load_cells(plan, cells);
    return (radix_field){plan->map, cells, pass ? plan->fine_bits : 0,
                         pass ? RADIX_DIGITS - 1 : (1 << plan->fine_bits) - 1};
}

#if BUCKET_LOOKS_BACK
#include <anywarp/device/sort/radix/onesweep.cl>

AW_KERNEL void bucket_onesweep(AW_BINDINGS, global bucket_plan *plan, global radix_count *posts,
                               uint pass)
{
    AW_OPEN_ENVIRONMENT(env);
    local onesweep_storage storage;
    local bucket_cell cells[BUCKET_CELLS];
    if (plan->method != BUCKET_BY_BUCKETS)
        return;
    const uint length = length_load(env, 0);
    const onesweep s = {&storage,
                        &plan->passes,
                        posts,
                        pass,
                        plan->passes.histograms[pass],
                        stable_field_of(plan, cells, pass),
                        .spared_items = AW_TILE_ITEMS - onesweep_fitted_items(length)};
    onesweep_run(env, &s, length);
}
#else
#include <anywarp/device/sort/radix/chunk.cl>

AW_KERNEL void radix_upsweep(AW_BINDINGS, global const bucket_plan *plan, global radix_count *table,
                             uint pass)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_counter counts[radix_digits];
    local bucket_cell cells[BUCKET_CELLS];
    if (plan->method != BUCKET_BY_BUCKETS)
        return;
    radix_upsweep_chunk(env, counts, radix_own_chunk(length_load(env, 0)),
                        stable_field_of(plan, cells, pass), table);
}

AW_KERNEL void radix_downsweep(AW_BINDINGS, global const bucket_plan *plan,
                               global const radix_count *table, uint pass)
{
    AW_OPEN_ENVIRONMENT(env);
    local radix_downsweep_storage storage;
    local bucket_cell cells[BUCKET_CELLS];
    if (plan->method != BUCKET_BY_BUCKETS)
        return;
    const radix_field field = stable_field_of(plan, cells, pass);
    aw_group_sync(); /* The cells are there. */
    radix_downsweep_chunk(env, &storage, radix_own_chunk(length_load(env, 0)), field, table, 0);
}
#endif
