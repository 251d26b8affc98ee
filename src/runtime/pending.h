/* The errors that waits have yet to report, in call order.
 *
 * An error stays until a wait reports it to the thread that caused it, or that thread exits. Before
 * then it is also reported to one other thread, since a thread may wait for what others queued.
 *
 * An error is *returned* if the call that caused it gave it as its status; a fault usually is not.
 */
#ifndef AWI_RUNTIME_PENDING_H
#define AWI_RUNTIME_PENDING_H

#include "support/process.h"

/* The call that caused an error. */
typedef struct awi_origin {
    uint64_t number; /* Among the context's calls. */
    awi_thread thread;
    /* Of a fault. */
    uint64_t ordinal; /* Among the context's calls of the same name. */
    uint32_t site;
} awi_origin;

typedef struct awi_pending {
    struct awi_pending_error *errors;
    size_t count, capacity;
    aw_status unlisted; /* Of an error that there was no memory to list. */
} awi_pending;

/* Lists `status`, with this thread's message. `was_returned` says that a call has returned it. */
void awi_add_pending(awi_pending *pending, awi_origin origin, aw_status status, bool was_returned);

/* Whether there is an error for this thread that no call has returned. */
bool awi_has_unreturned(const awi_pending *pending);

/* Takes the first of those, as this thread's message, and gives the number of its call. */
aw_status awi_take_unreturned(awi_pending *pending, uint64_t *number);

/* For a wait: takes this thread's first error, or else another thread's; AW_OK if there is none.
 * It also drops, for this thread, every error that a call has returned: one report covers them all.
 */
aw_status awi_take_pending(awi_pending *pending);

/* Leaves `pending` empty. */
void awi_free_pending(awi_pending *pending);

#endif
