#include "primitives/hash/table.h"

#include "expr/operand.h"
#include "primitives/engine/each.h"

aw_status aw_hash_find(aw_context *context, aw_hash_table table, aw_view keys, aw_view out,
                       const aw_hash_find_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    const aw_hash_find_options *const own = AWI_OPTIONS(&call, options);
    const awi_hash_table searched = awi_take_hash_table(&call, &table, false);
    const awi_range *sought = awi_input(&call, "keys", &keys);
    const awi_range *values = awi_output(&call, "out", &out);
    const awi_range *const missing = awi_hash_missing(
        &call, &searched, awi_optional_item(&call, "missing", &own->missing, searched.value_type));
    const awi_range *found = awi_optional_output(&call, "found", &own->found);
    awi_allow_in_place(&call, sought, values);
    if (!found || !found->dynamic)
        awi_fills(&call, values, sought);
    if (!values->dynamic)
        awi_fills(&call, found, sought);
    if (!found)
        found = awi_discard(&call, AW_BOOL, sought->capacity);
    sought = awi_fit(&call, awi_fit(&call, sought, values), found);
    sought = awi_hash_words(&call, &searched, sought);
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
