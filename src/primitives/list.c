#include "primitives/list.h"

#include "expr/operand.h"
#include "primitives/engine/each.h"
#include "primitives/engine/in_place.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <anywarp/list.h>

#include <inttypes.h>

enum { SPACING = 32, HOPS = 4 };

_Static_assert(AW_MAX_LIST_NODES + AW_MAX_LIST_NODES / SPACING + SPACING < UINT32_MAX,
               "a cell's link has room for the marks");

void awi_plan_list_rank(awi_call *call, awi_list list)
{
    const uint64_t mark = awi_scratch_mark(call);
    const uint64_t nodes = list.next->capacity, sublists = awi_divide_up(nodes, SPACING);
    const awi_argument cells = awi_arg_scratch(awi_scratch(call, AW_U64, nodes));
    const awi_argument jumps[] = {awi_arg_scratch(awi_scratch(call, AW_U64, sublists)),
                                  awi_arg_scratch(awi_scratch(call, AW_U64, sublists))};

    const awi_each each = awi_each_program(call, "device/list.cl");
    awi_define(each.program, "LIST_SPACING", SPACING);
    awi_define(each.program, "LIST_HOPS", HOPS);
    awi_range_slot(each.program, "next", list.next);
    awi_range_slot(each.program, "head", list.head);
    awi_range_slot(each.program, "ranks", list.ranks);

    AWI_LAUNCH_EACH(each, "list_init", nodes, cells, awi_arg_u32(list.bad_head),
                    awi_arg_u32(list.bad_link));
    size_t latest = 0;
    AWI_LAUNCH_EACH(each, "list_traverse", sublists, cells, jumps[latest]);
    for (uint64_t reach = 1; reach < sublists; reach *= HOPS, latest ^= 1)
        AWI_LAUNCH_EACH(each, "list_extend_jumps", sublists, jumps[latest], jumps[latest ^ 1]);
    AWI_LAUNCH_EACH(each, "list_write_ranks", nodes, cells, jumps[latest],
                    awi_arg_u32(list.broken));
    awi_scratch_release(call, mark);
}

static void plan_in_place(awi_call *call, awi_list list)
{
    const awi_range *const out = list.ranks;
    list.ranks = awi_scratch(call, AW_U32, list.next->capacity);
    awi_plan_list_rank(call, list);
    awi_plan_result(call, awi_as_long_as(call, list.ranks, list.next), out);
}

aw_status aw_list_rank(aw_context *context, aw_view next, aw_view head, aw_view ranks,
                       const aw_list_rank_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    AWI_OPTIONS(&call, options); /* It has none, but checks their size. */
    awi_list list = {0};
    list.next = awi_input(&call, "next", &next);
    list.head = awi_integer_item(&call, "head", &head);
    list.ranks = awi_output(&call, "ranks", &ranks);
    const uint64_t nodes = list.next->capacity;
    if (nodes > AW_MAX_LIST_NODES)
        awi_refuse(&call, AW_ERROR_LIMIT, "next: %" PRIu64 " nodes are over the limit of %" PRIu64,
                   nodes, AW_MAX_LIST_NODES);
    /* An unsigned link with all bits set must not be a node's number too. */
    awi_require_integers(&call, list.next, nodes);
    awi_require_integers(&call, list.ranks, awi_max(nodes, 1) - 1);
    awi_allow_overlap(&call, list.next, list.ranks);
    awi_fills_if_apart(&call, list.ranks, list.next);
    list.next = awi_fit(&call, list.next, list.ranks);
    if (awi_accept(&call)) {
        list.bad_head = awi_fault(&call, AW_ERROR_DATA, "head", "is not a node of the list");
        list.bad_link = awi_fault(&call, AW_ERROR_DATA, "next", "a link is outside the list");
        list.broken = awi_fault(&call, AW_ERROR_DATA, "next",
                                "has a cycle, or a node that `head` does not lead to");
        (awi_overwrites_input(&call, list.ranks) ? plan_in_place : awi_plan_list_rank)(&call, list);
    }
    return awi_finish(&call);
}
