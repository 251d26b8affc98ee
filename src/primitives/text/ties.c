#include "primitives/text/ties.h"

#include "primitives/engine/accumulator.h"
#include "primitives/engine/each.h"
#include "primitives/scan.h"
#include "primitives/sort/radix.h"
#include "primitives/text/bytes.h"
#include "support/numbers.h"

awi_ties awi_open_ties(awi_call *call, awi_each each, const awi_range *order,
                       const awi_range *ranks)
{
    const uint32_t count = (uint32_t)order->capacity;
    awi_ties ties = {.group_count = 1, .order = order, .ranks = ranks, .each = each};
    ties.keys = awi_scratch(call, AW_U64, count);
    ties.sorted_keys = awi_scratch(call, AW_U64, count);
    ties.items = awi_scratch(call, AW_U32, count);
    ties.sorted_items = awi_scratch(call, AW_U32, count);
    ties.places = awi_scratch(call, AW_U32, count);
    ties.next_places = awi_scratch(call, AW_U32, count);
    ties.groups = awi_scratch(call, AW_U32, count);
    ties.first_places = awi_scratch(call, AW_U32, count / 2);
    AWI_LAUNCH_EACH(ties.each, "ties_init", count, awi_arg_u32(count), awi_arg_scratch(ties.items),
                    awi_arg_scratch(ties.places), awi_arg_scratch(ties.groups));
    ties.count = awi_ok(call) ? count : 0;
    return ties;
}

uint32_t awi_group_bits(const awi_ties *ties)
{
    return awi_bit_width(ties->group_count - 1);
}

/* `counts` has what tie_status_of() reads. */
static void plan_next_list(awi_call *call, awi_ties *ties, const awi_range *counts)
{
    const awi_argument count = awi_arg_u32(ties->count), statuses = awi_arg_scratch(counts),
                       items = awi_arg_scratch(ties->sorted_items),
                       places = awi_arg_scratch(ties->places),
                       first_places = awi_arg_scratch(ties->first_places);
    AWI_LAUNCH_EACH(ties->each, "ties_compact", ties->count, count, statuses, items, places,
                    awi_arg_scratch(ties->order), awi_arg_scratch(ties->items),
                    awi_arg_scratch(ties->next_places), awi_arg_scratch(ties->groups),
                    first_places);
    if (ties->ranks)
        AWI_LAUNCH_EACH(ties->each, "ties_rank", ties->count, count, statuses, items, places,
                        first_places, awi_arg_scratch(ties->ranks));
    const awi_range *const spent_places = ties->places;
    ties->places = ties->next_places;
    ties->next_places = spent_places;

    /* Guessing that half the items are left, in pairs, leads to every later program. */
    uint64_t total = awi_divide_up(ties->count, 4) << 32 | ties->count / 2;
    if (!awi_learn(call, awi_slice(call, counts, ties->count - 1, 1), &total))
        total = 0;
    ties->count = (uint32_t)total;
    ties->group_count = (uint32_t)(total >> 32);
}

void awi_break_ties(awi_call *call, awi_ties *ties, uint32_t begin_bit, uint32_t end_bit)
{
    const uint64_t mark = awi_scratch_mark(call);
    const uint32_t count = ties->count;
    /* With the same capacity in every round, the sort has the same programs. */
    const awi_range *const keys = awi_take(call, ties->keys, awi_number(call, count));
    awi_plan_radix_sort(call, (awi_radix_sort){.in = awi_pair_up(call, keys, ties->items),
                                               .out = {ties->sorted_keys, ties->sorted_items},
                                               .begin_bit = begin_bit,
                                               .end_bit = end_bit});
    /* The unsorted keys are of no more use. */
    const awi_range *const counts = awi_slice(call, ties->keys, 0, count);
    AWI_LAUNCH_EACH(ties->each, "ties_mark", count, awi_arg_u32(count),
                    awi_arg_scratch(ties->sorted_keys), awi_arg_scratch(counts));
    awi_plan_scan(call, (awi_scan){.in = counts, .out = counts});
    plan_next_list(call, ties, counts);
    awi_scratch_release(call, mark);
}
