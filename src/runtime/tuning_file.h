/* Reading and writing tuning files; docs/performance.md has the format. */
#ifndef AWI_RUNTIME_TUNING_FILE_H
#define AWI_RUNTIME_TUNING_FILE_H

#include "runtime/log.h"
#include "runtime/shapes.h"

/* Sets the shapes that `text` lists, and keeps its rows of unknown families. On error it may have
 * done part of that. */
aw_status awi_parse_tuning(const char *text, size_t length, awi_shapes *shapes);

void awi_print_tuning(const awi_shapes *shapes, awi_text *text);

/* The first time, sets the shapes in the device's file. Logs its problem, if it has one.
 * A damaged file is ignored. */
void awi_load_tuning(awi_shapes *shapes, const aw_device_info *device, const awi_logger *log);

/* Replaces the file that awi_load_tuning() looked for, unless that was damaged. */
aw_status awi_save_tuning(const awi_shapes *shapes);

#endif
