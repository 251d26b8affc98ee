/* The host's side of cl/device/engine/marks.cl. */
#ifndef AWI_ENGINE_MARKS_H
#define AWI_ENGINE_MARKS_H

#include "expr/program.h"

/* The longest packet. */
enum { AWI_MAX_MARKED_PACKET = 16 };

/* The slot `name` for an output of up to `most` items, and its site for MARKS_CHECK_ROOM(). */
#define AWI_COUNTED_OUTPUT_SLOT(program, name, out, most) \
    (awi_range_slot(program, name, out), awi_truncation_slot(program, name "_site", out, most))

#endif
