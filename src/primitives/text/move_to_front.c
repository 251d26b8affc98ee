#include "primitives/text/stages.h"

#include "primitives/engine/each.h"
#include "primitives/engine/in_place.h"
#include "primitives/text/bytes.h"
#include "support/numbers.h"

enum { STRETCH_BYTES = 1024, LIST_BYTES = 256, EFFECT_BYTES = LIST_BYTES + sizeof(uint32_t) };

static void plan_joins(awi_each each, awi_argument effects, uint32_t count, uint32_t first,
                       uint32_t distance)
{
    const uint32_t joins = (uint32_t)awi_divide_up(count - first, 2 * (uint64_t)distance);
    AWI_LAUNCH_EACH(each, "mtf_join_effects", joins, awi_arg_u32(joins), awi_arg_u32(first),
                    awi_arg_u32(distance), effects);
}

/* Brent and Kung's scan: an upsweep and a downsweep, with a launch for each level. */
static void plan_effect_scan(awi_each each, awi_argument effects, uint32_t count)
{
    uint32_t distance = 1;
    for (; 2 * distance <= count; distance *= 2)
        plan_joins(each, effects, count, 2 * distance - 1, distance);
    for (; distance; distance /= 2)
        if (3 * distance <= count)
            plan_joins(each, effects, count, 3 * distance - 1, distance);
}

void awi_plan_move_to_front(awi_call *call, const awi_range *in, const awi_range *out, bool undoes)
{
    const uint64_t mark = awi_scratch_mark(call);
    const awi_tile tile = awi_choose_tile(call, AWI_FAMILY_MOVE_TO_FRONT,
                                          (awi_demand){.item_bytes = sizeof(uint32_t),
                                                       .local_per_item = LIST_BYTES,
                                                       .max_packet = 1});
    const awi_each each = {awi_program_new(call, "device/text/move_to_front.cl", tile), tile};
    awi_define(each.program, "MTF_UNDOES", undoes);
    awi_define(each.program, "MTF_STRETCH_BYTES", STRETCH_BYTES);
    awi_define(each.program, "MTF_EFFECT_BYTES", EFFECT_BYTES);

    /* No stretch needs the last one's effect. */
    const uint32_t count = (uint32_t)((awi_max(in->capacity, 1) - 1) / STRETCH_BYTES);
    const awi_argument effects =
        awi_arg_scratch(awi_scratch(call, AW_U8, (uint64_t)count * EFFECT_BYTES));
    AWI_LAUNCH_EACH(each, "mtf_find_effects", count, awi_arg_u32(count), awi_arg_scratch(in),
                    effects);
    plan_effect_scan(each, effects, count);
    AWI_LAUNCH_EACH(each, "mtf_emit", count + 1, awi_arg_length(in), awi_arg_scratch(in), effects,
                    awi_arg_scratch(out));
    awi_scratch_release(call, mark);
}

static aw_status convert(awi_call call, const aw_view *in, const aw_view *out,
                         const aw_text_options *options, bool undoes)
{
    awi_text_options(&call, options);
    const awi_range *from = awi_text_input(&call, "in", in, AW_MAX_TEXT_LENGTH);
    const awi_range *const to = awi_text_output(&call, "out", out);
    from = awi_text_fit(&call, from, to);
    if (awi_accept(&call)) {
        const awi_range *const text = awi_plan_text_stash(&call, from);
        awi_plan_move_to_front(&call, text, text, undoes);
        awi_plan_result(&call, text, to);
    }
    return awi_finish(&call);
}

aw_status aw_move_to_front(aw_context *context, aw_view in, aw_view out,
                           const aw_text_options *options)
{
    return convert(awi_call_open(context, __func__), &in, &out, options, false);
}

aw_status aw_undo_move_to_front(aw_context *context, aw_view in, aw_view out,
                                const aw_text_options *options)
{
    return convert(awi_call_open(context, __func__), &in, &out, options, true);
}
