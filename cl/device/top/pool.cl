/* The block top-k collective, on TOP_POOL_ROWS entries a work-item. */
#pragma once

#include "entry.cl"

#define AW_NAME top
#define AW_TYPE top_entry
#define AW_ITEMS TOP_POOL_ROWS
#define AW_CONTEXT top_row
#define AW_BEFORE(a, b) top_precedes(context, a, b)
#define AW_IS_TOTAL_ORDER (!TOP_DOUBTS_ORDER)
#include <anywarp/block.cl>

#define TOP_POOL_ITEMS (AW_GROUP_SIZE * TOP_POOL_ROWS)
