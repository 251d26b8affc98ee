/* The tile shapes that a context's user has set, ahead of the built-in ones. */
#ifndef AWI_SHAPES_H
#define AWI_SHAPES_H

#include "device/tuning.h"

typedef struct awi_set_shape {
    char family[32];
    uint32_t item_bytes;
    aw_tile_shape shape;
} awi_set_shape;

typedef struct awi_shapes {
    awi_set_shape *list;
    size_t count;
} awi_shapes;

aw_tile_shape awi_shape_for(const aw_context *context, const awi_family *family,
                            uint32_t item_bytes);

#endif
