#include "primitives/hash/table.h"

#include "expr/operand.h"
#include "primitives/engine/each.h"

#include <string.h>

static const awi_range *take_missing(awi_call *call, const aw_view *view,
                                     const awi_hash_table *table)
{
    const awi_range *const given = awi_optional_item(call, "missing", view, table->value_type);
    if (given)
        return given;
    unsigned char bytes[AW_MAX_ITEM_SIZE];
    memset(bytes, table->kind == AW_HASH_MULTI_VALUE ? 0 : UINT8_MAX, sizeof bytes);
    return awi_value(call, table->value_type, bytes);
}

aw_status aw_hash_find(aw_context *context, aw_hash_table table, aw_view keys, aw_view out,
                       const aw_hash_find_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_hash_find_options own;
    awi_options(&call, &own, sizeof own, options);
    const awi_hash_table searched = awi_take_hash_table(&call, &table, false);
    const awi_range *sought = awi_input(&call, "keys", &keys);
    const awi_range *values = awi_output(&call, "out", &out);
    const awi_range *const missing = take_missing(&call, &own.missing, &searched);
    const awi_range *found = awi_optional_output(&call, "found", &own.found);
    awi_allow_in_place(&call, sought, values);
    if (!found || !found->dynamic)
        awi_fills(&call, values, sought);
    if (!values->dynamic)
        awi_fills(&call, found, sought);
    if (!found)
        found = awi_discard(&call, AW_BOOL, sought->capacity);
    sought = awi_fit(&call, awi_fit(&call, sought, values), found);
    sought = awi_as_table_items(&call, sought, searched.key_type);
    values = awi_as_table_items(&call, values, searched.value_type);
    found = awi_convert(&call, found, AW_BOOL);
    if (awi_accept(&call)) {
        const awi_each each = awi_each_program(&call, "device/hash/find.cl");
        awi_define_hash_table(each.program, &searched);
        awi_range_slot(each.program, "keys", sought);
        awi_range_slot(each.program, "out", values);
        awi_range_slot(each.program, "found", found);
        awi_range_slot(each.program, "missing", missing);
        AWI_LAUNCH_EACH(each, "hash_find", sought->capacity, AWI_HASH_ARGUMENTS(&searched));
    }
    return awi_finish(&call);
}
