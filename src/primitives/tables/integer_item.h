/* Operands of one integer. */
#ifndef AWI_INTEGER_ITEM_H
#define AWI_INTEGER_ITEM_H

#include "expr/operand.h"

/* An item as the caller typed it, given the u64 that it was taken as. */
static inline const awi_range *awi_unconverted(const awi_range *item)
{
    return item->kind == AWI_CONVERT ? item->children[0] : item;
}

/* A required input of exactly one integer, as a u64. It may overlap any output. */
static inline const awi_range *awi_integer_item(awi_call *call, const char *label,
                                                const aw_view *view)
{
    const awi_range *const item = awi_optional_item_as_is(call, label, view);
    if (!item) {
        awi_refuse(call, AW_ERROR_ARGUMENT, "%s: is required", label);
        return awi_number(call, 0);
    }
    awi_require_integers(call, item, 0);
    return awi_convert(call, item, AW_U64);
}

#endif
