#include "primitives/text/stages.h"

#include "primitives/engine/in_place.h"
#include "primitives/text/bytes.h"
#include "primitives/text/ties.h"
#include "support/numbers.h"

enum { FIRST_KEY_BITS = 8 * AWI_SUFFIX_FIRST_BYTES + AWI_TIE_TAIL_BITS };

void awi_plan_suffix_sort(awi_call *call, const awi_range *text, const awi_range *suffixes,
                          const awi_range *ranks)
{
    const uint64_t mark = awi_scratch_mark(call);
    const awi_each each = awi_stages_program(call);
    awi_ties ties = awi_open_ties(call, each, suffixes, ranks);
    if (ties.count) {
        AWI_LAUNCH_EACH(each, "suffixes_first_keys", ties.count, awi_arg_scratch(text),
                        awi_arg_length(text), awi_arg_scratch(ties.keys));
        awi_break_ties(call, &ties, 0, FIRST_KEY_BITS);
    }
    const uint32_t rank_bits = awi_bit_width(text->capacity);
    for (uint64_t depth = AWI_SUFFIX_FIRST_BYTES; ties.count; depth *= 2) {
        AWI_LAUNCH_EACH(each, "suffixes_next_keys", ties.count, awi_arg_u32(ties.count),
                        awi_arg_scratch(ties.items), awi_arg_scratch(ties.groups),
                        awi_arg_scratch(ranks), awi_arg_length(text), awi_arg_u64(depth),
                        awi_arg_u32(rank_bits), awi_arg_scratch(ties.keys));
        /* Bit 0, TIE_HAS_MORE, is set in all these keys, so the sort skips it. */
        awi_break_ties(call, &ties, 1, 1 + rank_bits + awi_group_bits(&ties));
    }
    awi_scratch_release(call, mark);
}

static void plan_call(awi_call *call, const void *job)
{
    const awi_text_job *const views = job;
    const awi_range *const text = awi_plan_text_stash(call, views->in);
    const awi_range *const order = awi_scratch(call, AW_U32, text->capacity);
    awi_plan_suffix_sort(call, text, order, awi_scratch_like(call, order));
    awi_plan_result(call, order, views->out);
}

aw_status aw_suffix_array(aw_context *context, aw_view text, aw_view suffixes,
                          const aw_text_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    awi_text_options(&call, options);
    const awi_range *in = awi_text_input(&call, "text", &text, AW_MAX_TEXT_LENGTH);
    const awi_range *const out = awi_output(&call, "suffixes", &suffixes);
    awi_require_integers(&call, out, awi_max(in->capacity, 1) - 1);
    in = awi_text_fit(&call, in, out);
    if (awi_accept(&call))
        awi_plan_stages(&call, plan_call, &(awi_text_job){in, out});
    return awi_finish(&call);
}
