#include "primitives/text/bytes.h"

#include "expr/copy.h"
#include "expr/staging.h"
#include "primitives/engine/in_place.h"
#include "runtime/context.h"
#include "runtime/steps.h"
#include "runtime/svm.h"
#include "support/numbers.h"

#include <inttypes.h>

enum { PACKET_BYTES = 16 };

static const awi_range *require_bytes(awi_call *call, const awi_range *range)
{
    if (range->type != AW_U8 && range->type != AW_I8)
        awi_refuse(call, AW_ERROR_TYPE, "%s: its items are %s, not bytes", range->label,
                   awi_name_of(range->type).chars);
    return range;
}

const awi_range *awi_text_input(awi_call *call, const char *label, const aw_view *view,
                                uint64_t limit)
{
    const awi_range *const in = require_bytes(call, awi_input(call, label, view));
    if (in->capacity > limit)
        awi_refuse(call, AW_ERROR_LIMIT, "%s: %" PRIu64 " bytes are over the limit of %" PRIu64,
                   label, in->capacity, limit);
    return in;
}

const awi_range *awi_text_output(awi_call *call, const char *label, const aw_view *view)
{
    return require_bytes(call, awi_output(call, label, view));
}

void awi_text_options(awi_call *call, const aw_text_options *options)
{
    AWI_OPTIONS(call, options); /* It has none, but checks their size. */
}

const awi_range *awi_text_fit(awi_call *call, const awi_range *in, const awi_range *out)
{
    awi_allow_overlap(call, in, out);
    awi_fills_if_apart(call, out, in);
    return awi_fit(call, in, out);
}

bool awi_learn(awi_call *call, const awi_range *scratch, void *host)
{
    if (call->mode == AWI_FOR_REAL)
        return awi_read_back(call, scratch, host);
    if (awi_ok(call))
        awi_pool_settle(&call->context->pool);
    return awi_ok(call);
}

uint64_t awi_read_length(awi_call *call, const awi_range *range)
{
    uint64_t length = range->capacity;
    if (range->dynamic && !awi_learn(call, awi_plan_stash(call, awi_length(call, range)), &length))
        return 0;
    return length;
}

const awi_range *awi_text_scratch(awi_call *call, uint64_t length)
{
    return awi_slice(call, awi_scratch(call, AW_U8, awi_round_up(length, PACKET_BYTES)), 0, length);
}

const awi_range *awi_plan_text_stash(awi_call *call, const awi_range *in)
{
    const awi_range *const stash = awi_text_scratch(call, awi_read_length(call, in));
    /* The driver's own copy spares compiling a program. */
    if (awi_ok(call) && awi_is_contiguous(in) && !awi_svm_address(call, in->memory->buffer))
        awi_plan_buffer_copy(call, in->memory->buffer, (uint64_t)in->memory->shift + in->start,
                             stash->memory->buffer, 0, stash->capacity);
    else
        awi_plan_copy(call, in, stash);
    return stash;
}

awi_argument awi_arg_length(const awi_range *scratch)
{
    return awi_arg_u32((uint32_t)scratch->capacity);
}
