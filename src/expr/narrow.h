/* Conversions that never wrap: a number that does not fit its new type is an error. */
#ifndef AWI_EXPR_NARROW_H
#define AWI_EXPR_NARROW_H

#include "expr/range.h"

/* `range`, read as `type`. A float type takes any number but one that would round to an infinity,
 * and an integer type only the whole numbers in its range. A value on the host that does not fit is
 * refused; for anything else AW_ERROR_DATA surfaces. Both functions give NULL for NULL. */
const awi_range *awi_narrow(awi_call *call, const awi_range *range, aw_type type);

/* The same for the initial value of a sum by `op`, which is more lenient. For a minimum or maximum,
 * a number beyond the identity saturates to it. A bitwise operator takes negative masks. */
const awi_range *awi_narrow_init(awi_call *call, const awi_range *init, aw_type type,
                                 const awi_function *op);

/* Whether the host can tell that every number of `range` fits `scalar`. */
bool awi_surely_fits(const awi_range *range, aw_type scalar);

/* `range`, but where the bool of `is_sound` is false, its item is neither read nor written and
 * AW_ERROR_DATA surfaces with the string literal `cause` and the item's index. */
const awi_range *awi_checked(awi_call *call, const awi_range *range, const awi_range *is_sound,
                             const char *cause);

/* The same where the number in `offences` is not zero, and the error shows that number. */
const awi_range *awi_unless_offending(awi_call *call, const awi_range *range,
                                      const awi_range *offences, const char *cause);

#endif
