#include "primitives/text/bytes.h"

#include "primitives/engine/each.h"
#include "primitives/engine/in_place.h"
#include "primitives/text/ties.h"
#include "runtime/faults.h"
#include "support/numbers.h"

#include <inttypes.h>

enum { BYTES_A_WORKER = 64 };

/* While strings are few and may be long, many work-items share each comparison. */
static uint32_t team_bits(awi_tile tile, uint64_t text_length, uint32_t strings)
{
    const uint64_t workers =
        awi_min((uint64_t)tile.max_groups * tile.group_size, text_length / BYTES_A_WORKER);
    return awi_bit_width(workers / strings / 2);
}

static void plan_string_sort(awi_call *call, const awi_range *text, const awi_range *offsets,
                             const awi_range *order)
{
    const awi_argument bytes = awi_arg_scratch(text);
    const awi_argument cursors =
        awi_arg_scratch(awi_scratch(call, AW_VECTOR(AW_U32, 4), order->capacity));
    const awi_range *const skips = awi_scratch(call, AW_U32, order->capacity / 2 + 1);
    const awi_each each = awi_each_program(call, "device/text/strings.cl");
    awi_range_slot(each.program, "offsets", offsets);
    const uint32_t bad_offset =
        awi_fault(call, AW_ERROR_DATA, "offsets", "one is outside `text`, or below the one before");
    AWI_LAUNCH_EACH(each, "strings_init", order->capacity, awi_arg_length(order),
                    awi_arg_length(text), cursors, awi_arg_u32(bad_offset));

    for (awi_ties ties = awi_open_ties(call, each, order, NULL); ties.count;) {
        const awi_argument count = awi_arg_u32(ties.count), strings = awi_arg_scratch(ties.items),
                           groups = awi_arg_scratch(ties.groups);
        const uint32_t team = team_bits(each.tile, text->capacity, ties.count);
        awi_plan_zero(call, awi_slice(call, skips, 0, ties.group_count));
        AWI_LAUNCH_EACH(each, "strings_compare", (uint64_t)ties.count << team, count,
                        awi_arg_u32(team), bytes, strings, groups, cursors, awi_arg_scratch(skips));

        const uint32_t other_bits = awi_group_bits(&ties) + AWI_TIE_TAIL_BITS;
        const uint32_t window = (64 - other_bits) / 8;
        AWI_LAUNCH_EACH(each, "strings_next_keys", ties.count, count, awi_arg_u32(window), bytes,
                        strings, groups, cursors, awi_arg_scratch(skips),
                        awi_arg_scratch(ties.keys));
        awi_break_ties(call, &ties, 0, other_bits + 8 * window);
    }
}

typedef struct operands {
    const awi_range *text, *offsets, *order;
    const awi_range *strings; /* As long as the result. */
} operands;

static void plan_call(awi_call *call, const void *job)
{
    const operands *const of = job;
    const awi_range *const sorted = awi_scratch(call, AW_U32, awi_read_length(call, of->strings));
    plan_string_sort(call, awi_plan_text_stash(call, of->text), of->offsets, sorted);
    awi_plan_result(call, sorted, of->order);
}

aw_status aw_sort_strings(aw_context *context, aw_view text, aw_view offsets, aw_view order,
                          const aw_text_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    awi_text_options(&call, options);
    const awi_range *const in = awi_text_input(&call, "text", &text, AW_MAX_TEXT_LENGTH);
    const awi_range *const bounds = awi_input(&call, "offsets", &offsets);
    const awi_range *const out = awi_output(&call, "order", &order);
    const uint64_t most = awi_max(bounds->capacity, 1) - 1;
    if (most > AW_MAX_TEXT_LENGTH)
        awi_refuse(&call, AW_ERROR_LIMIT,
                   "offsets: %" PRIu64 " strings are over the limit of %" PRIu64, most,
                   AW_MAX_TEXT_LENGTH);
    if (!bounds->dynamic && out->capacity < most)
        awi_refuse(&call, AW_ERROR_SIZE,
                   "order: has %" PRIu64 " items, but there are %" PRIu64 " strings", out->capacity,
                   most);
    awi_require_integers(&call, bounds, 0);
    awi_require_integers(&call, out, awi_max(most, 1) - 1);
    awi_allow_overlap(&call, in, out);
    awi_allow_overlap(&call, bounds, out);
    const awi_range *const ends = awi_slice(&call, bounds, bounds->capacity - most, most);
    awi_fills_if_apart(&call, out, ends);
    const awi_range *const strings = awi_fit(&call, ends, out);
    if (awi_accept(&call))
        awi_plan_stages(&call, plan_call, &(operands){in, bounds, out, strings});
    return awi_finish(&call);
}
