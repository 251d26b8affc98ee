/* A context's tile shapes: those that it has used, and those set in place of the built-in ones. */
#ifndef AWI_RUNTIME_SHAPES_H
#define AWI_RUNTIME_SHAPES_H

#include "device/tuning.h"
#include "support/text.h"

enum { AWI_MAX_TUNING_ENTRIES = 4096 };

typedef struct awi_shapes {
    aw_tuning_entry *list;
    size_t count;
    size_t latest[AWI_FAMILY_COUNT]; /* Where each family's latest use is in `list`: a hint. */
    bool has_read_file, ignores_file;
    char path[4096], problem[4352]; /* The tuning file, and what is wrong with it; or empty. */
    awi_text unknown_rows;          /* Its rows of no known family, as they were written. */
    awi_text unknown_names;         /* The first few of those, for a message. */
} awi_shapes;

/* The shape that was set, or else the built-in one. It is listed, and its use counted. */
aw_tile_shape awi_shape_for(awi_shapes *shapes, const awi_facts *facts, awi_family family,
                            uint32_t item_bytes);

bool awi_is_family(const char *name);

aw_status awi_set_shape(awi_shapes *shapes, const char *family, uint32_t item_bytes,
                        aw_tile_shape shape);

/* Leaves `shapes` empty. */
void awi_free_shapes(awi_shapes *shapes);

#endif
