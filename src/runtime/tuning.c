/* The public calls on a context's tile shapes. */
#include "runtime/call.h"
#include "runtime/context.h"
#include "runtime/tuning_file.h"

#include <inttypes.h>

static awi_shapes *shapes_of(awi_context *context)
{
    awi_load_tuning(&context->shapes, &context->facts.info, &context->log);
    return &context->shapes;
}

aw_status aw_set_tile_shape(aw_context *context, const char *family, uint32_t item_bytes,
                            aw_tile_shape shape)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call))
        awi_check(&call, awi_set_shape(shapes_of(call.context), family, item_bytes, shape));
    return awi_call_close(&call);
}

aw_status aw_describe_tuning(aw_context *context, aw_tuning_info *info)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call)) {
        const awi_shapes *const shapes = shapes_of(call.context);
        const aw_tuning_info own = {sizeof own, shapes->count, *shapes->path ? shapes->path : NULL,
                                    *shapes->problem ? shapes->problem : NULL};
        awi_check(&call, awi_write_result(info, &own, sizeof own));
    }
    return awi_call_close(&call);
}

aw_status aw_get_tuning_entry(aw_context *context, uint64_t index, aw_tuning_entry *entry)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call) && index >= shapes_of(call.context)->count)
        awi_refuse(&call, AW_ERROR_ARGUMENT, "index: there is no entry %" PRIu64, index);
    if (awi_ok(&call))
        awi_check(&call, awi_write_result(entry, &call.context->shapes.list[index], sizeof *entry));
    return awi_call_close(&call);
}

aw_status aw_save_tuning(aw_context *context)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call))
        awi_check(&call, awi_save_tuning(shapes_of(call.context)));
    return awi_call_close(&call);
}
