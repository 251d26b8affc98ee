#include "primitives/hash/sort.h"

#include "expr/operand.h"
#include "primitives/engine/in_place.h"
#include "primitives/engine/tile.h"
#include "runtime/faults.h"

#include <inttypes.h>

/* The sizes that a table with few entries may shrink to; see cl/device/hash/layout.cl. */
enum { TABLE_SIZES = 7 };

typedef struct build {
    awi_hash_table table;
    const awi_range *keys;
    const awi_range *values;  /* NULL for a compacting table. */
    const awi_range *grouped; /* NULL but for a multi-value table. */
    const awi_range *distinct, *count;
} build;

static awi_program *fill_program(awi_call *call, const build *b, awi_tile tile, bool sorts_keys)
{
    awi_program *const program = awi_hash_pairs_program(call, "device/hash/fill.cl", tile,
                                                        &b->table, (awi_pairs){b->keys, b->values});
    awi_define(program, "HASH_SIZES", TABLE_SIZES);
    awi_define(program, "HASH_SORTS_KEYS", sorts_keys);
    awi_define(program, "HASH_IS_MULTI_VALUE", b->grouped != NULL);
    if (b->grouped) {
        /* A table that is too small then leaves the input as it was, so the caller can retry. */
        awi_define(program, "HASH_GROUPS_IN_PLACE", awi_overwrites_input(call, b->grouped));
        awi_range_slot(program, "grouped", b->grouped);
    }
    awi_range_slot(program, "distinct", b->distinct);
    awi_range_slot(program, "count", b->count);
    awi_truncation_slot(program, "truncated", b->distinct, b->keys->capacity);
    awi_site_slot(call, program, "full",
                  b->keys->capacity > b->table.capacity
                      ? awi_fault(call, AW_ERROR_TRUNCATED, "table",
                                  "is full: there are more distinct keys than its capacity")
                      : 0);
    return program;
}

/* The longer tile, if only that holds all the keys and so saves three launches. */
static awi_tile choose_tile(awi_call *call, const awi_hash_table *table, uint64_t keys)
{
    const awi_tile tile = awi_hash_tile(call, AWI_FAMILY_HASH_BUILD, table);
    if (keys <= tile.items || !awi_sorts_in_tiles(table))
        return tile;
    const awi_tile longer = awi_hash_tile(call, AWI_FAMILY_HASH_SORT, table);
    return keys <= longer.items ? longer : tile;
}

static void plan_build(awi_call *call, const build *b)
{
    const awi_hash_table *const table = &b->table;
    const uint64_t room = b->keys->capacity;
    const awi_tile tile = choose_tile(call, table, room);
    const bool is_one_tile = room <= tile.items && awi_sorts_in_tiles(table);
    const awi_pairs sorted = {awi_scratch(call, table->code_type, room),
                              b->values ? awi_scratch(call, b->values->type, room) : NULL};
    if (!is_one_tile)
        awi_plan_sorted_codes(call, table, (awi_pairs){b->keys, b->values}, sorted);

    awi_program *const program = fill_program(call, b, tile, is_one_tile);
    if (!is_one_tile)
        awi_keep_resident(call, program, tile);
    const uint64_t chunks = awi_chunk_count(tile, room);
    const awi_argument codes = awi_arg_scratch(sorted.keys);
    const awi_argument summaries =
        awi_arg_scratch(awi_scratch(call, AW_U32, chunks * (1 + TABLE_SIZES)));
    if (!is_one_tile)
        AWI_LAUNCH(program, "hash_summarise", chunks, AWI_HASH_ARGUMENTS(table), codes, summaries);
    AWI_LAUNCH(program, "hash_fill", chunks, AWI_HASH_ARGUMENTS(table), codes,
               sorted.values ? awi_arg_scratch(sorted.values) : codes, summaries,
               awi_arg_u32(table->capacity));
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
    const aw_hash_build_options *const own = AWI_OPTIONS(&call, options);
    build b = {.keys = awi_input(&call, "keys", &keys)};
    const uint64_t most = b.keys->capacity;
    if (most > AW_MAX_HASH_KEYS)
        awi_refuse(&call, AW_ERROR_LIMIT, "keys: %" PRIu64 " are over the limit of %" PRIu64, most,
                   AW_MAX_HASH_KEYS);
    b.table = awi_take_hash_table(&call, &table, true);
    b.values = awi_optional_input(&call, "values", &own->values);
    b.grouped = awi_optional_output(&call, "grouped", &own->grouped);
    b.distinct = awi_optional_output(&call, "distinct", &own->distinct);
    b.count = awi_given(&own->count.parts) ? awi_count_output(&call, "count", &own->count, most)
                                           : awi_discard(&call, AW_U64, 1);
    check_kind(&call, &b);
    /* A successful build overwrites the whole table, even one that a failed call left invalid. */
    awi_fills(&call, b.table.memory, b.table.memory);
    awi_allow_overlap(&call, b.values, b.grouped);
    awi_allow_overlap(&call, b.keys, b.distinct);
    pair_values(&call, &b);
    b.keys = awi_hash_words(&call, &b.table, b.keys);
    b.distinct = b.distinct ? awi_hash_keys_output(&call, &b.table, b.distinct)
                            : awi_discard(&call, b.table.code_type, most);
    if (awi_accept(&call))
        plan_build(&call, &b);
    return awi_finish(&call);
}
