#include "primitives/hash/table.h"

#include "expr/copy.h"
#include "expr/operand.h"
#include "primitives/engine/accumulator.h"
#include "primitives/engine/each.h"
#include "primitives/engine/in_place.h"
#include "primitives/engine/pairs.h"
#include "primitives/scan.h"
#include "primitives/sort/radix.h"
#include "runtime/faults.h"

#include <inttypes.h>

typedef struct build {
    awi_hash_table table;
    const awi_range *keys;
    const awi_range *values;  /* NULL for a compacting table. */
    const awi_range *grouped; /* NULL but for a multi-value table. */
    const awi_range *distinct, *count;
} build;

static awi_each build_program(awi_call *call, const build *b)
{
    const awi_each each = awi_hash_program(call, "device/hash/build.cl", &b->table);
    awi_define(each.program, "HASH_HAS_VALUES", b->values != NULL);
    awi_define(each.program, "HASH_IS_MULTI_VALUE", b->grouped != NULL);
    awi_range_slot(each.program, "keys", b->keys);
    if (b->values)
        awi_range_slot(each.program, "values", b->values);
    awi_range_slot(each.program, "distinct", b->distinct);
    awi_range_slot(each.program, "count", b->count);
    awi_truncation_slot(each.program, "truncated", b->distinct, b->keys->capacity);
    return each;
}

static void plan_running_maximum(awi_call *call, const awi_range *items)
{
    awi_plan_scan(call,
                  (awi_scan){.in = items, .out = items, .op = awi_builtin(call, AW_OPERATOR_MAX)});
}

/* Fills `codes` and `values`, in the order of the codes. */
static void plan_sorted_codes(awi_call *call, const build *b, awi_each each, const awi_range *codes,
                              const awi_range *values)
{
    AWI_LAUNCH_EACH(each, "hash_encode", codes->capacity, awi_arg_scratch(codes),
                    awi_arg_scratch(values));
    const awi_pairs pairs = {awi_as_long_as(call, codes, b->keys),
                             b->values ? awi_as_long_as(call, values, b->keys) : NULL};
    awi_plan_radix_sort(
        call, (awi_radix_sort){.in = pairs, .out = pairs, .end_bit = 8 * awi_size_of(codes->type)});
}

/* Writes the values, grouped by key. The last of `runs` counts the distinct keys. If they do not
 * fit the table, no input is overwritten, so the caller can retry. */
static void plan_grouped(awi_call *call, const build *b, const awi_range *values,
                         const awi_range *runs)
{
    values = awi_as_long_as(call, values, b->keys);
    if (awi_overwrites_input(call, b->grouped) && runs->capacity)
        values = awi_unless_above(call, values, awi_slice(call, runs, runs->capacity - 1, 1),
                                  b->table.capacity);
    awi_plan_copy(call, values, b->grouped);
}

static void plan_build(awi_call *call, const build *b)
{
    const awi_hash_table *const table = &b->table;
    const uint64_t room = b->keys->capacity, slots = (uint64_t)table->buckets * AWI_BUCKET_SLOTS;
    const awi_argument capacity = awi_arg_u32(table->capacity);
    const awi_each each = build_program(call, b);
    const awi_range *const codes = awi_scratch(call, table->code_type, room);
    const awi_range *const values = b->values ? awi_scratch(call, b->values->type, room) : codes;
    plan_sorted_codes(call, b, each, codes, values);

    const awi_range *const runs = awi_scratch(call, AW_U32, room);
    AWI_LAUNCH_EACH(each, "hash_mark_runs", room, awi_arg_scratch(codes), awi_arg_scratch(runs),
                    awi_arg_u32((uint32_t)room));
    awi_plan_scan(call, (awi_scan){.in = runs, .out = runs});
    if (b->grouped)
        plan_grouped(call, b, values, runs);

    const awi_range *const starts = awi_scratch(call, AW_U32, room + 1);
    const awi_range *const shifts = awi_scratch(call, AW_U32, room);
    const uint32_t is_full = awi_fault(call, AW_ERROR_TRUNCATED, "table",
                                       "is full: there are more distinct keys than its capacity");
    AWI_LAUNCH_EACH(each, "hash_list_entries", room, AWI_HASH_ARGUMENTS(table),
                    awi_arg_scratch(codes), awi_arg_scratch(runs), awi_arg_scratch(starts),
                    awi_arg_scratch(shifts), capacity, awi_arg_u32(is_full));
    plan_running_maximum(call, shifts);

    const awi_range *const owners = awi_scratch(call, AW_U32, slots);
    awi_plan_zero(call, owners);
    AWI_LAUNCH_EACH(each, "hash_claim_slots", room, AWI_HASH_ARGUMENTS(table),
                    awi_arg_scratch(runs), awi_arg_scratch(shifts), awi_arg_scratch(owners),
                    capacity);
    plan_running_maximum(call, owners);
    AWI_LAUNCH_EACH(each, "hash_fill", slots, AWI_HASH_ARGUMENTS(table), awi_arg_scratch(codes),
                    awi_arg_scratch(values), awi_arg_scratch(runs), awi_arg_scratch(starts),
                    awi_arg_scratch(owners), capacity);
}

static void check_kind(awi_call *call, const build *b)
{
    if (b->values && b->table.kind == AW_HASH_COMPACTING)
        awi_refuse(call, AW_ERROR_ARGUMENT, "values: a compacting table takes none");
    if (!b->grouped != (b->table.kind != AW_HASH_MULTI_VALUE))
        awi_refuse(call, AW_ERROR_ARGUMENT, "grouped: is %s for a multi-value table",
                   b->grouped ? "only" : "required");
}

/* The default values: the keys' indices, as `type`. `wanted` names their destination in errors. */
static const awi_range *indices_as_values(awi_call *call, uint64_t count, const char *wanted,
                                          aw_type type)
{
    const awi_range model = {.label = wanted, .type = type};
    if (!awi_is_integer(type))
        awi_refuse(call, AW_ERROR_ARGUMENT, "values: is required, since `%s` holds %s", wanted,
                   awi_name_of(type).chars);
    awi_require_integers(call, &model, count ? count - 1 : 0);
    return awi_counting(call, type, 0, count);
}

/* Gives the values their type, and cuts the keys to what the values and `grouped` allow. */
static void pair_values(awi_call *call, build *b)
{
    if (b->table.kind == AW_HASH_COMPACTING)
        return;
    if (b->values)
        b->keys = awi_pair_with(call, b->keys, b->values);
    else if (b->grouped)
        b->values = indices_as_values(call, b->keys->capacity, "grouped", b->grouped->type);
    else
        b->values = indices_as_values(call, b->keys->capacity, "table", b->table.value_type);
    if (b->grouped) {
        awi_fills_if_apart(call, b->grouped, b->keys);
        b->keys = awi_fit(call, b->keys, b->grouped);
        b->grouped = awi_same_items(call, b->values, b->grouped);
    } else {
        b->values = awi_as_table_items(call, b->values, b->table.value_type);
    }
}

aw_status aw_hash_build(aw_context *context, aw_view keys, aw_hash_table table,
                        const aw_hash_build_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_hash_build_options own;
    awi_options(&call, &own, sizeof own, options);
    build b = {.keys = awi_input(&call, "keys", &keys)};
    const uint64_t most = b.keys->capacity;
    if (most > AW_MAX_HASH_KEYS)
        awi_refuse(&call, AW_ERROR_LIMIT, "keys: %" PRIu64 " are over the limit of %" PRIu64, most,
                   AW_MAX_HASH_KEYS);
    b.table = awi_take_hash_table(&call, &table, true);
    b.values = awi_optional_input(&call, "values", &own.values);
    b.grouped = awi_optional_output(&call, "grouped", &own.grouped);
    b.distinct = awi_optional_output(&call, "distinct", &own.distinct);
    b.count = awi_given(&own.count.parts) ? awi_count_output(&call, "count", &own.count, most)
                                          : awi_discard(&call, AW_U64, 1);
    check_kind(&call, &b);
    /* A successful build overwrites the whole table, even one that a failed call left invalid. */
    awi_fills(&call, b.table.memory, b.table.memory);
    awi_allow_overlap(&call, b.values, b.grouped);
    awi_allow_overlap(&call, b.keys, b.distinct);
    pair_values(&call, &b);
    b.keys = awi_as_table_items(&call, b.keys, b.table.key_type);
    b.distinct = b.distinct ? awi_as_table_items(&call, b.distinct, b.table.key_type)
                            : awi_discard(&call, b.table.key_type, most);
    if (awi_accept(&call))
        plan_build(&call, &b);
    return awi_finish(&call);
}
