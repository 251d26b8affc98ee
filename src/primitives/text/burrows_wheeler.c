#include "primitives/text/stages.h"

#include "expr/copy.h"
#include "primitives/engine/in_place.h"
#include "primitives/list.h"
#include "primitives/sort/radix.h"
#include "primitives/text/bytes.h"
#include "runtime/faults.h"

uint32_t awi_plan_burrows_wheeler(awi_call *call, const awi_range *in, const awi_range *out)
{
    const uint64_t mark = awi_scratch_mark(call), length = in->capacity;
    const awi_range *const suffixes = awi_scratch(call, AW_U32, length);
    const awi_range *const ranks = awi_scratch(call, AW_U32, length);
    awi_plan_suffix_sort(call, in, suffixes, ranks);
    const awi_each each = awi_stages_program(call);
    AWI_LAUNCH_EACH(each, "bwt_gather", length, awi_arg_length(in), awi_arg_scratch(in),
                    awi_arg_scratch(suffixes), awi_arg_scratch(ranks), awi_arg_scratch(out));
    uint32_t primary = 0;
    if (length)
        awi_learn(call, awi_slice(call, ranks, 0, 1), &primary);
    awi_scratch_release(call, mark);
    return primary;
}

void awi_plan_undo_burrows_wheeler(awi_call *call, const awi_range *in, const awi_range *primary,
                                   const awi_range *out, uint32_t bad_primary, uint32_t broken)
{
    const uint64_t mark = awi_scratch_mark(call), length = in->capacity;
    const awi_range *const first_bytes = awi_scratch_like(call, in);
    const awi_range *const links = awi_scratch(call, AW_U32, length);
    awi_plan_radix_sort(call, (awi_radix_sort){.in = {in, awi_counting(call, AW_U32, 0, length)},
                                               .out = {first_bytes, links},
                                               .end_bit = 8});
    const awi_range *const head = awi_scratch(call, AW_U64, 1);
    const awi_each each = awi_stages_program(call);
    AWI_LAUNCH_EACH(each, "bwt_link", length, awi_arg_length(in), awi_arg_scratch(primary),
                    awi_arg_scratch(links), awi_arg_scratch(head), awi_arg_u32(bad_primary));
    const awi_range *const ranks = links;
    awi_plan_list_rank(call, (awi_list){links, head, ranks, bad_primary, broken, broken});
    AWI_LAUNCH_EACH(each, "bwt_scatter", length, awi_arg_length(in), awi_arg_scratch(first_bytes),
                    awi_arg_scratch(ranks), awi_arg_scratch(out));
    awi_scratch_release(call, mark);
}

static void plan_call(awi_call *call, const void *job)
{
    const awi_text_job *const views = job;
    const awi_range *const text = awi_plan_text_stash(call, views->in);
    const awi_range *const result = awi_text_scratch(call, text->capacity);
    const uint32_t primary = awi_plan_burrows_wheeler(call, text, result);
    awi_plan_copy(call, awi_number(call, primary), views->number);
    awi_plan_result(call, result, views->out);
}

aw_status aw_burrows_wheeler(aw_context *context, aw_view in, aw_view out, aw_view primary,
                             const aw_text_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    awi_text_options(&call, options);
    const awi_range *from = awi_text_input(&call, "in", &in, AW_MAX_TEXT_LENGTH);
    const awi_range *const to = awi_text_output(&call, "out", &out);
    const awi_range *const row = awi_count_output(&call, "primary", &primary, from->capacity);
    from = awi_text_fit(&call, from, to);
    if (awi_accept(&call))
        awi_plan_stages(&call, plan_call, &(awi_text_job){from, to, row});
    return awi_finish(&call);
}

aw_status aw_undo_burrows_wheeler(aw_context *context, aw_view in, aw_view primary, aw_view out,
                                  const aw_text_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    awi_text_options(&call, options);
    const awi_range *from = awi_text_input(&call, "in", &in, AW_MAX_TEXT_LENGTH);
    const awi_range *const row = awi_integer_item(&call, "primary", &primary);
    const awi_range *const to = awi_text_output(&call, "out", &out);
    from = awi_text_fit(&call, from, to);
    if (awi_accept(&call)) {
        const awi_range *const text = awi_plan_text_stash(&call, from);
        const uint32_t bad_primary =
            awi_fault(&call, AW_ERROR_DATA, "primary", "is not from 1 to the length of `in`");
        const uint32_t broken = awi_fault(&call, AW_ERROR_DATA, "in",
                                          "with this `primary`, is not the transform of any text");
        awi_plan_undo_burrows_wheeler(&call, text, awi_plan_stash(&call, row), text, bad_primary,
                                      broken);
        awi_plan_result(&call, text, to);
    }
    return awi_finish(&call);
}
