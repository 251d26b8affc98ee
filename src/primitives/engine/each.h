/* The host's side of cl/device/engine/each.cl. */
#ifndef AWI_ENGINE_EACH_H
#define AWI_ENGINE_EACH_H

#include "primitives/engine/tile.h"

typedef struct awi_each {
    awi_program *program;
    awi_tile tile;
} awi_each;

awi_each awi_each_program(awi_call *call, const char *file);

/* Plans `kernel` for AW_EACH_OWN() over up to `count` indices. */
#define AWI_LAUNCH_EACH(each, kernel, count, ...) \
    AWI_LAUNCH((each).program, kernel, awi_chunk_count((each).tile, count), __VA_ARGS__)

#endif
