/* Sums of the slot `in` by the slot `op`, as what work-groups pass to each other. */
#pragma once

typedef in_t carry_t;
#define carry_op op_apply

#include <anywarp/device/engine/carry.cl>
