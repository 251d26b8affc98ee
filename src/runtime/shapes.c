#include "runtime/shapes.h"

#include "runtime/context.h"

#include <stdlib.h>
#include <string.h>

static awi_set_shape *find(const awi_shapes *shapes, const char *family, uint32_t item_bytes)
{
    for (size_t i = 0; i < shapes->count; i++)
        if (shapes->list[i].item_bytes == item_bytes && strcmp(shapes->list[i].family, family) == 0)
            return &shapes->list[i];
    return NULL;
}

aw_tile_shape awi_shape_for(const aw_context *context, const awi_family *family,
                            uint32_t item_bytes)
{
    const awi_set_shape *const set = find(&context->shapes, family->name, item_bytes);
    return set ? set->shape : awi_builtin_shape(&context->facts, family, item_bytes);
}

static aw_status set_shape(awi_shapes *shapes, const char *family, uint32_t item_bytes,
                           aw_tile_shape shape)
{
    awi_set_shape set = {.item_bytes = item_bytes, .shape = shape};
    if (!family || !awi_normalise(set.family, sizeof set.family, family))
        return awi_fail(AW_ERROR_ARGUMENT, "family: is not the name of a kernel family");
    const aw_status status = awi_blame(awi_check_shape(shape), "shape");
    if (status != AW_OK)
        return status;
    awi_set_shape *place = find(shapes, set.family, item_bytes);
    if (!place) {
        awi_set_shape *const grown = realloc(shapes->list, (shapes->count + 1) * sizeof *grown);
        if (!grown)
            return awi_out_of_memory();
        shapes->list = grown;
        place = &grown[shapes->count++];
    }
    *place = set;
    return AW_OK;
}

aw_status aw_set_tile_shape(aw_context *context, const char *family, uint32_t item_bytes,
                            aw_tile_shape shape)
{
    awi_call call = awi_call_open(context, __func__);
    if (awi_ok(&call))
        awi_check(&call, set_shape(&context->shapes, family, item_bytes, shape));
    return awi_call_close(&call);
}
