/* The caller's memory that a call reads and writes, and what that does to spoiled memory.
 *
 * A *touch* is one stretch of it. Touches come straight from the public views, since a refused call
 * has no ranges. While nothing is spoiled, only writes are listed, and only a call that fails looks
 * at the list. */
#ifndef AWI_RUNTIME_TOUCHES_H
#define AWI_RUNTIME_TOUCHES_H

#include "runtime/call.h"

typedef enum awi_coverage {
    AWI_COVERS_SOME,    /* Any of the items may keep what they hold. */
    AWI_COVERS_COUNTED, /* The first items are overwritten, as many as the device finds. */
    AWI_COVERS_ALL
} awi_coverage;

/* `count` items of `size` bytes, from byte `start` of `buffer` in steps of `step` bytes. */
typedef struct awi_touch {
    struct awi_touch *next;
    const char *label;
    cl_mem buffer; /* NULL for the host and SVM, where `start` is an address. */
    uint64_t start, count, size;
    int64_t step;
    bool may_be_sub_buffer;
    bool reads, writes;
    bool is_scattered; /* Item i of the argument may be any of them. */
    awi_coverage coverage;
} awi_touch;

/* Lists a blank touch, even if the call has an error. NULL if memory ran out. */
awi_touch *awi_add_touch(awi_call *call);

/* Says that the call overwrites the first `count` items of the output `label`, and no others; or
 * with AWI_COVERS_COUNTED, up to that many. */
void awi_cover(awi_call *call, const char *label, uint64_t count, awi_coverage coverage);

/* Says that the call may read what its output `label` holds. */
void awi_reads_output(awi_call *call, const char *label);

/* If the call reads spoiled memory, its outputs will be spoiled too, so it is refused if one of
 * them is on the host. */
void awi_check_touches(awi_call *call);

/* As the call closes, spoils or mends its outputs. */
void awi_settle_touches(awi_call *call);

#endif
