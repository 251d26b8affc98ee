/* A multisplit is a radix sort by bucket numbers that are computed on the way in, and dropped on
 * the way out. */
#include <anywarp/list.h>

#include "expr/operand.h"
#include "primitives/core.h"
#include "primitives/tables/each.h"
#include "support/numbers.h"

#include <inttypes.h>

static const awi_range *bucket_numbers(awi_call *call, const awi_range *in, uint32_t buckets,
                                       const awi_function *bucket)
{
    const aw_type type = buckets <= UINT8_MAX + 1    ? AW_U8
                         : buckets <= UINT16_MAX + 1 ? AW_U16
                                                     : AW_U32;
    /* Gathering from the legal numbers reports any other. */
    awi_range legal = *awi_counting(call, type, 0, buckets);
    legal.label = "the result of `bucket`";
    return awi_gather(call, awi_keep_range(call, legal), awi_map(call, AW_I64, bucket, &in, 1));
}

static void plan_multisplit(awi_call *call, awi_pairs in, const awi_range *out, uint32_t buckets,
                            const awi_range *offsets)
{
    const awi_range *const sorted = offsets ? awi_scratch_like(call, in.keys)
                                            : awi_discard(call, in.keys->type, in.keys->capacity);
    awi_plan_radix_sort(call, (awi_radix_sort){.in = in,
                                               .out = {sorted, out},
                                               .end_bit = awi_bit_width((buckets - 1) | 1)});
    if (!offsets)
        return;
    const uint64_t count = (uint64_t)buckets + 1;
    const awi_each each = awi_each_program(call, "device/tables/bucket_offsets.cl");
    awi_range_slot(each.program, "numbers", sorted);
    awi_range_slot(each.program, "offsets", offsets);
    AWI_LAUNCH_EACH(each, "bucket_offsets", count, awi_arg_u64(count));
}

static const awi_range *take_offsets(awi_call *call, const aw_view *view, uint32_t buckets,
                                     uint64_t items)
{
    const awi_range *const offsets = awi_optional_output(call, "offsets", view);
    if (!offsets)
        return NULL;
    const uint64_t count = (uint64_t)buckets + 1;
    if (offsets->capacity < count || offsets->dynamic)
        awi_refuse(call, AW_ERROR_SIZE,
                   "offsets: needs %" PRIu64 " items, and a length that the host knows", count);
    awi_require_integers(call, offsets, items);
    return offsets;
}

aw_status aw_multisplit(aw_context *context, aw_view in, aw_view out, uint32_t buckets,
                        aw_function bucket, const aw_multisplit_options *options)
{
    awi_call call = awi_call_open(context, __func__);
    aw_multisplit_options own;
    awi_options(&call, &own, sizeof own, options);
    const awi_range *from = awi_input(&call, "in", &in);
    const awi_range *to = awi_output(&call, "out", &out);
    if (!buckets)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "buckets: is 0");
    const awi_function *const chooser = awi_function_input(&call, "bucket", &bucket);
    const awi_range *const offsets = take_offsets(&call, &own.offsets, buckets, from->capacity);
    awi_allow_overlap(&call, from, to);
    awi_fills(&call, to, from);
    from = awi_fit(&call, from, to);
    to = awi_same_items(&call, from, to);
    if (awi_accept(&call))
        plan_multisplit(&call, (awi_pairs){bucket_numbers(&call, from, buckets, chooser), from}, to,
                        buckets, offsets);
    return awi_finish(&call);
}
