/* The host's side of the shared files in cl/device/runs/. */
#ifndef AWI_STRIPS_H
#define AWI_STRIPS_H

#include "primitives/chain.h"
#include "primitives/core.h"

/* The longest packet of marks.cl. */
enum { AWI_MAX_MARKED_PACKET = 16 };

/* `in`, or a copy of it if writing `out` could change it. Either may be NULL. */
const awi_range *awi_plan_safe_input(awi_call *call, const awi_range *in, const awi_range *out);

/* The slot `name` for an output of up to `most` items, and its site for MARKS_CHECK_ROOM(). */
#define AWI_COUNTED_OUTPUT_SLOT(program, name, out, most) \
    (awi_range_slot(program, name, out), awi_truncation_slot(program, name "_site", out, most))

/* The slots of neighbours.cl, for a kernel that writes `out`. */
void awi_neighbour_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *in,
                         const awi_range *out);

/* Those of heads.cl. A NULL `equal` is AW_EQUAL. */
void awi_head_slots(awi_call *call, awi_program *program, awi_tile tile, const awi_range *keys,
                    const awi_function *equal, const awi_range *out);

/* Ends a kernel of poll.cl that had `groups` work-groups. */
void awi_launch_poll(awi_program *program, awi_argument of_group, uint64_t groups);

#endif
