/* The text of a tuning file; docs/performance.md has the format. */
#ifndef AWI_RUNTIME_TUNING_FILE_H
#define AWI_RUNTIME_TUNING_FILE_H

#include "runtime/shapes.h"

enum { AWI_MAX_TUNING_BYTES = 1 << 20 };

/* Sets the shapes that `text` lists. On error some may have been set. */
aw_status awi_parse_tuning(const char *text, size_t length, awi_shapes *shapes);

void awi_print_tuning(const awi_shapes *shapes, awi_text *text);

/* The file's name for a device as it is being run, such as "gfx90a.amd.single-pass.64.txt". */
void awi_print_tuning_name(const aw_device_info *device, awi_text *name);

#endif
