/* Look-ups as views. Each is one map, so that a value is loaded while its bucket is cached. */
#include "primitives/hash/table.h"

#include "expr/lower.h"
#include "expr/narrow.h"
#include "expr/operand.h"

/* A function of a key's words. `answer` is the rest of its body, which has the key's `slot`. */
static const awi_function *searching(awi_call *call, const awi_hash_table *table,
                                     const char *answer)
{
    const awi_binding bindings[] = {
        {"table", AWI_PART_BOUND_TABLE, table->memory},
        {"bucket_bytes", AWI_PART_BOUND_VALUE, awi_value(call, AW_U32, &table->bucket.bytes)}};
    awi_text text = {0};
    awi_print(&text, "const uint slot = aw_hash_search(table, buckets, bucket_bytes, a);\n%s",
              answer);
    const awi_function *const search =
        awi_keep_function(call, (awi_function){.text = awi_keep_text(call, &text),
                                               .file = "device/hash/search.cl",
                                               .is_body = true,
                                               .searches = true});
    return awi_bind_number(call, awi_bind(call, awi_bind(call, search, bindings[0]), bindings[1]),
                           "buckets", table->buckets);
}

/* `missing` is one item of any type, or NULL for the default. */
static const awi_function *value_of_key(awi_call *call, const awi_hash_table *table,
                                        const awi_range *missing)
{
    missing = awi_hash_missing(call, table,
                               missing ? awi_narrow(call, missing, table->value_type) : NULL);
    awi_text text = {0};
    awi_print(
        &text,
        "if (slot == AW_HASH_ABSENT) return missing;\n"
        "return *(global const %s *)aw_hash_value(table, bucket_bytes, %u, sizeof missing, slot);",
        awi_whole_name(table->value_type).chars, table->bucket.values_offset);
    return awi_bind(call, searching(call, table, awi_keep_text(call, &text)),
                    (awi_binding){"missing", AWI_PART_BOUND_VALUE, missing});
}

/* A view keeps the table's memory and `missing` as its function's bindings, and the rest of the
 * table's description in its own part. */
static awi_hash_table table_of_view(awi_call *call, const aw_part *part, const awi_function *bound)
{
    const aw_hash_table described = {
        .kind = (uint64_t)part->step, .key_type = part->start, .value_type = part->value};
    return awi_hash_table_in(call, &described, bound->bindings[0].range);
}

static const awi_range *make_lookup(awi_call *call, const aw_part *part, const awi_function *bound,
                                    const awi_range *keys)
{
    const awi_hash_table table = table_of_view(call, part, bound);
    const awi_range *const words = awi_hash_words(call, &table, keys);
    const awi_range *const missing = bound->binding_count > 1 ? bound->bindings[1].range : NULL;
    return awi_map(call, table.value_type, value_of_key(call, &table, missing), &words, 1);
}

static const awi_range *make_contains(awi_call *call, const aw_part *part,
                                      const awi_function *bound, const awi_range *keys)
{
    const awi_hash_table table = table_of_view(call, part, bound);
    const awi_range *const words = awi_hash_words(call, &table, keys);
    return awi_map(call, AW_BOOL, searching(call, &table, "return slot != AW_HASH_ABSENT;"), &words,
                   1);
}

static void push_binding(aw_parts *parts, const char *constructor, awi_part_kind kind,
                         const aw_view *bound)
{
    if (awi_admit(parts, constructor, &bound->parts))
        awi_push_tree(parts, constructor, awi_root(&bound->parts));
    awi_push_part(parts, constructor, (aw_part){.kind = (uint16_t)kind, .children = 1, .text = ""});
}

/* `missing` may be NULL. */
static aw_view view_of(const char *constructor, const awi_map_maker *maker, aw_type type,
                       const aw_hash_table *table, const aw_view *keys, const aw_view *missing)
{
    aw_view view = {0};
    aw_parts *const parts = &view.parts;
    push_binding(parts, constructor, AWI_PART_BOUND_TABLE, &table->memory);
    if (missing)
        push_binding(parts, constructor, AWI_PART_BOUND_VALUE, missing);
    awi_push_part(parts, constructor,
                  (aw_part){.kind = AWI_PART_BUILTIN, .children = missing ? 2 : 1});
    if (!awi_admit(parts, constructor, &keys->parts))
        return view;
    const aw_part *const sought = awi_root(&keys->parts);
    if (!awi_is_memory_part(awi_root(&table->memory.parts)) || awi_check_type(type) != AW_OK)
        awi_invalidate(parts, AW_ERROR_ARGUMENT, "%s: the table is not as aw_hash_alloc() made it",
                       constructor);
    if (!(sought->flags & AWI_READABLE))
        awi_invalidate(parts, AW_ERROR_ARGUMENT, "%s: the keys cannot be read", constructor);
    if (missing && !awi_is_one_item(awi_root(&missing->parts)))
        awi_invalidate(parts, AW_ERROR_SIZE, "%s: `missing` is not one item", constructor);
    awi_push_tree(parts, constructor, sought);
    awi_push_part(parts, constructor,
                  (aw_part){.kind = AWI_PART_MAP,
                            .children = 2,
                            .flags = AWI_READABLE | (sought->flags & AWI_DYNAMIC),
                            .type = type,
                            .capacity = sought->capacity,
                            .start = table->key_type,
                            .step = (int64_t)table->kind,
                            .value = table->value_type,
                            .address = maker});
    return view;
}

aw_view aw_hash_lookup(aw_hash_table table, aw_view keys, aw_view missing)
{
    static const awi_map_maker maker = {make_lookup};
    return view_of(__func__, &maker, table.value_type, &table, &keys,
                   awi_given(&missing.parts) ? &missing : NULL);
}

aw_view aw_hash_contains(aw_hash_table table, aw_view keys)
{
    static const awi_map_maker maker = {make_contains};
    return view_of(__func__, &maker, AW_BOOL, &table, &keys, NULL);
}
