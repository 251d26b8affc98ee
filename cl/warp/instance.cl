/* What every collective's template needs. An instance is described by these macros, which
 * warp.cl and block.cl undefine again:
 *
 *   AW_NAME        the prefix of its functions and types
 *   AW_TYPE        the item type
 *   AW_OP(a, b)    optional: an associative operator, for reductions and scans
 *   AW_CONTEXT     optional: the type of a first parameter `context`, which AW_OP may use
 */
#pragma once

#include <anywarp/port/port.cl>

#define AW_NAMED(suffix) AW_PASTE(AW_NAME, _##suffix)
